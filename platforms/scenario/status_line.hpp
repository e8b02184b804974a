#pragma once

#include <string_view>

// The terminal's last line, on standard error, which shows progress until other output needs the place.
namespace lightloom::scenario::status_line {

/// Replaces the line, unless `disable` has been called.
void show(std::string_view text);
/// A signal handler may call this.
void erase();
/// Leaves the terminal for good to output that could not be kept apart from the line, such as a pager's.
void disable();

}  // namespace lightloom::scenario::status_line
