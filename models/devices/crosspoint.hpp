#pragma once

#include <optional>
#include <vector>

#include <tlm_utils/simple_target_socket.h>

#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::devices {

/// Byte offsets of the crosspoint's 32-bit registers.
namespace crosspoint_register {
inline constexpr std::uint64_t radix = 0x0;
inline constexpr std::uint64_t status = 0x4;      ///< 1 while it changes.
inline constexpr std::uint64_t commit = 0x8;      ///< Writing 1 makes the staged setting the active one.
inline constexpr std::uint64_t changes = 0xc;     ///< Commits that changed something.
inline constexpr std::uint64_t staged = 0x10000;  ///< A word a left port: its right port, or `open`.
inline constexpr std::uint64_t active = 0x20000;  ///< Likewise, and read only.
inline constexpr std::uint32_t open = 0xffff'ffff;
}  // namespace crosspoint_register

/// A regenerating switch that joins left ports to right ports, both ways. Left port l has address l, and
/// right port r has address radix + r. docs/reconfiguration.md is the datasheet.
class Crosspoint final : public sc_core::sc_module, public LightSink {
 public:
  static constexpr std::uint32_t max_radix = 16384;
  LIGHTLOOM_RENAMED_TO(max_radix) static constexpr auto most_radix = max_radix;

  struct Config {
    std::uint32_t radix = 12;
    core::Time latency = 2'000;              ///< Detection, the electrical switch, retiming and a new laser.
    core::Time reconfiguration = 1'000'000;  ///< How long a port that changes is dark.
    double rate_gbps = 28;
    core::ErrorRate error_rate;          ///< Of the fibres that leave it.
    std::vector<std::uint32_t> setting;  ///< At power-up, as in the staged registers. The rest are open.
    std::uint32_t first_address = 0;     ///< Light that leaves by port p has this plus p as its address.
  };

  Crosspoint(const sc_core::sc_module_name& name, core::Context& context, Config config);

  LightInput in;
  LightOutput out{"out"};
  tlm_utils::simple_target_socket_optional<Crosspoint> control{"control"};

  void shine(std::uint32_t port, const Light& light) override;

  /// The control socket's entry points. They refuse with nothing, or with false.
  std::optional<std::uint32_t> read_register(std::uint64_t offset, core::Time when) const;
  bool write_register(std::uint64_t offset, std::uint32_t value, core::Time when);

  /// The port that the active setting joins to this one, or crosspoint_register::open.
  std::uint32_t joined_to(std::uint32_t port) const { return joined_[port]; }
  /// When the last change ends.
  core::Time settled() const { return dark_until_; }

 private:
  void transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
  unsigned debug_transport(tlm::tlm_generic_payload& transaction);
  tlm::tlm_response_status access(tlm::tlm_generic_payload& transaction, core::Time when);

  /// Which left port's word of a bank lies at this offset.
  std::optional<std::uint32_t> left_port_at(std::uint64_t offset, std::uint64_t bank) const;
  /// Each port's partner under the staged setting; nothing if that is not a matching.
  std::optional<std::vector<std::uint32_t>> staged_joins() const;
  bool commit(core::Time when);
  std::string port_name(std::uint32_t port) const;

  core::Context& context_;
  Config config_;
  std::vector<std::uint32_t> staged_;
  std::vector<std::uint32_t> joined_;
  std::vector<std::uint32_t> joined_before_;
  std::vector<core::Time> lit_until_;
  core::Time dark_from_ = 0;
  core::Time dark_until_ = 0;
  std::uint32_t changes_ = 0;
};

}  // namespace lightloom::devices
