#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lightloom/models/core/fifo.hpp"

namespace lightloom::devices {

/// The data that a host has staged in its array, by host address, in the chunks in which it crosses the link.
class StagingStore {
 public:
  explicit StagingStore(std::uint32_t chunk_bytes) : chunk_bytes_(chunk_bytes) {}

  std::uint64_t bytes() const { return bytes_; }

  /// Forgets every chunk that overlaps the range.
  void erase(std::uint64_t address, std::uint64_t bytes);
  void clear();
  /// The range holds nothing yet.
  void add(std::uint64_t address, std::span<const std::byte> data);

  /// Marks the oldest chunk that has not crossed as crossing, and gives its size.
  std::optional<std::uint32_t> send_next();
  /// False unless the whole range is here. Marks its chunks as crossing, and lists the sizes of those that
  /// were not.
  bool read(std::uint64_t address, std::span<std::byte> into, std::vector<std::uint32_t>& hurried);

 private:
  struct Chunk {
    std::vector<std::byte> data;
    bool sent = false;
  };
  using Chunks = std::map<std::uint64_t, Chunk>;

  /// The first chunk that ends after `address`.
  Chunks::iterator from(std::uint64_t address);

  std::uint32_t chunk_bytes_;
  Chunks chunks_;
  core::Fifo<std::uint64_t> unsent_;  ///< Some have since been hurried or erased.
  std::uint64_t bytes_ = 0;
};

}  // namespace lightloom::devices
