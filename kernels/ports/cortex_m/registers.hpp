#pragma once

#include <cstdint>

namespace lightloom::cortex_m {

template <class T>
[[gnu::always_inline]] inline T* at(std::uint32_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): the address map is fixed.
}

/// The register that `offset` names in the device at `base`.
template <class Offset>
[[gnu::always_inline]] inline volatile std::uint32_t& word(std::uint32_t base, Offset offset) {
  return at<volatile std::uint32_t>(base)[static_cast<std::uint32_t>(offset) / 4];
}

}  // namespace lightloom::cortex_m
