#pragma once

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// A node's lasers, behind one modulator driver: any of them can be lit at once, but all with the same
/// packet. Input port k drives laser k, whose light leaves with k as its address.
/// A bank with several channels is tunable, and all its light is on the channel that it is tuned to.
class LaserBank : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    core::NodeId node = 0;
    std::uint32_t lasers = 1;
    double rate_gbps = 2;
    std::uint32_t channels = 1;
    core::Time tuning = 0;
    std::uint32_t wavelength = 0;  ///< The channel at power-up.
  };

  LaserBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out{"out"};

  void shine(std::uint32_t laser, const Light& light) override;
  /// Retunes as soon as the lasers are dark, and returns the time from which they can send on `wavelength`.
  core::Time tune(std::uint32_t wavelength);
  /// Ends the latest burst after `duration`, as on a collision.
  void cut_short(core::Time duration);

  /// With the whole of the latest burst.
  core::Time busy_time() const { return busy_time_; }
  /// Without what is still to come of it.
  core::Time busy_time_so_far() const;

 private:
  core::Context& context_;
  Config config_;
  Light last_;
  std::uint32_t wavelength_;
  core::Time tuned_at_ = 0;
  core::Time busy_time_ = 0;
};

}  // namespace lightloom::devices
