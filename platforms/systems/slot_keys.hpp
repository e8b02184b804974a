#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

scenario::KeyGroup slot_keys();
core::SlotFormat read_slot_format(scenario::Scenario& scenario);

/// The key that shortens the largest part of a slot. `fibre_key` sets its flight.
std::string slot_capacity_key(const core::SlotTiming& slot, std::string_view fibre_key);

/// Sets the fabric's `slot_work` from `fabric.slot_ns`, or to `needed_work` by default.
void read_slot_length(scenario::Scenario& scenario, scenario::SlottedDesign& fabric, core::Time needed_work);

}  // namespace lightloom::systems
