#pragma once

#include <optional>
#include <ostream>

#include "lightloom/platforms/report/html/delivery_series.hpp"
#include "lightloom/platforms/report/html/hop_histogram.hpp"
#include "lightloom/platforms/report/run_writer.hpp"

namespace lightloom::systems {
class System;
}

namespace lightloom::report {

/// Writes a run's HTML report. Its memory does not grow with the run.
class RunPageWriter final : public RunWriter {
 public:
  RunPageWriter(std::ostream& out, systems::System& system);

  void hopped(const core::Hop& hop) override;
  void task_switched(core::Time time, core::NodeId node, const char* task) override;
  void message_moved(const core::MessageEvent& event) override;
  void frame_received(core::Time time, core::NodeId node, const core::Packet& frame) override;
  void finish(const scenario::Result& result) override;

 private:
  std::ostream& out_;
  systems::System& system_;
  bool slotted_;
  scenario::Value design_;
  std::optional<std::uint64_t> opens_at_;
  HopHistogram schedule_;  ///< By slot or nanosecond, and sender.
  HopHistogram opening_;   ///< The first slots only, kept at full resolution however long the run is.
  HopHistogram matrix_;    ///< By receiver and sender.
  DeliverySeries deliveries_;
  scenario::Value::List task_slices_;  ///< The first intervals in which a task ran on node 0.
  std::optional<scenario::Value> open_slice_;
};

}  // namespace lightloom::report
