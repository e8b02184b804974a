#include "lightloom/models/devices/star_coupler.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::devices {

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
    other.packet = context_.packets.garble(*other.packet);
    entering.packet = context_.packets.garble(*light.packet);
    context_.report(core::fault::conflict,
                    fmt::format("{}: nodes {} and {} both send on coupler {}", moment_of(light), other.source,
                                light.source, label()));
  }
  ++context_.activity.hops;
  if (light.slot) context_.activity.carried_data_in(*light.slot);
  context_.wheel.at<&StarCoupler::pass_on>(std::max(entering.end(), context_.now()), *this);
  passing_.push_back(std::move(entering));
}

void StarCoupler::pass_on() {
  const auto first = std::ranges::min_element(passing_, {}, &Light::end);
  const Light light = std::move(*first);
  passing_.erase(first);
  busy_time_ += light.duration;
  out.emit(config_.output_address, light);
}

}  // namespace lightloom::devices
