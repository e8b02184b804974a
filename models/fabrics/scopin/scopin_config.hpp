#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "lightloom/models/core/time.hpp"
#include "lightloom/models/fabrics/scopin/fibre_torus.hpp"
#include "lightloom/models/optics/channel_grid.hpp"
#include "lightloom/models/optics/components.hpp"

namespace lightloom::fabrics {

/// The hardware of a SCOPIN network, from which both its budget and its timing follow. Node
/// `cluster * cluster_size + member` is a member of a cluster.
struct ScopinConfig {
  std::uint32_t cluster_size = 8;
  FibreTorus torus;
  std::set<core::NodeId> failed_lasers;

  double star_m = 2;   ///< From a laser, through its cluster's star, to a receiver or the routing node.
  double fibre_m = 2;  ///< From one routing node to the next.
  optics::Loss coupler = optics::Loss::exactly({2});
  optics::Loss routing_node = optics::Loss::exactly({2});
  std::optional<optics::Loss> gain;  ///< Of an amplifier at the end of each fibre.
  optics::Decibels noise_figure{6};
  /// As the paper counts: no loss in fibres, and no splitting on a remote path.
  bool published_accounting = false;

  std::uint32_t payload_bytes = 256;
  std::uint32_t framing_bytes = 8;
  optics::Components optics;
  optics::ChannelGrid grid;

  core::NodeId nodes() const { return cluster_size * torus.clusters(); }

  /// The path over so many fibres: "local" for none, and otherwise "remote".
  optics::Path path(std::uint32_t fibres) const;
  /// The local path, and the worst remote one if there is any.
  std::vector<optics::Path> paths() const;

 private:
  optics::Path losses(std::uint32_t fibres) const;
};

}  // namespace lightloom::fabrics
