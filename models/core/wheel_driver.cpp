#include "lightloom/models/core/wheel_driver.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::core {
namespace {

constexpr std::uint64_t fs_per_ps = 1000;

std::uint64_t current_resolution_fs() {
  return static_cast<std::uint64_t>(std::llround(sc_core::sc_get_time_resolution().to_seconds() * 1e15));
}

Time ticks_to_time(std::uint64_t ticks, std::uint64_t resolution_fs) {
  return resolution_fs >= fs_per_ps ? ticks * (resolution_fs / fs_per_ps)
                                    : ticks / (fs_per_ps / resolution_fs);
}

std::uint64_t time_to_ticks(Time time, std::uint64_t resolution_fs) {
  if (resolution_fs <= fs_per_ps) return time * (fs_per_ps / resolution_fs);
  const std::uint64_t ps_per_tick = resolution_fs / fs_per_ps;
  return (time + ps_per_tick - 1) / ps_per_tick;
}

}  // namespace

Time from_sc_time(const sc_core::sc_time& time) {
  return ticks_to_time(time.value(), current_resolution_fs());
}

sc_core::sc_time to_sc_time(Time time) {
  return sc_core::sc_time::from_value(time_to_ticks(time, current_resolution_fs()));
}

WheelDriver::WheelDriver(const sc_core::sc_module_name& name, Context& context)
    : sc_module(name), context_(context) {
  context_.driver_ = this;
#if SC_VERSION_MAJOR < 3
  SC_HAS_PROCESS(WheelDriver);
#endif
  SC_METHOD(on_due);
  sensitive << due_;
}

WheelDriver::~WheelDriver() { context_.driver_ = nullptr; }

void WheelDriver::start_of_simulation() {
  resolution_fs_ = current_resolution_fs();
  if (resolution_fs_ > 1'000'000 || resolution_fs_ == 0) {
    SC_REPORT_ERROR("/lightloom/time-resolution",
                    (std::string(name()) + " needs a time resolution from 1 fs to 1 ns, not " +
                     sc_core::sc_get_time_resolution().to_string())
                        .c_str());
  }
}

void WheelDriver::on_due() { const Context::Entry entry(context_); }

void WheelDriver::catch_up() {
  if (resolution_fs_ != 0)
    context_.wheel.run_until(ticks_to_time(sc_core::sc_time_stamp().value(), resolution_fs_));
}

void WheelDriver::wait_for_next() {
  const Time next = context_.wheel.next();
  if (next == never || resolution_fs_ == 0) return;
  const std::uint64_t now = sc_core::sc_time_stamp().value();
  due_.notify(
      sc_core::sc_time::from_value(std::max<std::uint64_t>(time_to_ticks(next, resolution_fs_), now) - now));
}

}  // namespace lightloom::core
