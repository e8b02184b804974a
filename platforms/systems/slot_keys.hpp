#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

scenario::KeyGroup slot_keys();
core::SlotFormat read_slot_format(scenario::Scenario& scenario);

/// The key that shortens the largest part of a slot. `fibre_key` sets its flight.
std::string slot_capacity_key(const core::SlotTiming& slot, std::string_view fibre_key);

/// The slot that `fabric.slot_ns` asks for. By default it leaves `needed_work` for the processors.
core::SlotTiming read_slot_timing(scenario::Scenario& scenario, const scenario::SlottedDesign& fabric,
                                  core::Time needed_work = 0);

}  // namespace lightloom::systems
