#pragma once

#include <cstdint>
#include <functional>

namespace lightloom {

/// Told how many of its steps a long computation has done. It may be empty.
using ProgressCallback = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace lightloom
