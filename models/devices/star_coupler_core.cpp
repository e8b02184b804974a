#include "lightloom/models/devices/star_coupler_core.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::devices {
namespace {

/// Garbles a burst at most once, because inverting the payload twice would restore it.
void garble_once(Light& light, core::PacketPool& packets) {
  if (!light.packet->sent_crc) light.packet = packets.corrupted_copy(*light.packet);
}

}  // namespace

[[gnu::flatten]] void StarCouplerCore::shine(std::uint32_t /*input*/, const Light& light) {
  const bool shares_wavelength = std::ranges::count(in_flight_, light.wavelength, &Light::wavelength) > 0;
  if (shares_wavelength || light.signal) {
    in_flight_.push_back(mixed_with_others(light));
  } else {
    in_flight_.emplace_back(light).start = light.start + config_.flight;
  }
  ++context_.activity.hops;
  if (light.slot) context_.activity.carried_data_in(*light.slot);
  context_.wheel.at<&StarCouplerCore::forward>(std::max(light.end() + config_.flight, context_.now()), *this);
}

Light StarCouplerCore::mixed_with_others(const Light& light) {
  Light entering = light;
  entering.start += config_.flight;
  if (entering.signal) split(entering);
  for (Light& other : in_flight_) {
    if (other.wavelength != entering.wavelength || !other.overlaps(entering)) continue;
    garble_once(other, context_.packets);
    garble_once(entering, context_.packets);
    collide(other, light);
  }
  return entering;
}

void StarCouplerCore::split(Light& entering) {
  if (!signals_) {
    const std::uint32_t ways = std::max(config_.inputs, outputs());
    signals_ = std::make_unique<SignalState>();
    signals_->loss =
        parts_or_default(config_.optics)->star("star", ways).physical_loss(optics::Corner::worst_case);
  }
  entering.attenuate(signals_->loss);
  // Light from another star comes after its last bit, when a burst that it overlaps may already have left.
  const Light& gone = signals_->last_forwarded[entering.wavelength];
  if (!gone.overlaps(entering) || !entering.packet->intact()) return;
  Light at_input = entering;
  at_input.start -= config_.flight;
  garble_once(entering, context_.packets);
  collide(gone, at_input);
}

// `earlier` has its times at the outputs, and `later` at the inputs.
void StarCouplerCore::collide(const Light& earlier, const Light& later) {
  if (config_.collisions == nullptr) {
    return context_.report(core::fault::conflict,
                           fmt::format("{}: nodes {} and {} both send on coupler {}", describe_start(later),
                                       earlier.source, later.source, label()));
  }
  Light at_input = earlier;
  at_input.start -= config_.flight;
  config_.collisions->collided(at_input, later);
}

void StarCouplerCore::cut_short(std::uint32_t burst, core::Time duration) {
  for (Light& light : in_flight_) {
    if (light.burst != burst || light.duration <= duration) continue;
    light.duration = duration;
    garble_once(light, context_.packets);
    context_.wheel.at<&StarCouplerCore::forward>(std::max(light.end(), context_.now()), *this);
  }
}

core::Time StarCouplerCore::carrier_until(std::uint32_t wavelength) const {
  core::Time until = context_.now();
  for (const Light& light : in_flight_) {
    if (light.wavelength == wavelength && light.start <= context_.now()) until = std::max(until, light.end());
  }
  return until;
}

[[gnu::flatten]] void StarCouplerCore::forward() {
  const auto first = std::ranges::min_element(in_flight_, {}, &Light::end);
  // A truncated burst leaves a stale event at its original end time.
  if (first == in_flight_.end() || first->end() > context_.now()) return;
  const Light light = std::move(*first);
  in_flight_.erase(first);
  busy_time_ += light.duration;
  if (signals_) signals_->last_forwarded[light.wavelength] = light;
  output_->shine(config_.output_address, light);
}

}  // namespace lightloom::devices
