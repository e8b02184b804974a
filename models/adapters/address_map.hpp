#pragma once

#include <cstdint>
#include <map>

namespace lightloom::adapters {

/// Maps the global addresses `first` to `last` to the target at `node`, where they start at address `local`.
struct Region {
  std::uint64_t first;
  std::uint64_t last;
  std::uint32_t node;
  std::uint64_t local;

  std::uint64_t to_local(std::uint64_t address) const { return address - first + local; }
  std::uint64_t to_global(std::uint64_t address) const { return address - local + first; }
  std::uint64_t last_local() const { return to_local(last); }
};

class AddressMap {
 public:
  /// Throws BadInput for a region that is empty, wraps round, or overlaps another.
  void add(std::uint64_t base, std::uint64_t size, std::uint32_t node, std::uint64_t local);
  /// Returns null for an unmapped address.
  const Region* find(std::uint64_t address) const;
  const std::map<std::uint64_t, Region>& by_last_address() const { return regions_; }

 private:
  std::map<std::uint64_t, Region> regions_;
};

}  // namespace lightloom::adapters
