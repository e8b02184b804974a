#pragma once

#include <string>
#include <vector>

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// A passive star: light on any input reaches every output. Bursts that overlap on one wavelength are all
/// garbled. A burst is passed on when its last bit has arrived, because only then is its fate known.
class StarCoupler : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    std::uint32_t inputs = 2;
    core::Time flight = 0;  ///< From a laser, through the star, to a receiver.
    double rate_gbps = 2;
    std::uint32_t output_address = 0;  ///< The receivers' port for this star.
    std::string label;                 ///< Its name in reports; the module's by default.
  };

  StarCoupler(const sc_core::sc_module_name& name, core::Context& context, Config config);

  LightInput in;
  LightOutput out{"out"};

  void shine(std::uint32_t input, const Light& light) override;

  const std::string& label() const { return config_.label; }
  core::Time busy_time() const { return busy_time_; }

 private:
  void pass_on();

  core::Context& context_;
  Config config_;
  std::vector<Light> passing_;  ///< With the times at which they arrive.
  core::Time busy_time_ = 0;
};

}  // namespace lightloom::devices
