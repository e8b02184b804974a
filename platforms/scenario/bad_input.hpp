#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace lightloom::scenario {

/// Bad input is std::invalid_argument in every layer, and exit status 2 in the program. The message names the
/// key or the file and line, the value, and what is allowed.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace lightloom::scenario
