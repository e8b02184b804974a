#pragma once

#include <memory>

#include "lightloom/models/devices/control_port.hpp"
#include "lightloom/models/devices/laser_bank_core.hpp"
#include "lightloom/models/devices/light_socket.hpp"

namespace lightloom::devices {

/// Byte offsets of a laser bank's 32-bit registers.
namespace laser_register {
inline constexpr std::uint64_t enable = 0x0;
inline constexpr std::uint64_t status = 0x4;  ///< 1 while the lasers are tuning.
inline constexpr std::uint64_t power = 0x8;   ///< See `to_power_register`.
inline constexpr std::uint64_t max_power = 0xc;
inline constexpr std::uint64_t channel = 0x10;
}  // namespace laser_register

/// A node's lasers, which share one modulator driver. Several can transmit at once, but only the same packet.
/// Input port k drives laser k, whose light leaves with address k. A bank with several channels is tunable,
/// and all of its lasers use the channel that it is tuned to. See docs/datasheets/laser-bank.md.
class LaserBank : public sc_core::sc_module, public LaserBankCore {
 public:
  LaserBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  LightInput in;
  LightOutput out;
  /// The socket of the registers. The first call creates it, and so must be made during elaboration.
  ControlPort::Socket& control();

 private:
  std::unique_ptr<ControlPort> registers_;
};

}  // namespace lightloom::devices
