#pragma once

#include <tlm>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/light.hpp"

namespace lightloom::devices {

/// Carries a burst from one device's socket to the next. A write without it is a burst that starts at its
/// annotated time.
struct LightExtension : tlm::tlm_extension<LightExtension> {
  Light light;

  tlm_extension_base* clone() const override { return new LightExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    light = static_cast<const LightExtension&>(other).light;
  }
};

/// A target socket for writes, which may stay unbound. The address is the device's port.
class LightInput
    : tlm::tlm_fw_transport_if<>,
      public tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0, sc_core::SC_ZERO_OR_MORE_BOUND> {
 public:
  /// A plain write lasts as long as its bytes take at `rate_gbps`.
  LightInput(const char* name, core::Context& context, LightSink& device, std::uint32_t ports,
             double rate_gbps);

 private:
  void b_transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transaction, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*transaction*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*transaction*/) override { return 0; }

  core::Context& context_;
  LightSink& device_;
  std::uint32_t ports_;
  double rate_gbps_;
};

/// An initiator socket, which may be bound to any number of targets that do not wait. A fabric that would
/// need too many sockets connects a sink instead.
class LightOutput
    : tlm::tlm_bw_transport_if<>,
      public tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 0, sc_core::SC_ZERO_OR_MORE_BOUND> {
 public:
  explicit LightOutput(const char* name);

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
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*transaction*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

  LightSink* sink_ = nullptr;
};

}  // namespace lightloom::devices
