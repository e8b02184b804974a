#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/devices/crosspoint.hpp"
#include "lightloom/models/fabrics/packet/packet_config.hpp"

namespace lightloom::fabrics {

/// The crosspoints of a switch plan, and the cables between them. An "end" is a fibre pair from a switch to a
/// router. Only the crosspoints record which ends are connected.
class SwitchBank {
 public:
  struct Exit {
    std::uint32_t end;
    devices::Light light;
  };
  struct Circuit {
    std::uint32_t end;
    core::Time latency;
  };

  /// Sets the switches for the first topology. `config` must outlive the SwitchBank.
  SwitchBank(core::Context& context, const PacketConfig& config);

  /// The router at each end.
  const std::vector<topology::Router>& routers() const { return routers_; }

  /// Sends light into one end, and returns where it comes out, or std::nullopt if it was lost.
  std::optional<Exit> carry(std::uint32_t end, const devices::Light& light);
  /// Returns the circuit that currently starts at `end`, if any.
  std::optional<Circuit> follow(std::uint32_t end) const;
  /// Whether the circuit that starts at `end` passes through the same ports under another setting.
  bool keeps_circuit(std::uint32_t end, std::size_t setting) const;

  /// Programs every switch for a topology, and returns the time at which all will have settled.
  core::Time set(std::size_t setting);

  /// Packets forwarded, counted once per crosspoint.
  std::uint64_t crossings() const { return crossings_; }

 private:
  /// What a switch port is wired to. `to` is an end, or for a cable the address of another port.
  struct Fibre {
    planning::SwitchPort::Kind kind = planning::SwitchPort::Kind::free;
    std::uint32_t to = 0;
  };

  /// As `follow`, if `may_cross(switch, port, partner)` holds at every switch on the way.
  template <class Predicate>
  std::optional<Circuit> follow_while(std::uint32_t end, Predicate may_cross) const;
  void shine_at(std::uint32_t address, const devices::Light& light);
  void out_of_switch(std::uint32_t address, const devices::Light& light);

  core::Context& context_;
  const PacketConfig& config_;
  std::uint32_t ports_per_switch_;
  devices::Wiring<SwitchBank, &SwitchBank::out_of_switch> outputs_{*this};
  core::ModuleArray<devices::Crosspoint> switches_{"crosspoint"};
  std::vector<Fibre> fibres_;  ///< Indexed by port address, which is consecutive across all switches.
  std::vector<std::uint32_t> addresses_;  ///< Indexed by end.
  std::vector<topology::Router> routers_;
  std::optional<Exit> exit_;
  std::uint64_t crossings_ = 0;
};

}  // namespace lightloom::fabrics
