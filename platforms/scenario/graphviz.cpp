#include "lightloom/platforms/scenario/graphviz.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::scenario {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File file_of(int descriptor, const char* mode) { return {fdopen(descriptor, mode), std::fclose}; }

std::string read_to_end(const File& file) {
  std::string text;
  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
    text.append(block.data(), size);
  return text;
}

}  // namespace

GraphvizResult run_graphviz(std::vector<std::string> command, std::string_view input,
                            std::string_view purpose) {
  // Graphviz ignores failed writes, so its output is a pipe, which no file size limit cuts short. The other
  // streams are files in memory, which cannot block it.
  std::array<int, 2> pipe_ends{-1, -1};
  const bool has_pipe = pipe2(pipe_ends.data(), O_CLOEXEC) == 0;
  const File output = file_of(pipe_ends[0], "r");
  std::array streams{file_of(memfd_create("graphviz", MFD_CLOEXEC), "w+"), file_of(pipe_ends[1], "w"),
                     file_of(memfd_create("graphviz", MFD_CLOEXEC), "w+")};
  auto& [source, child_output, errors] = streams;
  if (!has_pipe || !source || !output || !child_output || !errors ||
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

  child_output.reset();
  std::string printed = read_to_end(output);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  const bool errors_readable = std::fseek(errors.get(), 0, SEEK_SET) == 0;
  return {status == 0 && std::feof(output.get()) != 0, std::move(printed),
          errors_readable ? read_to_end(errors) : ""};
}

}  // namespace lightloom::scenario
