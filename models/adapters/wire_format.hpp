#pragma once

#include <cstddef>
#include <tlm>
#include <vector>

namespace lightloom::adapters {

/// What a transaction puts on the fabric. docs/adapters.md has the layouts.
std::vector<std::byte> request_bytes(const tlm::tlm_generic_payload& payload);
std::vector<std::byte> response_bytes(const tlm::tlm_generic_payload& payload);

}  // namespace lightloom::adapters
