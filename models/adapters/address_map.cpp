#include "lightloom/models/adapters/address_map.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::adapters {

void AddressMap::add(std::uint64_t base, std::uint64_t size, std::uint32_t node, std::uint64_t local) {
  if (size == 0 || size - 1 > ~std::max(base, local)) {
    throw BadInput(
        fmt::format("the region of {:#x} bytes at {:#x} is empty or runs past the last address", size, base));
  }
  const Region region{base, base + (size - 1), node, local};
  const auto next = regions_.lower_bound(base);
  if (next != regions_.end() && next->second.first <= region.last) {
    throw BadInput(fmt::format("{:#x} to {:#x} of node {} overlaps {:#x} to {:#x} of node {}", base,
                               region.last, node, next->second.first, next->second.last, next->second.node));
  }
  regions_.emplace(region.last, region);
}

const Region* AddressMap::find(std::uint64_t address) const {
  const auto next = regions_.lower_bound(address);
  return next != regions_.end() && next->second.first <= address ? &next->second : nullptr;
}

}  // namespace lightloom::adapters
