// FirmwareProcessor's address map: the NIC, the board's registers and the timers.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/node/cortex_m/firmware_processor.hpp"

namespace lightloom::cortex_m {

template <auto OnExpiry>
void FirmwareProcessor::arm(Timer& timer, hal::Cycles when) {
  const core::Time due =
      when < core::never / cycle_ / 2 ? std::max(when * cycle_, context_.now()) : core::never;
  if (std::exchange(timer.due, due) == due) return;
  ++timer.generation;
  if (due != core::never) context_.wheel.early_at<OnExpiry>(due, *this, timer.generation);
}

std::optional<std::uint32_t> FirmwareProcessor::read(std::uint32_t address) {
  if (address >= cycle_counter_base) return system_.read(address, access_cycle());
  if (address >= board_base) return read(BoardRegister{address - board_base});
  in_nic_access_ = true;
  const std::uint32_t value = interface_.read(hal::Register{address - interface_base});
  in_nic_access_ = false;
  return value;
}

bool FirmwareProcessor::write(std::uint32_t address, std::uint32_t value) {
  if (address >= cycle_counter_base) {
    const bool exists = system_.write(address, value, access_cycle());
    arm<&FirmwareProcessor::on_sys_tick>(sys_tick_, system_.sys_tick.next_interrupt(access_cycle()));
    return exists;
  }
  if (address >= board_base) return write(BoardRegister{address - board_base}, value);
  const hal::Register target{address - interface_base};
  if (target == hal::Register::command || target == hal::Register::slot_control)
    last_nic_command_ = cpu_.address();
  in_nic_access_ = true;
  interface_.write(target, value);
  in_nic_access_ = false;
  return true;
}

bool FirmwareProcessor::write_part(std::uint32_t address, std::uint32_t value, unsigned bytes) {
  return system_.write_part(address, value, bytes);
}

std::optional<std::uint32_t> FirmwareProcessor::read(BoardRegister source) {
  switch (source) {
    case BoardRegister::cycles_low:
      cycles_high_ = static_cast<std::uint32_t>(access_cycle() >> 32);
      return static_cast<std::uint32_t>(access_cycle());
    case BoardRegister::cycles_high:
      return cycles_high_;
    case BoardRegister::frames_offset:
      return frames_.offset;
    case BoardRegister::frames_bytes:
      return frames_.count;
    case BoardRegister::clock_khz:
      return static_cast<std::uint32_t>(core::from_ns(1e6) / cycle_);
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
      system_.nvic.clear_pending(Nvic::bit(exception::first_interrupt + hal::alarm_line));
      arm<&FirmwareProcessor::on_alarm>(alarm_, hal::Cycles{value} << 32 | alarm_low_);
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
    case BoardRegister::running_task:
      trace_task(value != 0 ? task_name_at(value).c_str() : nullptr);
      return true;
    case BoardRegister::late_task:
      context_.report(core::fault::missed_deadline, fmt::format("task {} on node {} missed its deadline",
                                                                task_name_at(value), interface_.node()));
      return true;
    default:
      return false;
  }
}

const std::string& FirmwareProcessor::task_name_at(std::uint32_t address) {
  const auto [name, is_new] = task_names_.try_emplace(address);
  if (is_new) name->second = cpu_.read_string(address);
  return name->second;
}

void FirmwareProcessor::on_alarm(std::uint64_t generation) {
  if (generation != alarm_.generation) return;
  alarm_.due = core::never;
  raise_interrupt(hal::alarm_line);
}

void FirmwareProcessor::on_sys_tick(std::uint64_t generation) {
  if (generation != sys_tick_.generation || state_ == State::ended) return;
  arm<&FirmwareProcessor::on_sys_tick>(sys_tick_, system_.sys_tick.next_interrupt(context_.now() / cycle_));
  system_.nvic.set_pending(Nvic::bit(exception::sys_tick));
  wake_for_interrupt();
}

void FirmwareProcessor::raise_interrupt(std::uint32_t line) {
  const core::Context::Entry entry(context_);
  system_.write(address_of(SystemRegister::trigger_interrupt), line, 0);
  wake_for_interrupt();
}

void FirmwareProcessor::set_interrupt(bool level) {
  system_.nvic.set_level(exception::first_interrupt + hal::nic_line, level);
  wake_for_interrupt();
}

}  // namespace lightloom::cortex_m
