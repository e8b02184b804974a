#pragma once

#include <bit>
#include <cstdint>

namespace lightloom::planning {

constexpr std::uint64_t ceil_div(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

constexpr std::uint32_t ceil_log2(std::uint64_t value) {
  return value <= 1 ? 0 : static_cast<std::uint32_t>(std::bit_width(value - 1));
}

}  // namespace lightloom::planning
