#pragma once

#include <string>
#include <string_view>

#include "lightloom/models/core/context.hpp"

namespace lightloom::node {

/// Collects the text that one node prints, and passes each complete line to the context's console.
class Console {
 public:
  void write(core::Context& context, core::NodeId node, core::Time time, std::string_view text);
  /// Passes on a last line that has no newline.
  void flush(core::Context& context, core::NodeId node);

 private:
  std::string line_;
};

}  // namespace lightloom::node
