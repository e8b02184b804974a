#pragma once

#include "lightloom/models/optics/channel_grid.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

scenario::KeyGroup optics_keys();

/// `faults.ber`, which an electrical fabric may read too.
std::optional<double> read_forced_ber(scenario::Scenario& scenario);

/// Reads a key of type tolerance, in dB.
optics::Loss read_loss(scenario::Scenario& scenario, const scenario::Key& key);

/// The keys that every optical fabric has: `optics.*` and `faults.ber`. A fabric whose devices differ from
/// the declared defaults calls Scenario::set_default first. Only a preset that the user names replaces those.
optics::Components read_components(scenario::Scenario& scenario);
/// Adds the keys of a fibre, for a fabric that has one.
void read_fibre(scenario::Scenario& scenario, optics::Components& components);
/// As `read_fibre`, where the fibre's delay counts and its loss does not.
void read_fibre_index(scenario::Scenario& scenario, optics::Components& components);
/// Adds the keys of the guard time, for a fabric that sends in bursts.
void read_guard_time(scenario::Scenario& scenario, optics::Components& components);
/// For a fabric whose devices tune over `needed` channels. Refuses a grid with fewer; `user` needs them.
optics::ChannelGrid read_channel_grid(scenario::Scenario& scenario, const optics::Components& components,
                                      std::uint32_t needed, std::string_view user);
optics::Decibels read_noise_figure(scenario::Scenario& scenario);

/// Settles what depends on a designed fabric's paths: the user's elements, the filter after an amplifier, and
/// `optics.laser_dbm=auto`.
void settle_optics(scenario::Scenario& scenario, scenario::FabricDesign& fabric);

}  // namespace lightloom::systems
