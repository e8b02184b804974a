#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/models/node/console.hpp"
#include "lightloom/models/node/cortex_m/cpu.hpp"
#include "lightloom/models/node/cortex_m/symbol_table.hpp"
#include "lightloom/models/node/cortex_m/system_control.hpp"
#include "lightloom/models/node/network_interface.hpp"
#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/node/processor.hpp"

namespace lightloom::cortex_m {

/// The firmware image, shared by all nodes of a run.
struct Image {
  std::string name;
  std::vector<std::byte> flash;  ///< Padded to whole pages.
  std::optional<std::uint64_t> max_instructions;
  SymbolTable symbols;
  std::uint64_t timed_cycles = 0;  ///< See node::FirmwareConfig.
};

/// A processor that executes firmware. It puts the Cpu and its exceptions on the simulation's time line, and
/// connects them to the NIC and the board's registers.
class FirmwareProcessor final : public node::Processor, Devices, node::InterruptLine {
 public:
  /// The cost of exception entry, and also of exception return.
  static constexpr hal::Cycles exception_cycles = 12;
  /// The cost of going straight from one handler to the next, in place of a return and an entry.
  static constexpr hal::Cycles tail_chain_cycles = 6;
  /// The limit on how far the Cpu runs ahead of the fabric, and so on how late it sees a NIC interrupt.
  static constexpr hal::Cycles quantum = 64;

  /// Adds the frame arena to `memory`, which must not grow afterwards.
  FirmwareProcessor(core::Context& context, node::NetworkInterface& interface, node::NodeMemory& memory,
                    const node::ProcessorConfig& config, std::shared_ptr<Image> image);

  void start(std::function<void()> on_finish) override;
  std::string waiting() const override;
  hal::Cycles worst_response() const override { return worst_response_; }
  hal::Cycles busy_cycles() const override { return busy_cycles_; }
  node::ProcessorUse use() const override { return {frame_bytes(), instructions_, stack_bytes()}; }
  void raise_interrupt(std::uint32_t line) override;
  node::DebugTarget* attach(node::Debugger& debugger) override;
  void start_profile() override { cpu_.start_profile(); }
  void add_profile_to(node::Profile& profile) const override;

  std::size_t stack_bytes() const { return cpu_.stack_bytes(); }
  std::size_t frame_bytes() const { return frames_used_; }

 private:
  enum class State : std::uint8_t { running, asleep, ended };
  /// The alarm or SysTick, as an event on the timing wheel.
  struct Timer {
    core::Time due = core::never;
    std::uint64_t generation = 0;
  };

  // firmware_devices.cpp
  std::optional<std::uint32_t> read(std::uint32_t address) override;
  bool write(std::uint32_t address, std::uint32_t value) override;
  bool write_part(std::uint32_t address, std::uint32_t value, unsigned bytes) override;
  std::optional<std::uint32_t> read(BoardRegister source);
  bool write(BoardRegister target, std::uint32_t value);
  hal::Cycles access_cycle() const { return context_.now() / cycle_ + cpu_.cycles_before_instruction(); }
  const std::string& task_name_at(std::uint32_t address);
  template <auto OnExpiry>
  void arm(Timer& timer, hal::Cycles when);
  void on_alarm(std::uint64_t generation);
  void on_sys_tick(std::uint64_t generation);
  void set_interrupt(bool level) override;
  std::string describe_misuse() const override;

  void wake_for_interrupt();
  void wake_after(hal::Cycles cycles);
  void on_wake();
  hal::Cycles advance();
  hal::Cycles execute();
  std::uint32_t exception_to_take() const;
  hal::Cycles take_exception(std::uint32_t number);
  hal::Cycles return_from_exception();
  hal::Cycles take_fault(Cpu::Fault fault, std::uint32_t handler);
  void serve_host_call();
  void exit(std::uint32_t code);

  void trace_task(const char* name);
  void trace_interrupts();
  Cpu::Fault fault_here(std::string cause) const;
  std::string place_of(std::uint32_t address) const;
  void fail(const Cpu::Fault& fault);

  core::Context& context_;
  node::NetworkInterface& interface_;
  core::Time cycle_;
  hal::Cycles flash_wait_states_;
  std::shared_ptr<Image> image_;
  hal::Array<std::byte> frames_;
  Cpu cpu_;
  SystemControl system_{cpu_};
  node::Console console_;
  node::Debugger* debugger_ = nullptr;
  std::uint64_t max_instructions_;
  std::uint64_t instructions_ = 0;
  hal::Cycles busy_cycles_ = 0;
  std::function<void()> on_finish_;
  State state_ = State::running;
  /// The Cpu runs ahead of the fabric, so the reason that it stopped is acted on at the next wake-up.
  Cpu::Stop stop_ = Cpu::Stop::paused;
  bool wake_scheduled_ = false;
  /// The fault whose handler is running, which is what to report if the handler does not recover.
  std::optional<Cpu::Fault> fault_in_handling_;
  std::uint32_t fault_handler_ = 0;

  Timer alarm_;
  Timer sys_tick_;
  std::uint32_t alarm_low_ = 0;
  std::uint32_t cycles_high_ = 0;
  std::uint32_t worst_response_ = 0;
  std::uint32_t frames_used_ = 0;
  bool in_nic_access_ = false;
  std::uint32_t last_nic_command_ = 0;
  std::map<std::uint32_t, std::string> task_names_;  ///< By address. Empty if the firmware names no task.
  std::uint32_t traced_interrupts_ = 0;
};

}  // namespace lightloom::cortex_m
