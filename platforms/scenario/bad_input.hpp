#pragma once

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::scenario {

/// Throws BadInput. The message names the key or the file and line, the value, and what is allowed.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw BadInput(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace lightloom::scenario
