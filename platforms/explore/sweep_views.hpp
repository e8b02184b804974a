#pragma once

#include <ostream>
#include <span>
#include <string>

#include "lightloom/platforms/explore/pareto.hpp"

namespace lightloom::explore {

/// Text that a spreadsheet would treat as a formula is prefixed with an apostrophe.
void write_csv(std::ostream& out, const SweepTable& table);

/// Formats a table for the terminal. It shows the goals and the `shown` fields or, without either, the
/// default fields for this kind of sweep.
std::string sweep_text(const SweepTable& table, std::span<const ParetoGoal> goals,
                       std::span<const std::string> shown, std::span<const std::string> warnings = {});

/// The fields that `sweep --json` prints and the HTML report shows. docs/guides/sweep.md lists them.
scenario::Value sweep_fields(const Sweep& sweep, SweepTable table, std::span<const ParetoGoal> goals,
                             std::span<const std::string> warnings = {});

}  // namespace lightloom::explore
