// The user's interrupt lines. An image that attaches none does not link this file.

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {

bool Executive::attach(std::uint32_t number, Line line) {
  if (number < hal::first_user_line || number >= hal::line_count) return false;
  Port::link_user_handler();
  port().enable_line(number, false);
  lines_[number - hal::first_user_line] = line;
  if (line.handler != nullptr || line.event != nullptr) port().enable_line(number, true);
  return true;
}

std::uint32_t Executive::handle_user_interrupt(std::uint32_t line) {
  const auto& [handler, event] = lines_[line - hal::first_user_line];
  if (event != nullptr) event->signal(*this, port().now());
  if (handler == nullptr) return 0;
  handler->handle(*this);
  return handler->cycles;
}

}  // namespace lightloom::rt
