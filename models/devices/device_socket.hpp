#pragma once

#include <tlm>

namespace lightloom::devices {

/// A target socket that may stay unbound, completes every transaction immediately, and offers no DMI. It
/// replaces the tlm_utils sockets, which take kilobytes per device.
class DeviceInput
    : protected tlm::tlm_fw_transport_if<>,
      public tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0, sc_core::SC_ZERO_OR_MORE_BOUND> {
 protected:
  explicit DeviceInput(const char* name) : tlm_target_socket(name) {
    bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  }

  void b_transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) override = 0;

 private:
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& transaction, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) override {
    b_transport(transaction, delay);
    return tlm::TLM_COMPLETED;
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*transaction*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned transport_dbg(tlm::tlm_generic_payload& /*transaction*/) override { return 0; }
};

/// An initiator socket for blocking transport to at most `Targets` targets, or to any number if that is 0.
template <int Targets>
class DeviceOutput : protected tlm::tlm_bw_transport_if<>,
                     public tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, Targets,
                                                      sc_core::SC_ZERO_OR_MORE_BOUND> {
 public:
  explicit DeviceOutput(const char* name) : DeviceOutput::tlm_initiator_socket(name) {
    this->bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  }

 private:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*transaction*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}
};

}  // namespace lightloom::devices
