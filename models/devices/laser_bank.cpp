#include "lightloom/models/devices/laser_bank.hpp"

#include <fmt/core.h>

namespace lightloom::devices {

LaserBank::LaserBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config)
    : sc_module(name),
      in("in", context, *this, config.lasers, config.rate_gbps),
      context_(context),
      config_(config) {}

void LaserBank::shine(std::uint32_t laser, const Light& light) {
  if (!last_.overlaps(light)) {
    busy_time_ += light.duration;
  } else if (last_.start != light.start || last_.packet->id != light.packet->id ||
             last_.packet->payload != light.packet->payload) {
    context_.report(core::fault::conflict,
                    fmt::format("{}: node {} sends two messages at once", moment_of(light), config_.node));
    return;
  }
  last_ = light;
  last_.source = config_.node;
  context_.activity.modulated_bits += light.bits;
  context_.activity.laser_lit_time += light.duration;
  out.emit(laser, last_);
}

}  // namespace lightloom::devices
