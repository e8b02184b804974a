#include "lightloom/platforms/scenario/memory.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <string>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::scenario {
namespace {

/// Field indices in /proc/self/statm.
enum class MemoryUse : std::uint8_t { mapped = 0, resident = 1, data = 5 };

std::uint64_t bytes_in_use(MemoryUse use) {
  std::array<char, 160> line{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const char* const end = line.data() + std::max<ssize_t>(read(file, line.data(), line.size() - 1), 0);
  close(file);
  std::uint64_t pages = 0;
  const char* at = line.data();
  for (int field = 0; field <= static_cast<int>(use) && at < end; ++field)
    at = std::from_chars(at, end, pages).ptr + 1;
  return pages * getpagesize();
}

std::uint64_t soft_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

std::string in_binary_units(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.0f} MiB", bytes / 0x1p20)
                        : fmt::format("{:.1f} GiB", bytes / 0x1p30);
}

}  // namespace

std::optional<std::uint64_t> control_group_limit(const std::filesystem::path& root) {
  std::optional<std::uint64_t> lowest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const char* const name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    // A container has its own group mounted at the top, so the folders below may be absent.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& part : std::filesystem::path(group)) {
      folder /= part.relative_path();
      if (std::uint64_t bytes = 0; std::ifstream(folder / name) >> bytes)
        lowest = std::min(bytes, lowest.value_or(bytes));
    }
  }
  return lowest;
}

MemoryLimit resident_limit() {
  struct sysinfo machine{};
  const std::uint64_t installed =
      sysinfo(&machine) == 0 ? (machine.totalram + machine.totalswap) * machine.mem_unit : RLIM_INFINITY;
  return std::ranges::min({MemoryLimit{installed, "this machine"},
                           MemoryLimit{control_group_limit().value_or(installed), "the control group"},
                           MemoryLimit{soft_limit(RLIMIT_RSS), "ulimit -m"}},
                          {}, &MemoryLimit::bytes);
}

std::uint64_t resident_bytes() { return bytes_in_use(MemoryUse::resident); }

void require_memory(double bytes, std::string_view what, double untouched_bytes) {
  constexpr double min_checked_bytes = 0x1p22;
  if (bytes + untouched_bytes < min_checked_bytes) return;
  const auto require = [what](double more, MemoryUse use, MemoryLimit limit) {
    const double total = more + static_cast<double>(bytes_in_use(use));
    if (total <= static_cast<double>(limit.bytes)) return;
    refuse("{} needs at least {} of memory, and {} allows {}", what, in_binary_units(total), limit.source,
           in_binary_units(static_cast<double>(limit.bytes)));
  };
  require(bytes, MemoryUse::resident, resident_limit());
  require(bytes + untouched_bytes, MemoryUse::mapped, {soft_limit(RLIMIT_AS), "ulimit -v"});
  require(bytes + untouched_bytes, MemoryUse::data, {soft_limit(RLIMIT_DATA), "ulimit -d"});
}

}  // namespace lightloom::scenario
