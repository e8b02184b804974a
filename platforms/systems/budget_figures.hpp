#pragma once

#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::systems {

/// One path's budget, with its losses itemised.
scenario::Value path_budget(const optics::Path& path, const optics::Transceiver& ends);

/// That of an optical fabric's worst path.
scenario::Value worst_budget(scenario::FabricDesign& fabric);

}  // namespace lightloom::systems
