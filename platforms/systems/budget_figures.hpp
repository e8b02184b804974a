#pragma once

#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::systems {

/// To a hundredth of a decibel, so that a power which is printed and typed back in still closes.
optics::Dbm rounded_up(optics::Dbm power);

/// One path's budget, with its losses itemised.
scenario::PathBudget budget_of_path(const optics::Path& path, const optics::Transceiver& ends);

/// That of an optical fabric's weakest path, with the overload of the strongest and the highest BER of any.
scenario::PathBudget budget_of_fabric(const scenario::FabricDesign& fabric);

}  // namespace lightloom::systems
