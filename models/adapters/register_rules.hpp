#pragma once

#include <cstdint>
#include <tlm>

namespace lightloom::adapters {

/// Returns the response status for an access to a NIC register. `features` is the NIC's features register.
tlm::tlm_response_status check_register_access(const tlm::tlm_generic_payload& payload,
                                               std::uint32_t features);

/// True if the register exists and can be read without side effects.
bool can_peek(std::uint64_t offset, std::uint32_t features);

}  // namespace lightloom::adapters
