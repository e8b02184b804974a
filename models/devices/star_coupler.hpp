#pragma once

#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/star_coupler_core.hpp"

namespace lightloom::devices {

/// A passive star coupler: light on any input reaches every output, with an equal share of its power. Bursts
/// that overlap on one wavelength are all corrupted. A burst is forwarded when its last bit has arrived,
/// because a collision is possible until then.
class StarCoupler : public sc_core::sc_module, public StarCouplerCore {
 public:
  StarCoupler(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out;

 private:
  std::uint32_t outputs() const override { return static_cast<std::uint32_t>(out.size()); }
};

}  // namespace lightloom::devices
