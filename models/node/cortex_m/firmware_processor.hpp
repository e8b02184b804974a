#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/models/node/cortex_m/cpu.hpp"
#include "lightloom/models/node/network_interface.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/node/processor.hpp"

namespace lightloom::cortex_m {

/// The firmware image, shared by all nodes of a run.
struct Image {
  std::string name;
  std::vector<std::byte> flash;  ///< Padded to whole pages.
  std::optional<std::uint64_t> max_instructions;
};

/// A processor that executes firmware at one instruction per cycle. It combines the Cpu, the board's
/// registers and timer, and an interrupt controller.
class FirmwareProcessor final : public node::Processor, Devices, node::InterruptLine {
 public:
  /// The cost of exception entry, and also of exception return.
  static constexpr hal::Cycles exception_cycles = 12;
  /// The limit on how far the Cpu runs ahead of the fabric, and so on how late it sees a NIC interrupt.
  static constexpr hal::Cycles quantum = 64;

  /// Adds the frame arena to `memory`, which must not grow afterwards.
  FirmwareProcessor(core::Context& context, node::NetworkInterface& interface, node::NodeMemory& memory,
                    const node::ProcessorConfig& config, std::shared_ptr<Image> image);

  void start(std::function<void()> on_finish) override;
  std::string waiting() const override;
  hal::Cycles worst_response() const override { return worst_response_; }
  hal::Cycles busy_cycles() const override { return busy_cycles_; }

  std::size_t stack_bytes() const { return cpu_.stack_bytes(); }
  std::size_t frame_bytes() const { return frames_used_; }

 private:
  enum class State : std::uint8_t { running, asleep, ended };

  std::optional<std::uint32_t> read(std::uint32_t address) override;
  bool write(std::uint32_t address, std::uint32_t value) override;
  std::optional<std::uint32_t> read(BoardRegister source);
  bool write(BoardRegister target, std::uint32_t value);
  bool write(SystemRegister target, std::uint32_t value);
  void set_interrupt(bool level) override;

  void set_alarm(hal::Cycles when);
  void on_alarm(std::uint64_t generation);
  void exit(std::uint32_t code);

  /// The number of the exception to take next; 0 if none is pending.
  std::uint32_t pending_exception() const;
  void wake_after(hal::Cycles cycles);
  void on_wake();
  hal::Cycles take_exception(std::uint32_t exception);
  hal::Cycles execute(bool until_unmasked);
  void trace_task(const char* name);
  void fail(std::uint32_t address, const std::string& cause);

  core::Context& context_;
  node::NetworkInterface& interface_;
  core::Time cycle_;
  std::shared_ptr<Image> image_;
  hal::Array<std::byte> frames_;
  Cpu cpu_;
  std::uint64_t max_instructions_;
  std::uint64_t instructions_ = 0;
  hal::Cycles busy_cycles_ = 0;
  std::function<void()> on_finish_;
  State state_ = State::running;
  bool wake_scheduled_ = false;

  std::uint32_t enabled_interrupts_ = 0;
  bool nic_irq_pending_ = false;
  bool alarm_irq_pending_ = false;
  bool pend_sv_ = false;

  core::Time alarm_ = core::never;
  std::uint64_t alarm_generation_ = 0;
  std::uint32_t alarm_low_ = 0;
  std::uint32_t cycles_high_ = 0;
  std::uint32_t worst_response_ = 0;
  std::uint32_t frames_used_ = 0;
};

}  // namespace lightloom::cortex_m
