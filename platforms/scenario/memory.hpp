#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace lightloom::scenario {

struct MemoryLimit {
  std::uint64_t bytes = 0;
  std::string_view source;  ///< As in "the control group".
};

/// The minimum of the machine's memory plus swap, the control group's limit, and `ulimit -m`.
MemoryLimit resident_limit();
/// This function is async-signal-safe.
std::uint64_t resident_bytes();

/// The lowest memory limit of the process's control group (version 1 or 2) and its ancestors.
std::optional<std::uint64_t> control_group_limit(const std::filesystem::path& root = "/");

/// Refuses `what` unless a further `bytes` fit within every limit, including `ulimit -v` and `ulimit -d`.
/// Call this before allocating, with a low estimate. `untouched_bytes` are mapped but never accessed.
void require_memory(double bytes, std::string_view what, double untouched_bytes = 0);

}  // namespace lightloom::scenario
