#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/items.hpp"

// What the sorts share on the host: placing keys in a node's memory, and checking the result.
namespace lightloom::workloads {

/// Writes `keys` at the start of a region, and fills the rest of it with the largest key.
void store_sort_keys(hal::Memory memory, hal::Array<std::byte> region, std::uint32_t key_bytes,
                     std::span<const std::int32_t> keys);

/// Checks that the nodes' `sorted` regions hold the input's keys in order, followed by `padding` others, and
/// adds the output. Returns what is wrong, or an empty string.
std::string check_sorted(std::span<node::NodeMemory> memories,
                         const std::function<hal::Array<std::byte>(hal::Memory)>& sorted,
                         const scenario::DataTable& input, std::size_t padding, scenario::Result& result);

}  // namespace lightloom::workloads
