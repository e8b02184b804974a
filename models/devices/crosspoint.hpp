#pragma once

#include <optional>
#include <vector>

#include <tlm_utils/simple_target_socket.h>

#include "lightloom/models/devices/control_port.hpp"
#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/photoreceiver.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::devices {

/// Byte offsets of the crosspoint's 32-bit registers.
namespace crosspoint_register {
inline constexpr std::uint64_t radix = 0x0;
inline constexpr std::uint64_t status = 0x4;      ///< 1 during reconfiguration.
inline constexpr std::uint64_t commit = 0x8;      ///< Writing 1 activates the staged setting.
inline constexpr std::uint64_t changes = 0xc;     ///< The number of commits that changed the setting.
inline constexpr std::uint64_t staged = 0x10000;  ///< One word per left port: its right port, or `open`.
inline constexpr std::uint64_t active = 0x20000;  ///< The same layout as `staged`; read-only.
inline constexpr std::uint32_t open = 0xffff'ffff;
}  // namespace crosspoint_register

/// What one pass through a passive switch does to light. The defaults are assumed.
struct PassiveSwitching {
  optics::Loss loss = optics::Loss::exactly({2});
  optics::Decibels crosstalk{-40};  ///< From all other ports together, relative to the signal.
};

/// A regenerating or passive switch that connects left ports to right ports bidirectionally. Left port l has
/// address l, and right port r has address radix + r. See docs/datasheets/crosspoint.md.
class Crosspoint final : public sc_core::sc_module, public LightSink, public RegisterFile {
 public:
  static constexpr std::uint32_t max_radix = 16384;
  LIGHTLOOM_RENAMED_TO(max_radix) static constexpr auto most_radix = max_radix;

  struct Config {
    std::uint32_t radix = 12;
    core::Time latency = 2'000;              ///< Covers detection, switching, retiming and retransmission.
    core::Time reconfiguration = 1'000'000;  ///< How long a reconfigured port is unavailable.
    double rate_gbps = 28;
    core::ErrorRate error_rate;  ///< If set, applies to the outgoing fibres in place of a signal.
    /// The power-up setting, in the format of the staged registers. Omitted ports are open.
    std::vector<std::uint32_t> setting;
    std::uint32_t first_address = 0;  ///< Light that leaves port p has address first_address + p.
    OpticalParts optics;              ///< Its receivers and transmitters. If given, it replaces `rate_gbps`.
    std::optional<PassiveSwitching> passive;  ///< If given, light passes through without being detected.
  };

  Crosspoint(const sc_core::sc_module_name& name, core::Context& context, Config config);

  LightInput in;
  LightOutput out;
  tlm_utils::simple_target_socket_optional<Crosspoint> control{"control"};

  void shine(std::uint32_t port, const Light& light) override;

  /// The control socket calls these.
  std::optional<std::uint32_t> read_register(std::uint64_t offset, core::Time when) const override;
  bool write_register(std::uint64_t offset, std::uint32_t value, core::Time when) override;

  /// The port connected to `port` in the active setting, or crosspoint_register::open.
  std::uint32_t joined_to(std::uint32_t port) const { return partners_[port]; }
  /// The time at which the latest reconfiguration ends.
  core::Time settled() const { return change_end_; }

 private:
  void pass_through(std::uint32_t output, const Light& light);
  void transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
  unsigned debug_transport(tlm::tlm_generic_payload& transaction);

  /// Returns the left port whose register in `bank` is at `offset`.
  std::optional<std::uint32_t> left_port_at(std::uint64_t offset, std::uint64_t bank) const;
  /// Returns each port's partner in the staged setting, or std::nullopt if the setting is not a matching.
  std::optional<std::vector<std::uint32_t>> staged_partners() const;
  bool commit(core::Time when);
  std::string port_name(std::uint32_t port) const;

  core::Context& context_;
  Config config_;
  Photoreceiver photoreceiver_;
  std::optional<optics::Signal> transmitted_;
  std::vector<std::uint32_t> staged_;
  std::vector<std::uint32_t> partners_;
  std::vector<std::uint32_t> previous_partners_;
  std::vector<core::Time> busy_until_;
  core::Time change_start_ = 0;
  core::Time change_end_ = 0;
  std::uint32_t changes_ = 0;
};

}  // namespace lightloom::devices
