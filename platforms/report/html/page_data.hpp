#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// platforms/report/html/page, with the chart library, as one text. The build writes this function.
const char* blank_page();

/// The page with its data. Its script `kind` draws it, and is the only thing to read it.
std::string filled_page(std::string_view kind, scenario::Value data);

/// A tree of scenario keys as a TOML file.
std::string scenario_file(const scenario::Value& keys);

/// To as many digits as a chart or a table shows, which halves a page's data.
double shortened(double number);

}  // namespace lightloom::report
