#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lightloom::workloads {

/// Generates bytes from the message number and their offset, so that a receiver can check them without a copy
/// of what was sent.
void fill_payload(std::uint64_t message, std::uint32_t offset, std::span<std::byte> into);
bool payload_matches(std::uint64_t message, std::uint32_t offset, std::span<const std::byte> bytes);

}  // namespace lightloom::workloads
