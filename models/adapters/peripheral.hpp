#pragma once

#include <cstdint>
#include <memory>

#include "lightloom/models/adapters/sockets.hpp"

// This header is C++17, and needs only SystemC.
namespace lightloom::adapters {

struct Site;

struct PeripheralConfig {
  /// What a register access takes. Above 0, so that firmware that polls lets time pass.
  double access_ns = 1;
  /// Added to the 32-bit addresses in the registers, to give those on the DMA socket.
  std::uint64_t dma_base = 0;
  /// No DMA transaction crosses a multiple of this.
  unsigned burst_bytes = 64;
};

/// The part of a Peripheral that is the same at every bus width.
class PeripheralBase : public sc_core::sc_module {
 public:
  /// Both are levels, active high. They bind as an sc_out<bool> and an sc_in<bool> do, or stay unbound.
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

/// A node's network interface, for a processor model of the user's. docs/adapters.md is the datasheet.
template <unsigned BusWidth = 32>
class Peripheral : public PeripheralBase {
 public:
  TargetSocket<BusWidth> register_socket{"register_socket"};
  InitiatorSocket<BusWidth> dma_socket{"dma_socket"};

  Peripheral(const sc_core::sc_module_name& module_name, const Site& site,
             const PeripheralConfig& config = {})
      : PeripheralBase(module_name) {
    const Interfaces inside =
        build(site, config, register_socket.get_base_port(), dma_socket.get_base_port());
    register_socket.bind(inside.registers);
    dma_socket.bind(inside.dma);
  }
};

}  // namespace lightloom::adapters
