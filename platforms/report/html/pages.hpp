#pragma once

#include <string>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::systems {
struct RunPlan;
}

/// HTML reports, each one file that needs nothing else. docs/reports.md describes them.
namespace lightloom::report {

/// What a page shows of a scenario beside its results: the fabric's `drawing`, and its optical `paths`.
scenario::Value design_views(const systems::RunPlan& plan);

/// `result` is that of `run --json`, `design` is from `design_views`, and `seen` is what RunPageWriter saw.
std::string run_page(const scenario::Value& result, scenario::Value design, scenario::Value seen);

/// `comparison` is that of `compare --json`, and `designs` has the `design_views` of each of its runs.
std::string comparison_page(const scenario::Value& comparison, const scenario::Value::List& designs);

/// `sweep` has `scenario`, `varied`, `pareto`, `columns` and `rows`. A large one is cut down to fit a page.
std::string sweep_page(const scenario::Value& sweep);

}  // namespace lightloom::report
