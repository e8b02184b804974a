#pragma once

#include <systemc>
#include <tlm>

namespace lightloom::adapters {

/// Base-protocol sockets that may stay unbound.
template <unsigned BusWidth>
using TargetSocket =
    tlm::tlm_target_socket<BusWidth, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
template <unsigned BusWidth>
using InitiatorSocket =
    tlm::tlm_initiator_socket<BusWidth, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// The ports inside these sockets. Their types do not depend on the bus width.
using ForwardPort = sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>;
using BackwardPort = sc_core::sc_port_b<tlm::tlm_bw_transport_if<>>;

}  // namespace lightloom::adapters
