#include "lightloom/platforms/scenario/graphviz.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::scenario {
namespace {

using MemoryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

MemoryFile open_memory_file() { return {fdopen(memfd_create("graphviz", MFD_CLOEXEC), "w+"), std::fclose}; }

std::string contents_of(const MemoryFile& file) {
  std::rewind(file.get());
  std::string text;
  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
    text.append(block.data(), size);
  return text;
}

}  // namespace

GraphvizResult run_graphviz(std::vector<std::string> command, std::string_view input,
                            std::string_view purpose) {
  // The child's standard streams are files in memory. Unlike pipes, they cannot fill up and block it.
  const std::array streams{open_memory_file(), open_memory_file(), open_memory_file()};
  const auto& [source, output, errors] = streams;
  if (!source || !output || !errors ||
      std::fwrite(input.data(), 1, input.size(), source.get()) != input.size() ||
      std::fflush(source.get()) != 0 || lseek(fileno(source.get()), 0, SEEK_SET) != 0)
    refuse("{}: cannot write a temporary file for Graphviz: {}", purpose, std::strerror(errno));

  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t index = 0; index < command.size(); ++index) arguments[index] = command[index].data();
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream)
    posix_spawn_file_actions_adddup2(&redirections, fileno(streams[stream].get()), stream);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &redirections, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  if (error != 0) {
    refuse("{}: cannot run Graphviz's program {}: {}; is the package graphviz installed?", purpose,
           command[0], std::strerror(error));
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {status == 0, contents_of(output), contents_of(errors)};
}

}  // namespace lightloom::scenario
