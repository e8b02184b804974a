#pragma once

#include "lightloom/models/core/context.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::systems {

/// Adds what each scripted event cost, and warns of those that came too late to happen.
void add_fault_figures(const core::Context& context, std::uint64_t relayed_packets, scenario::Result& result);

}  // namespace lightloom::systems
