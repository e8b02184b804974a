#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/devices/crosspoint.hpp"
#include "lightloom/models/fabrics/packet/packet_config.hpp"

namespace lightloom::fabrics {

/// The crosspoints of a switch plan, and the cables between them. An end is a fibre pair from a switch to a
/// router. Which ends are joined is known only to the crosspoints.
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

  /// Sets the switches for the first topology. `config` must outlive it.
  SwitchBank(core::Context& context, const PacketConfig& config);

  /// The router at each end.
  const std::vector<topology::Router>& routers() const { return routers_; }

  /// Sends light in at one end. Nothing comes out if a crosspoint lost it.
  std::optional<Exit> carry(std::uint32_t end, const devices::Light& light);
  /// Where an end leads at present.
  std::optional<Circuit> follow(std::uint32_t end) const;
  /// Writes every switch's registers for a topology, and returns when the last will have settled.
  core::Time set(std::size_t setting);

  /// Packets through a crosspoint, counted at each.
  std::uint64_t crossings() const { return crossings_; }

 private:
  /// What a switch's port is wired to: an end, or by cable another port's address.
  struct Fibre {
    planning::SwitchPort::Kind kind = planning::SwitchPort::Kind::free;
    std::uint32_t to = 0;
  };

  void shine_at(std::uint32_t address, const devices::Light& light);
  void out_of_switch(std::uint32_t address, const devices::Light& light);

  core::Context& context_;
  const PacketConfig& config_;
  std::uint32_t ports_a_switch_;
  devices::Wiring<SwitchBank, &SwitchBank::out_of_switch> outputs_{*this};
  core::ModuleArray<devices::Crosspoint> switches_{"crosspoint"};
  std::vector<Fibre> fibres_;             ///< By address: a switch's ports follow those of the one before.
  std::vector<std::uint32_t> addresses_;  ///< By end.
  std::vector<topology::Router> routers_;
  std::optional<Exit> exit_;
  std::uint64_t crossings_ = 0;
};

}  // namespace lightloom::fabrics
