#pragma once

#include <cstdint>
#include <memory>

#include "lightloom/models/adapters/sockets.hpp"

// This header must compile as C++17 with only SystemC.
namespace lightloom::adapters {

struct Site;

struct PeripheralConfig {
  /// The duration of a register access. It must be positive, so that time advances while firmware polls.
  double access_ns = 1;
  /// Added to the 32-bit addresses in the registers to form addresses on the DMA socket.
  std::uint64_t dma_base = 0;
  /// The maximum DMA burst. No burst crosses an address that is a multiple of this size.
  unsigned burst_bytes = 64;
};

/// The part of a Peripheral that does not depend on the bus width.
class PeripheralBase : public sc_core::sc_module {
 public:
  /// Both signals are level-sensitive and active high. They bind like sc_out<bool> and sc_in<bool>, and may
  /// stay unbound.
  sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND> interrupt{
      "interrupt"};
  sc_core::sc_port<sc_core::sc_signal_in_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND> reset{"reset"};

  ~PeripheralBase() override;

 protected:
  struct Interfaces {
    tlm::tlm_fw_transport_if<>& registers;
    tlm::tlm_bw_transport_if<>& dma;
  };

  explicit PeripheralBase(const sc_core::sc_module_name& name);
  Interfaces build(const Site& site, const PeripheralConfig& config, BackwardPort& to_processor,
                   ForwardPort& to_memory);

 private:
  class Device;

  void on_reset();

  std::unique_ptr<Device> device_;
};

/// A node's NIC as a TLM-2.0 peripheral for the user's processor model. See docs/datasheets/peripheral.md.
template <unsigned BusWidth = 32>
class Peripheral : public PeripheralBase {
 public:
  TargetSocket<BusWidth> register_socket{"register_socket"};
  InitiatorSocket<BusWidth> dma_socket{"dma_socket"};

  Peripheral(const sc_core::sc_module_name& module_name, const Site& site,
             const PeripheralConfig& config = {})
      : PeripheralBase(module_name) {
    const Interfaces interfaces =
        build(site, config, register_socket.get_base_port(), dma_socket.get_base_port());
    register_socket.bind(interfaces.registers);
    dma_socket.bind(interfaces.dma);
  }
};

}  // namespace lightloom::adapters
