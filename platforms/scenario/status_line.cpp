#include "lightloom/platforms/scenario/status_line.hpp"

#include <atomic>
#include <string>

#include <unistd.h>

namespace lightloom::scenario::status_line {
namespace {

constexpr std::string_view erase_sequence = "\r\033[K";

std::atomic<bool> is_shown = false;
std::atomic<bool> is_disabled = false;

void write_to_terminal(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace

void show(std::string_view text) {
  if (is_disabled) return;
  write_to_terminal(std::string(erase_sequence).append(text));
  is_shown = true;
}

void erase() {
  if (is_shown.exchange(false)) write_to_terminal(erase_sequence);
}

void disable() {
  is_disabled = true;
  erase();
}

}  // namespace lightloom::scenario::status_line
