#include "lightloom/models/node/cortex_m/firmware_processor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::cortex_m {
namespace {

namespace exception_number {
constexpr std::uint32_t service_call = 11;
constexpr std::uint32_t pend_sv = 14;
constexpr std::uint32_t interface = 16;
constexpr std::uint32_t alarm = 17;
}  // namespace exception_number

hal::Array<std::byte> add_arena_and_fill_page(node::NodeMemory& memory, std::size_t arena_bytes) {
  const hal::Array<std::byte> frames = memory.reserve<std::byte>(arena_bytes);
  const std::size_t end = memory.reserve<std::byte>(0).offset;
  memory.reserve<std::byte>((Cpu::page_bytes - end % Cpu::page_bytes) % Cpu::page_bytes);
  memory.shrink_to_fit();
  return frames;
}

/// Several times what any built-in kernel needs, but low enough that a hung run ends within seconds.
std::uint64_t default_max_instructions(std::uint64_t nodes, std::uint64_t data_bytes) {
  return 1'000'000 + 5'000 * nodes + 500 * data_bytes;
}

}  // namespace

FirmwareProcessor::FirmwareProcessor(core::Context& context, node::NetworkInterface& interface,
                                     node::NodeMemory& memory, const node::ProcessorConfig& config,
                                     std::shared_ptr<Image> image)
    : context_(context),
      interface_(interface),
      cycle_(config.cycle),
      image_(std::move(image)),
      frames_(add_arena_and_fill_page(memory, config.frame_bytes)),
      cpu_(image_->flash, memory.bytes(), *this),
      max_instructions_(image_->max_instructions.value_or(
          default_max_instructions(interface.read(hal::Register::nodes), frames_.offset))) {
  interface.connect(*this);
}

void FirmwareProcessor::start(std::function<void()> on_finish) {
  on_finish_ = std::move(on_finish);
  wake_after(0);
}

std::string FirmwareProcessor::waiting() const {
  if (state_ == State::ended) return {};
  return fmt::format("firmware {} waits at {:#010x} for an interrupt", image_->name, cpu_.address());
}

std::optional<std::uint32_t> FirmwareProcessor::read(std::uint32_t address) {
  if (address < board_base) return interface_.read(hal::Register{address - interface_base});
  if (address < system_control_base) return read(BoardRegister{address - board_base});
  switch (SystemRegister{address - system_control_base}) {
    case SystemRegister::set_enable:
    case SystemRegister::clear_enable:
      return enabled_interrupts_;
    case SystemRegister::interrupt_control:
      return pend_sv_ ? set_pend_sv : 0;
    default:
      return std::nullopt;
  }
}

bool FirmwareProcessor::write(std::uint32_t address, std::uint32_t value) {
  if (address >= system_control_base) return write(SystemRegister{address - system_control_base}, value);
  if (address >= board_base) return write(BoardRegister{address - board_base}, value);
  interface_.write(hal::Register{address - interface_base}, value);
  return true;
}

std::optional<std::uint32_t> FirmwareProcessor::read(BoardRegister source) {
  switch (source) {
    case BoardRegister::cycles_low: {
      const hal::Cycles cycles = context_.now() / cycle_ + cpu_.executed() - 1;
      cycles_high_ = static_cast<std::uint32_t>(cycles >> 32);
      return static_cast<std::uint32_t>(cycles);
    }
    case BoardRegister::cycles_high:
      return cycles_high_;
    case BoardRegister::frames_offset:
      return frames_.offset;
    case BoardRegister::frames_bytes:
      return frames_.count;
    default:
      return std::nullopt;
  }
}

bool FirmwareProcessor::write(BoardRegister target, std::uint32_t value) {
  switch (target) {
    case BoardRegister::alarm_low:
      alarm_low_ = value;
      return true;
    case BoardRegister::alarm_high:
      set_alarm(hal::Cycles{value} << 32 | alarm_low_);
      return true;
    case BoardRegister::exit:
      exit(value);
      return true;
    case BoardRegister::frames_used:
      frames_used_ = value;
      return true;
    case BoardRegister::worst_response:
      worst_response_ = value;
      return true;
    case BoardRegister::missed_deadlines:
      if (value == 0) return true;
      context_.report(core::fault::missed_deadline,
                      fmt::format("firmware {} on node {} missed the deadlines of {} of its jobs",
                                  image_->name, interface_.node(), value));
      return true;
    default:
      return false;
  }
}

bool FirmwareProcessor::write(SystemRegister target, std::uint32_t value) {
  switch (target) {
    case SystemRegister::set_enable:
      enabled_interrupts_ |= value & (interface_interrupt | alarm_interrupt);
      return true;
    case SystemRegister::clear_enable:
      enabled_interrupts_ &= ~value;
      return true;
    case SystemRegister::clear_pending:
      if ((value & alarm_interrupt) != 0) alarm_irq_pending_ = false;
      return true;
    case SystemRegister::interrupt_control:
      pend_sv_ = (value & set_pend_sv) != 0 || (pend_sv_ && (value & clear_pend_sv) == 0);
      return true;
    default:
      return false;
  }
}

