#pragma once

#include <tlm>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/device_socket.hpp"
#include "lightloom/models/devices/light.hpp"

namespace lightloom::devices {

/// Carries a burst from one device's socket to the next. A write without this extension is treated as a burst
/// that starts at the annotated time.
struct LightExtension : tlm::tlm_extension<LightExtension> {
  Light light;

  tlm_extension_base* clone() const override { return new LightExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    light = static_cast<const LightExtension&>(other).light;
  }
};

/// A target socket for writes, which may stay unbound. The address is the device's port.
class LightInput : public DeviceInput {
 public:
  /// A write without a LightExtension lasts for the serialisation time of its data at `rate_gbps`.
  LightInput(const char* name, core::Context& context, LightSink& device, std::uint32_t ports,
             double rate_gbps);

 private:
  void b_transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) override;

  core::Context& context_;
  LightSink& device_;
  std::uint32_t ports_;
  double rate_gbps_;
};

/// An initiator socket for any number of targets, which must not call wait(). A large fabric avoids the cost
/// of sockets by connecting a LightSink instead.
class LightOutput : public DeviceOutput<0> {
 public:
  using DeviceOutput::DeviceOutput;

  void connect(LightSink& sink) { sink_ = &sink; }

  void emit(std::uint32_t port, const Light& light) {
    if (sink_ != nullptr) {
      sink_->shine(port, light);
    } else {
      write_to_targets(port, light);
    }
  }

 private:
  void write_to_targets(std::uint32_t port, const Light& light);

  LightSink* sink_ = nullptr;
};

}  // namespace lightloom::devices
