#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lightloom/models/core/fifo.hpp"

namespace lightloom::devices {

/// The data that a host has staged in its array, indexed by host address. It is stored in the chunks in which
/// it crosses the host link.
class StagingStore {
 public:
  explicit StagingStore(std::uint32_t chunk_bytes) : chunk_bytes_(chunk_bytes) {}

  std::uint64_t bytes() const { return bytes_; }

  /// Removes every chunk that overlaps the range.
  void erase(std::uint64_t address, std::uint64_t bytes);
  void clear();
  /// The range must not overlap stored data.
  void add(std::uint64_t address, std::span<const std::byte> data);

  /// Marks the oldest unsent chunk as sent and returns its size, or std::nullopt if there is none.
  std::optional<std::uint32_t> send_next();
  /// Returns false unless the whole range is stored. Otherwise marks its unsent chunks as sent, and appends
  /// their sizes to `late_chunks`.
  bool read(std::uint64_t address, std::span<std::byte> into, std::vector<std::uint32_t>& late_chunks);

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
  core::Fifo<std::uint64_t> unsent_;  ///< May list chunks that have since been read or erased.
  std::uint64_t bytes_ = 0;
};

}  // namespace lightloom::devices
