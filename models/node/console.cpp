#include "lightloom/models/node/console.hpp"

namespace lightloom::node {

void Console::write(core::Context& context, core::NodeId node, core::Time time, std::string_view text) {
  for (const char character : text) {
    if (character != '\n') {
      if (character != '\r') line_ += character;
      continue;
    }
    if (context.console) context.console(time, node, line_);
    line_.clear();
  }
}

void Console::flush(core::Context& context, core::NodeId node) {
  if (!line_.empty()) write(context, node, context.now(), "\n");
}

}  // namespace lightloom::node
