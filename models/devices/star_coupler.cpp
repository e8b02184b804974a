#include "lightloom/models/devices/star_coupler.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::devices {
namespace {

/// Only once, because garbling a second time would restore the payload.
void spoil(Light& light, core::PacketPool& packets) {
  if (!light.packet->sent_crc) light.packet = packets.garble(*light.packet);
}

}  // namespace

StarCoupler::StarCoupler(const sc_core::sc_module_name& name, core::Context& context, Config config)
    : sc_module(name),
      in("in", context, *this, config.inputs, config.rate_gbps),
      context_(context),
      config_(std::move(config)) {
  if (config_.label.empty()) config_.label = sc_module::name();
}

void StarCoupler::shine(std::uint32_t /*input*/, const Light& light) {
  Light entering = light;
  entering.start += config_.flight;
  for (Light& other : passing_) {
    if (other.wavelength != entering.wavelength || !other.overlaps(entering)) continue;
    spoil(other, context_.packets);
    spoil(entering, context_.packets);
    if (config_.collisions != nullptr) {
      Light earlier = other;
      earlier.start -= config_.flight;
      config_.collisions->collided(earlier, light);
      continue;
    }
    context_.report(core::fault::conflict,
                    fmt::format("{}: nodes {} and {} both send on coupler {}", moment_of(light), other.source,
                                light.source, label()));
  }
  ++context_.activity.hops;
  if (light.slot) context_.activity.carried_data_in(*light.slot);
  context_.wheel.at<&StarCoupler::pass_on>(std::max(entering.end(), context_.now()), *this);
  passing_.push_back(std::move(entering));
}

void StarCoupler::cut_short(std::uint32_t burst, core::Time duration) {
  for (Light& light : passing_) {
    if (light.burst != burst || light.duration <= duration) continue;
    light.duration = duration;
    spoil(light, context_.packets);
    context_.wheel.at<&StarCoupler::pass_on>(std::max(light.end(), context_.now()), *this);
  }
}

core::Time StarCoupler::carrier_until(std::uint32_t wavelength) const {
  core::Time until = context_.now();
  for (const Light& light : passing_) {
    if (light.wavelength == wavelength && light.start <= context_.now()) until = std::max(until, light.end());
  }
  return until;
}

void StarCoupler::pass_on() {
  const auto first = std::ranges::min_element(passing_, {}, &Light::end);
  // A burst that was cut short leaves behind the call for its full length.
  if (first == passing_.end() || first->end() > context_.now()) return;
  const Light light = std::move(*first);
  passing_.erase(first);
  busy_time_ += light.duration;
  out.emit(config_.output_address, light);
}

}  // namespace lightloom::devices
