#pragma once

#include <cstddef>
#include <tlm>
#include <vector>

namespace lightloom::adapters {

/// Serialise a transaction for the fabric. docs/datasheets/interconnect.md gives the layouts.
std::vector<std::byte> request_bytes(const tlm::tlm_generic_payload& payload);
std::vector<std::byte> response_bytes(const tlm::tlm_generic_payload& payload);

}  // namespace lightloom::adapters
