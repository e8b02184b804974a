#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/report/run_writer.hpp"

namespace sc_core {
class sc_trace_file;
}

namespace lightloom::report {

/// Writes a VCD file through SystemC, with the slot number, each node's task and interrupt lines, and the
/// last packet to reach each place (a node or a router). Construct the writer before sc_start().
class WaveformWriter final : public RunWriter {
 public:
  static constexpr std::size_t max_places = 1024;
  LIGHTLOOM_RENAMED_TO(max_places) static constexpr auto most_places = max_places;

  /// `file` ends in ".vcd".
  WaveformWriter(std::filesystem::path file, core::NodeId places);
  WaveformWriter(const WaveformWriter&) = delete;
  WaveformWriter& operator=(const WaveformWriter&) = delete;
  ~WaveformWriter() override;

  void hopped(const core::Hop& hop) override;
  void task_switched(core::Time time, core::NodeId node, const char* task) override;
  void interrupts_changed(core::Time time, core::NodeId node, std::uint32_t lines) override;

 private:
  struct Place {
    bool cpu_busy = false;
    std::uint64_t task = 0;  ///< The first 8 bytes of its name, which a viewer can show as ASCII.
    bool nic_irq = false;
    bool alarm_irq = false;
    std::uint32_t user_irqs = 0;
    std::uint32_t received = 0;
    std::uint32_t from = 0;
    std::uint32_t tag = 0;
    long long value = 0;
  };

  sc_core::sc_trace_file* file_;
  std::uint32_t slot_ = 0;
  std::vector<Place> places_;
};

}  // namespace lightloom::report
