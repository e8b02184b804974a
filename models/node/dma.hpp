#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lightloom::node {

/// A NIC's access to its node's memory. Both functions return false for an address outside that memory.
class Dma {
 public:
  virtual bool read(std::uint64_t address, std::span<std::byte> into) = 0;
  virtual bool write(std::uint64_t address, std::span<const std::byte> from) = 0;

 protected:
  ~Dma() = default;
};

}  // namespace lightloom::node