void FirmwareProcessor::set_interrupt(bool level) {
  nic_irq_pending_ = level;
  if (level && state_ == State::asleep) wake_after(0);
}

void FirmwareProcessor::set_alarm(hal::Cycles when) {
  ++alarm_generation_;
  alarm_ = when < core::never / cycle_ / 2 ? std::max(when * cycle_, context_.now()) : core::never;
  if (alarm_ != core::never)
    context_.wheel.at<&FirmwareProcessor::on_alarm>(alarm_, *this, alarm_generation_);
}

void FirmwareProcessor::on_alarm(std::uint64_t generation) {
  if (generation != alarm_generation_) return;
  alarm_ = core::never;
  alarm_irq_pending_ = true;
  if (state_ == State::asleep) wake_after(0);
}

void FirmwareProcessor::exit(std::uint32_t code) {
  if (state_ == State::ended) return;
  if (ExitCode{code} == ExitCode::out_of_frames)
    return fail(cpu_.address(),
                fmt::format("it needs more than the {} bytes of its frame arena", frames_.count));
  if (ExitCode{code} != ExitCode::success)
    return fail(cpu_.address(), fmt::format("it exited with code {}", code));
  state_ = State::ended;
  trace_task(nullptr);
  if (on_finish_) on_finish_();
}

std::uint32_t FirmwareProcessor::pending_exception() const {
  if (pend_sv_) return exception_number::pend_sv;
  if (nic_irq_pending_ && (enabled_interrupts_ & interface_interrupt) != 0)
    return exception_number::interface;
  return alarm_irq_pending_ && (enabled_interrupts_ & alarm_interrupt) != 0 ? exception_number::alarm : 0;
}

void FirmwareProcessor::wake_after(hal::Cycles cycles) {
  if (std::exchange(wake_scheduled_, true)) return;
  busy_cycles_ += cycles;
  context_.activity.processor_cycles += cycles;
  context_.wheel.early_at<&FirmwareProcessor::on_wake>(context_.now() + cycles * cycle_, *this);
}

// The Cpu runs ahead of the fabric, so a fault or sleep takes effect at the next wake-up, when the fabric has
// caught up.
void FirmwareProcessor::on_wake() {
  wake_scheduled_ = false;
  if (cpu_.fault()) return fail(cpu_.fault()->address, cpu_.fault()->cause);
  const std::uint32_t exception = pending_exception();
  if (state_ == State::asleep && exception == 0) return trace_task(nullptr);
  if (instructions_ >= max_instructions_) {
    return fail(cpu_.address(), fmt::format("it has not ended after {} instructions; if it needs more, "
                                            "raise node.max_instructions",
                                            instructions_));
  }
  if (std::exchange(state_, State::running) == State::asleep || instructions_ == 0)
    trace_task(image_->name.c_str());

  const bool can_preempt = exception != 0 && !cpu_.in_handler();
  const hal::Cycles cycles = can_preempt && !cpu_.masked() ? take_exception(exception) : execute(can_preempt);
  if (state_ != State::ended) wake_after(cycles);
}

hal::Cycles FirmwareProcessor::take_exception(std::uint32_t exception) {
  if (exception == exception_number::pend_sv) pend_sv_ = false;
  if (exception == exception_number::alarm) alarm_irq_pending_ = false;
  cpu_.enter_exception(exception);
  return exception_cycles;
}

hal::Cycles FirmwareProcessor::execute(bool until_unmasked) {
  const hal::Cycles until_alarm = std::max<hal::Cycles>((alarm_ - context_.now()) / cycle_, 1);
  const Cpu::Stop stop =
      cpu_.run(std::min({quantum, until_alarm, max_instructions_ - instructions_}), until_unmasked);
  instructions_ += cpu_.executed();
  if (state_ == State::ended) return 0;
  if (stop == Cpu::Stop::sleeps) state_ = State::asleep;
  if (stop == Cpu::Stop::calls_service)
    return cpu_.executed() + take_exception(exception_number::service_call);
  if (stop != Cpu::Stop::returns) return cpu_.executed();
  cpu_.return_from_exception();
  return cpu_.executed() + exception_cycles;
}

void FirmwareProcessor::trace_task(const char* name) {
  for (core::Probe* probe : context_.probes) probe->task_switched(context_.now(), interface_.node(), name);
}

void FirmwareProcessor::fail(std::uint32_t address, const std::string& cause) {
  state_ = State::ended;
  context_.report(core::fault::firmware, fmt::format("firmware {} on node {} stopped at {:#010x}: {}",
                                                     image_->name, interface_.node(), address, cause));
}

}  // namespace lightloom::cortex_m
