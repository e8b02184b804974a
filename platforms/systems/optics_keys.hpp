#pragma once

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

scenario::KeyGroup optics_keys();

/// Reads a key of type tolerance, in dB.
optics::Loss read_loss(scenario::Scenario& scenario, const scenario::Key& key);

/// The keys that every optical fabric has: `optics.*` and `faults.ber`. A fabric whose devices differ from
/// the declared defaults calls Scenario::set_default first.
optics::Components read_components(scenario::Scenario& scenario);
/// Adds the keys of a fibre, for a fabric that has one.
void read_fibre(scenario::Scenario& scenario, optics::Components& components);
/// Adds the keys of the guard time, for a fabric that sends in bursts.
void read_guard_time(scenario::Scenario& scenario, optics::Components& components);

}  // namespace lightloom::systems
