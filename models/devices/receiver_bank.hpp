#pragma once

#include <vector>

#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// A node's detectors, before one clock recovery circuit: it hears one input at a time, and only when told
/// to. What it hears leaves with the node's number as its address.
class ReceiverBank : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    core::NodeId node = 0;
    std::uint32_t inputs = 1;
    double rate_gbps = 2;
  };

  ReceiverBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out{"out"};

  /// Listens to `input` for bursts that lie within the times of `window`.
  void listen(std::uint32_t input, const Light& window);
  void shine(std::uint32_t input, const Light& light) override;

  core::Time busy_time() const { return busy_time_; }

 private:
  struct Window {
    std::uint32_t input;
    core::Time start;
    core::Time end;
  };

  core::Context& context_;
  Config config_;
  std::vector<Window> windows_;
  core::Time busy_time_ = 0;
};

}  // namespace lightloom::devices
