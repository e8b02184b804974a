#pragma once

#include <cstdint>
#include <tlm>

namespace lightloom::adapters {

/// The status that an access to a network interface earns. `features` is the register of that name.
tlm::tlm_response_status check_register_access(const tlm::tlm_generic_payload& payload,
                                               std::uint32_t features);

/// Whether the register is there, and reading it changes nothing.
bool can_peek(std::uint64_t offset, std::uint32_t features);

}  // namespace lightloom::adapters
