#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/report/run_writer.hpp"

namespace lightloom::report {

/// Writes a VCD file (IEEE 1364) with the slot number, each node's task and interrupt lines, and the last
/// packet to reach each place (a node or a router). It does not use sc_trace, which compares every signal at
/// every time step.
class WaveformWriter final : public RunWriter {
 public:
  static constexpr std::size_t max_places = 1024;
  LIGHTLOOM_RENAMED_TO(max_places) static constexpr auto most_places = max_places;

  /// The file is complete after `finish`.
  WaveformWriter(std::ostream& out, core::NodeId places);
  /// `file` ends in ".vcd". The destructor completes it.
  WaveformWriter(std::filesystem::path file, core::NodeId places);
  WaveformWriter(const WaveformWriter&) = delete;
  WaveformWriter& operator=(const WaveformWriter&) = delete;
  ~WaveformWriter() override;

  void hopped(const core::Hop& hop) override;
  void task_switched(core::Time time, core::NodeId node, const char* task) override;
  void interrupts_changed(core::Time time, core::NodeId node, std::uint32_t lines) override;
  void finish(const scenario::Result& /*result*/) override { write_the_rest(); }

 private:
  enum class Field : std::uint8_t {
    cpu_busy,
    task,
    nic_irq,
    alarm_irq,
    user_irqs,
    received,
    from,
    tag,
    value
  };
  struct Signal {
    std::uint64_t value = 0;
    std::uint64_t written = 0;
    unsigned bits = 1;
    std::array<char, 5> code{};
  };

  static std::size_t index_of(std::size_t place, Field field);
  void declare_signals();
  void declare(std::string_view name, unsigned bits);
  /// Ends the previous time step, if SystemC's time has advanced.
  void update_time();
  void set(std::size_t index, std::uint64_t value);
  void end_time_step();
  void write_the_rest();
  void write_value(Signal& signal);

  std::ofstream own_file_;
  std::ostream& out_;
  std::size_t places_;
  std::vector<Signal> signals_;
  std::vector<std::size_t> changed_;
  std::string text_;         ///< Not yet passed to `out_`.
  std::uint64_t ticks_ = 0;  ///< The current time step, in SystemC's resolution.
  core::Time time_ = 0;
  core::Time written_time_ = core::never;
};

}  // namespace lightloom::report
