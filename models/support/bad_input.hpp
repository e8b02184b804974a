#pragma once

#include <stdexcept>

namespace lightloom {

/// The user's mistake: a setting, a file or a configuration that cannot be used. The message names the value
/// and what is allowed. The program exits with status 2 for this, and reports any other exception as a bug.
class BadInput : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace lightloom
