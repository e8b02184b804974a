#include "lightloom/platforms/workloads/bsp/sort_keys.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace lightloom::workloads {
namespace {

/// The reference result. A radix sort shares no code with the kernels and takes linear time.
std::vector<std::int32_t> radix_sorted(std::vector<std::int32_t> keys) {
  constexpr unsigned digit_bits = 11;
  std::vector<std::int32_t> spare(keys.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto digit = [shift](std::int32_t key) {
      return (static_cast<std::uint32_t>(key) ^ 0x8000'0000U) >> shift & ((1U << digit_bits) - 1);
    };
    std::array<std::size_t, 1 << digit_bits> places{};
    for (const std::int32_t key : keys) ++places[digit(key)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const std::int32_t key : keys) spare[places[digit(key)]++] = key;
    keys.swap(spare);
  }
  return keys;
}

/// Calls `use` with a region of a node's memory, viewed as keys of `key_bytes` each.
template <class Use>
auto with_sort_keys(hal::Memory memory, hal::Array<std::byte> bytes, std::uint32_t key_bytes, Use use) {
  if (key_bytes == 1) return use(memory[hal::Array<std::int8_t>{bytes.offset, bytes.count}]);
  if (key_bytes == 2) return use(memory[hal::Array<std::int16_t>{bytes.offset, bytes.count / 2}]);
  return use(memory[hal::Array<std::int32_t>{bytes.offset, bytes.count / 4}]);
}

}  // namespace

void store_sort_keys(hal::Memory memory, hal::Array<std::byte> region, std::uint32_t key_bytes,
                     std::span<const std::int32_t> keys) {
  with_sort_keys(memory, region, key_bytes, [keys]<class Word>(std::span<Word> words) {
    const auto end = std::ranges::transform(keys, words.begin(), [](std::int32_t key) {
                       return static_cast<Word>(key);
                     }).out;
    std::fill(end, words.end(), std::numeric_limits<Word>::max());
  });
}

std::string check_sorted(std::span<node::NodeMemory> memories,
                         const std::function<hal::Array<std::byte>(hal::Memory)>& sorted,
                         const scenario::DataTable& input, std::size_t padding, scenario::Result& result) {
  const std::uint32_t key_bytes = input.format.bits / 8U;
  std::vector<std::int32_t> expected = radix_sorted(input.words);
  expected.resize(expected.size() + padding,
                  std::numeric_limits<std::int32_t>::max() >> (32 - input.format.bits));
  std::size_t done = 0;
  for (std::size_t node = 0; node < memories.size(); ++node) {
    const hal::Array<std::byte> region = sorted(memories[node].view());
    if (memories[node].checked(region).size() % key_bytes != 0 || region.offset % key_bytes != 0)
      throw node::CorruptJob(memories[node]);
    const bool right = with_sort_keys(memories[node].view(), region, key_bytes, [&](auto found) {
      return found.size() <= expected.size() - done &&
             std::equal(found.begin(), found.end(), expected.data() + done);
    });
    if (!right) return fmt::format("node {} does not hold the sorted keys from rank {} on", node, done);
    done += region.count / key_bytes;
  }
  if (done != expected.size()) return fmt::format("the nodes hold {} keys of {}", done, expected.size());
  expected.resize(input.words.size());
  result.output = scenario::DataTable{input.format, 1, std::move(expected)};
  return {};
}

}  // namespace lightloom::workloads
