#include "lightloom/models/node/node_memory.hpp"

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::node {

bool NodeMemory::read(std::uint64_t address, std::span<std::byte> into) {
  if (address + into.size() > bytes_.size()) return false;
  std::copy_n(bytes_.data() + address, into.size(), into.data());
  return true;
}

bool NodeMemory::write(std::uint64_t address, std::span<const std::byte> from) {
  if (address + from.size() > bytes_.size()) return false;
  std::copy_n(from.data(), from.size(), bytes_.data() + address);
  return true;
}

std::uint32_t NodeMemory::grow(std::size_t bytes) {
  constexpr std::size_t alignment = 16;
  constexpr std::size_t max_bytes = std::size_t{1} << 30;
  const std::size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
  if (bytes > max_bytes - offset) throw BadInput("a node needs more than its limit of 1 GiB of memory");
  bytes_.resize(offset + bytes);
  return static_cast<std::uint32_t>(offset);
}

}  // namespace lightloom::node
