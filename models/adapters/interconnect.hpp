#pragma once

#include <cstdint>
#include <memory>

#include "lightloom/models/adapters/sockets.hpp"

// This header is C++17, and needs only SystemC.
namespace lightloom::adapters {

struct Medium;

struct InterconnectConfig {
  /// Four-phase transactions that one node may have open. END_REQ is withheld from the next.
  unsigned outstanding = 16;
  /// An access through a DMI pointer does not cross the fabric, so it is neither timed nor counted.
  bool allow_dmi = false;
};

/// The part of an Interconnect that is the same at every bus width.
class InterconnectBase : public sc_core::sc_module {
 public:
  ~InterconnectBase() override;

  std::uint32_t nodes() const;
  /// Sends `size` addresses from `base` on to the target of `node`, which sees them from `local` on. Throws
  /// std::invalid_argument for an overlap, or a node that is not there.
  void map(std::uint64_t base, std::uint64_t size, std::uint32_t node, std::uint64_t local = 0);

 protected:
  struct Interfaces {
    tlm::tlm_fw_transport_if<>& forward;
    tlm::tlm_bw_transport_if<>& backward;
  };

  InterconnectBase(const sc_core::sc_module_name& name, const Medium& medium,
                   const InterconnectConfig& config);
  Interfaces add_node(BackwardPort& to_initiator, ForwardPort& to_target);
  void end_of_elaboration() override;

 private:
  class Node;
  struct Shared;

  std::unique_ptr<Shared> shared_;
};

/// A fabric as a TLM-2.0 interconnect. docs/adapters.md is the datasheet.
template <unsigned BusWidth = 32>
class Interconnect : public InterconnectBase {
 public:
  /// One of each a node. Those that are not needed stay unbound.
  sc_core::sc_vector<TargetSocket<BusWidth>> target_socket;
  sc_core::sc_vector<InitiatorSocket<BusWidth>> initiator_socket;

  Interconnect(const sc_core::sc_module_name& module_name, const Medium& medium,
               const InterconnectConfig& config = {})
      : InterconnectBase(module_name, medium, config),
        target_socket("target_socket", nodes()),
        initiator_socket("initiator_socket", nodes()) {
    for (std::uint32_t node = 0; node < nodes(); ++node) {
      const Interfaces inside =
          add_node(target_socket[node].get_base_port(), initiator_socket[node].get_base_port());
      target_socket[node].bind(inside.forward);
      initiator_socket[node].bind(inside.backward);
    }
  }
};

}  // namespace lightloom::adapters
