#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lightloom::scenario {

struct GraphvizResult {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// Runs a Graphviz program from the PATH, without a shell, and gives it `input` as its standard input.
/// `command` is the program's name and its arguments. Throws BadInput if the program cannot be started; that
/// message begins with `purpose`, as in "--svg".
GraphvizResult run_graphviz(std::vector<std::string> command, std::string_view input,
                            std::string_view purpose);

}  // namespace lightloom::scenario
