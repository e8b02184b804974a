#pragma once

#include <string>
#include <vector>

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// For an access method that expects collisions.
class CollisionSink {
 public:
  /// Two bursts have met in a star. Their times are those at its inputs.
  virtual void collided(const Light& earlier, const Light& later) = 0;

 protected:
  ~CollisionSink() = default;
};

/// A passive star: light on any input reaches every output. Bursts that overlap on one wavelength are all
/// garbled. A burst is passed on when its last bit has arrived, because only then is its fate known.
class StarCoupler : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    std::uint32_t inputs = 2;
    core::Time flight = 0;  ///< From a laser, through the star, to a receiver.
    double rate_gbps = 2;
    std::uint32_t output_address = 0;     ///< The receivers' port for this star.
    std::string label;                    ///< Its name in reports; the module's by default.
    CollisionSink* collisions = nullptr;  ///< Without one, a collision is a fault.
  };

  StarCoupler(const sc_core::sc_module_name& name, core::Context& context, Config config);

  LightInput in;
  LightOutput out{"out"};

  void shine(std::uint32_t input, const Light& light) override;
  /// Ends a burst after `duration`, because its sender has stopped.
  void cut_short(std::uint32_t burst, core::Time duration);
  /// When the light that the outputs show now on `wavelength` will end; the present if they are dark.
  core::Time carrier_until(std::uint32_t wavelength) const;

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
