#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace lightloom::scenario {

/// A bound on this process's memory.
struct MemoryLimit {
  std::uint64_t bytes = 0;
  std::string_view source;  ///< As in "the control group".
};

/// The least of the machine's memory with its swap, the control group's limit, and `ulimit -m`.
MemoryLimit resident_limit();
/// Safe in a signal handler.
std::uint64_t resident_bytes();

/// The least limit of the process's control group and those above it, of version 1 or 2.
std::optional<std::uint64_t> control_group_limit(const std::filesystem::path& root = "/");

/// Refuses `what` unless `bytes` more fit every limit, `ulimit -v` and `ulimit -d` among them. Call it before
/// allocating, with an estimate that errs low. `untouched_bytes` are mapped but not used.
void require_memory(double bytes, std::string_view what, double untouched_bytes = 0);

}  // namespace lightloom::scenario
