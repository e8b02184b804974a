#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/light.hpp"
#include "lightloom/models/devices/optical_parts.hpp"

namespace lightloom::devices {

/// Notified of collisions, for an access method that expects them.
class CollisionSink {
 public:
  /// Two bursts have collided. Their times are as seen at the star's inputs.
  virtual void collided(const Light& earlier, const Light& later) = 0;

 protected:
  ~CollisionSink() = default;
};

/// The behaviour of a StarCoupler, without its sockets.
class StarCouplerCore : public LightSink {
 public:
  struct Config {
    std::uint32_t inputs = 2;
    core::Time flight = 0;  ///< From a laser, through the star, to a receiver.
    double rate_gbps = 2;
    std::uint32_t output_address = 0;     ///< The receivers' input port for this star.
    std::string label;                    ///< The name in reports; defaults to the module name.
    CollisionSink* collisions = nullptr;  ///< If null, a collision is a fault.
    OpticalParts optics;                  ///< Gives the excess loss, and replaces `rate_gbps`.
  };

  StarCouplerCore(core::Context& context, Config config) : context_(context), config_(std::move(config)) {}

  void connect(LightSink& output) { output_ = &output; }

  void shine(std::uint32_t input, const Light& light) override;
  /// Truncates a burst to `duration` because its sender has stopped.
  void cut_short(std::uint32_t burst, core::Time duration);
  /// The time at which the carrier now on `wavelength` ends at the outputs, or now if the wavelength is idle.
  core::Time carrier_until(std::uint32_t wavelength) const;

  const std::string& label() const { return config_.label; }
  core::Time busy_time() const { return busy_time_; }

 private:
  /// What only light with a signal needs.
  struct SignalState {
    optics::Decibels loss;
    std::map<std::uint32_t, Light> last_forwarded;  ///< By wavelength.
  };

  /// The light is split as many ways as there are inputs or outputs, whichever is more.
  virtual std::uint32_t outputs() const { return 0; }
  /// Returns the burst as it will be at the outputs, and corrupts any that it overlaps.
  [[gnu::noinline]] Light mixed_with_others(const Light& light);
  void split(Light& entering);
  void collide(const Light& earlier, const Light& later);
  void forward();

  core::Context& context_;
  LightSink* output_ = nullptr;
  Config config_;
  std::vector<Light> in_flight_;  ///< Bursts in flight, with their times at the outputs.
  core::Time busy_time_ = 0;
  std::unique_ptr<SignalState> signals_;
};

}  // namespace lightloom::devices
