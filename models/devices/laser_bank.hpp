#pragma once

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// A node's lasers, which share one modulator driver. Several can transmit at once, but only the same packet.
/// Input port k drives laser k, whose light leaves with address k. A bank with several channels is tunable,
/// and all of its lasers use the channel that it is tuned to.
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
  /// Retunes as soon as the lasers are off, and returns the time from which they can send on `wavelength`.
  core::Time tune(std::uint32_t wavelength);
  /// Truncates the latest burst to `duration`, for example after a collision.
  void cut_short(core::Time duration);

  /// Includes the whole of the latest burst, even if it has not ended.
  core::Time busy_time() const { return busy_time_; }
  /// Excludes the part of the latest burst that is still in the future.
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
