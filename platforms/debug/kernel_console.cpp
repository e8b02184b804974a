#include "lightloom/platforms/debug/kernel_console.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/core.h>

namespace lightloom::debug {

// The GNU C library documents that `stdout` is an ordinary variable, which a program may assign.
KernelConsole::KernelConsole(std::ostream& out) : out_(out), original_stdout_(stdout) {
  const auto write_text = [](void* self, const char* text, std::size_t bytes) {
    static_cast<KernelConsole*>(self)->write({text, bytes});
    return static_cast<ssize_t>(bytes);
  };
  std::FILE* const stream = fopencookie(this, "w", {.write = write_text});
  if (stream == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot open the kernels' console");
  // A shared buffer would mix the text of several nodes.
  std::setvbuf(stream, nullptr, _IONBF, 0);
  stdout = stream;
}

KernelConsole::~KernelConsole() {
  std::fclose(std::exchange(stdout, original_stdout_));
  for (core::Context* context : contexts_) context->console = nullptr;
}

void KernelConsole::watch(core::Context& context) {
  contexts_.push_back(&context);
  context.console = [this](core::Time time, core::NodeId node, std::string_view line) {
    out_ << fmt::format("[node {} at {:.1f} ns] {}\n", node, core::to_ns(time), line) << std::flush;
  };
}

void KernelConsole::write(std::string_view text) {
  for (core::Context* context : contexts_) {
    if (context->printer != nullptr) return context->printer->print(text);
  }
  std::fwrite(text.data(), 1, text.size(), original_stdout_);
}

void simulate_with_console(std::ostream& out, const std::vector<systems::System*>& watched) {
  KernelConsole console(out);
  for (systems::System* system : watched) console.watch(system->context());
  systems::simulate(watched);
}

}  // namespace lightloom::debug
