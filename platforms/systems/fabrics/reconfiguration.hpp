#pragma once

#include <vector>

#include "lightloom/models/fabrics/packet/packet_network.hpp"
#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::systems {

std::vector<scenario::Key> reconfiguration_keys();

/// Adds the later topologies, the changes and the synthesised plan to a configuration that has its first
/// topology. It adds nothing if the scenario names no change.
void read_reconfiguration(scenario::Scenario& scenario, fabrics::PacketConfig& config);

/// An outage that is still in progress at `end`, the end of the run, is counted up to that time.
void report_reconfiguration(const fabrics::PacketConfig& config, const fabrics::PacketNetwork& network,
                            core::Time end, scenario::Result& result);

}  // namespace lightloom::systems
