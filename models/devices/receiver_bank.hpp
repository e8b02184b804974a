#pragma once

#include <memory>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/devices/control_port.hpp"
#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/receiver_bank_core.hpp"

namespace lightloom::devices {

/// Byte offsets of a receiver bank's 32-bit registers.
namespace receiver_register {
inline constexpr std::uint64_t enable = 0x0;
inline constexpr std::uint64_t status = 0x4;
inline constexpr std::uint64_t power = 0x8;  ///< The received-power monitor; see `to_power_register`.
inline constexpr std::uint64_t los_threshold = 0xc;
inline constexpr std::uint64_t channel = 0x10;
inline constexpr std::uint64_t input = 0x14;
inline constexpr std::uint64_t clear = 0x18;  ///< Writing 1 zeroes the counters.
// The low 32 bits of ReceiverBank::Counts.
inline constexpr std::uint64_t frames = 0x20;
inline constexpr std::uint64_t frame_errors = 0x24;
inline constexpr std::uint64_t bit_errors = 0x28;
inline constexpr std::uint64_t corrected_codewords = 0x2c;
inline constexpr std::uint64_t uncorrectable_codewords = 0x30;
inline constexpr std::uint64_t bits = 0x34;
inline constexpr std::uint64_t bits_high = 0x38;
}  // namespace receiver_register

/// The bits of receiver_register::status.
namespace receiver_status {
inline constexpr std::uint32_t loss_of_signal = 1;
inline constexpr std::uint32_t overload = 2;
inline constexpr std::uint32_t tuning = 4;
}  // namespace receiver_status

/// A node's photodetectors, which share one clock recovery circuit. The bank receives from one input at a
/// time: continuously, or in the windows that `listen` opens. Received light leaves with the node number as
/// its address. A bank with several channels is tunable, and receives one wavelength at a time. See
/// docs/datasheets/receiver-bank.md.
class ReceiverBank : public sc_core::sc_module, public ReceiverBankCore {
 public:
  ReceiverBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out;
  /// The socket of the registers. The first call creates it, and so must be made during elaboration.
  ControlPort::Socket& control();

 private:
  std::unique_ptr<ControlPort> registers_;
};

}  // namespace lightloom::devices
