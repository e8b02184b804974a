#pragma once

#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/settings.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// Runs a scenario's kernel natively and as firmware, and returns the fields of `calibrate --json`.
/// `tolerance` is a fraction. Call this at most once per process, because SystemC elaborates only once.
scenario::Value calibrate(const scenario::Registry& registry, const scenario::Settings& settings,
                          double tolerance);

}  // namespace lightloom::explore
