#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "lightloom/kernels/hal/memory.hpp"
#include "lightloom/models/node/dma.hpp"

namespace lightloom::node {

class NodeMemory;

/// A job no longer describes arrays of its node's memory, because the node's program has overwritten it.
struct CorruptJob : std::runtime_error {
  explicit CorruptJob(const NodeMemory& holder)
      : runtime_error("a node has overwritten its job"), memory(&holder) {}
  const NodeMemory* memory;
};

/// A node's RAM. The host lays out a job and its arrays in it before the run, and reads the results after.
class NodeMemory final : public Dma {
 public:
  /// Returns a memory with space for the job at offset 0.
  template <class Job>
  static NodeMemory for_job() {
    NodeMemory memory;
    memory.reserve<Job>(1);
    return memory;
  }

  /// Adds a zeroed array. This may reallocate the memory, which invalidates earlier views.
  template <class T>
  hal::Array<T> reserve(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {grow(count * sizeof(T)), static_cast<std::uint32_t>(count)};
  }

  template <class Values>
  auto place(const Values& values) {
    const auto array =
        reserve<std::iter_value_t<decltype(std::ranges::begin(values))>>(std::ranges::size(values));
    std::ranges::copy(values, view()[array].begin());
    return array;
  }

  template <class Job>
  void set_job(const Job& job) {
    view().job<Job>() = job;
  }

  /// Returns an array that the job describes after a run. Throws CorruptJob if the array is outside the
  /// memory, or has fewer than `min_count` elements.
  template <class T>
  std::span<T> checked(hal::Array<T> array, std::size_t min_count = 0) {
    const std::uint64_t end = array.offset + std::uint64_t{array.count} * sizeof(T);
    if (array.count < min_count || array.offset % alignof(T) != 0 || end > bytes_.size())
      throw CorruptJob(*this);
    return view()[array];
  }

  hal::Memory view() { return hal::Memory(bytes_.data()); }
  std::span<std::byte> bytes() { return bytes_; }
  void shrink_to_fit() { bytes_.shrink_to_fit(); }

  bool read(std::uint64_t address, std::span<std::byte> into) override;
  bool write(std::uint64_t address, std::span<const std::byte> from) override;

 private:
  /// Throws BadInput if the memory would exceed the 1 GiB that a node can address.
  std::uint32_t grow(std::size_t bytes);

  std::vector<std::byte> bytes_;
};

}  // namespace lightloom::node
