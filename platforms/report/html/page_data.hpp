#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// The files of platforms/report/html/page and the chart library, as one string. The build generates this
/// function.
const char* blank_page();

/// Returns the page with `data` embedded. Only the page's script named `kind` reads the data.
std::string filled_page(std::string_view kind, scenario::Value data);

/// A tree of scenario keys as a TOML file.
std::string scenario_file(const scenario::Value& keys);

/// Rounds to the digits that a chart or table shows, which halves the size of a page's data.
double shortened(double number);

}  // namespace lightloom::report
