#pragma once

#include <vector>

#include "lightloom/models/fabrics/packet/packet_network.hpp"
#include "lightloom/models/topology/renumbering.hpp"
#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::systems {

std::vector<scenario::Key> reconfiguration_keys();

/// Adds the later topologies, the changes and the switches to a configuration that has its first topology.
/// Returns the numbering of each topology, if `fabric.relabel` is set.
std::vector<topology::Renumbering> read_reconfiguration(scenario::Scenario& scenario,
                                                        fabrics::PacketConfig& config);

/// Refuses changes that have no times. A budget needs none.
void require_change_times(const scenario::Scenario& scenario, const fabrics::PacketConfig& config);

void describe_switches(const fabrics::PacketConfig& config, std::span<const topology::Renumbering> numberings,
                       scenario::Result& result);

/// An outage that is still in progress at `end`, the end of the run, is counted up to that time.
void report_reconfiguration(const fabrics::PacketConfig& config, const fabrics::PacketNetwork& network,
                            core::Time end, scenario::Result& result);

}  // namespace lightloom::systems
