#pragma once

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// A node's lasers, behind one modulator driver: any of them can be lit at once, but all with the same
/// packet. Input port k drives laser k, whose light leaves with k as its address.
class LaserBank : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    core::NodeId node = 0;
    std::uint32_t lasers = 1;
    double rate_gbps = 2;
  };

  LaserBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out{"out"};

  void shine(std::uint32_t laser, const Light& light) override;
  core::Time busy_time() const { return busy_time_; }

 private:
  core::Context& context_;
  Config config_;
  Light last_;
  core::Time busy_time_ = 0;
};

}  // namespace lightloom::devices
