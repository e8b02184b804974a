#pragma once

#include <ostream>
#include <span>
#include <string>

#include "lightloom/platforms/explore/pareto.hpp"

namespace lightloom::explore {

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
void write_csv(std::ostream& out, const SweepTable& table);

/// A table for the terminal, of the goals and the `shown` fields, or else of the usual ones for its kind.
std::string sweep_text(const SweepTable& table, std::span<const ParetoGoal> goals,
                       std::span<const std::string> shown, std::span<const std::string> warnings = {});

/// What `sweep --json` prints, and its page shows. docs/sweep.md lists the fields.
scenario::Value sweep_fields(const Sweep& sweep, SweepTable table, std::span<const ParetoGoal> goals,
                             std::span<const std::string> warnings = {});

}  // namespace lightloom::explore
