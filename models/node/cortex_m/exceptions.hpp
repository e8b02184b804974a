#pragma once

#include <cstdint>

// The constants of the ARMv7-M exception model.
namespace lightloom::cortex_m {

namespace exception {
inline constexpr std::uint32_t nmi = 2;
inline constexpr std::uint32_t hard_fault = 3;
inline constexpr std::uint32_t memory_management = 4;
inline constexpr std::uint32_t bus_fault = 5;
inline constexpr std::uint32_t usage_fault = 6;
inline constexpr std::uint32_t service_call = 11;
inline constexpr std::uint32_t pend_sv = 14;
inline constexpr std::uint32_t sys_tick = 15;
inline constexpr std::uint32_t first_interrupt = 16;
inline constexpr std::uint32_t count = first_interrupt + 32;
}  // namespace exception

/// Bits of the Configurable Fault Status Register.
namespace fault_status {
inline constexpr std::uint32_t no_execute = 1U << 0;
inline constexpr std::uint32_t instruction_bus_error = 1U << 8;
inline constexpr std::uint32_t data_bus_error = 1U << 9 | 1U << 15;  ///< Precise, with a valid BFAR.
inline constexpr std::uint32_t undefined_instruction = 1U << 16;
inline constexpr std::uint32_t invalid_state = 1U << 17;
inline constexpr std::uint32_t no_coprocessor = 1U << 19;
inline constexpr std::uint32_t unaligned = 1U << 24;
inline constexpr std::uint32_t divide_by_zero = 1U << 25;
}  // namespace fault_status

/// The registers that raise the execution priority.
struct PriorityMasks {
  bool primask = false;
  bool faultmask = false;
  std::uint8_t basepri = 0;
};

/// The settings of the system control block that change how the core executes.
struct CoreSettings {
  std::uint32_t vector_table = 0;
  bool aligns_stack = true;
  bool traps_unaligned = false;
  bool traps_divide_by_zero = false;
  bool anyone_may_trigger = false;  ///< Whether unprivileged code may write STIR.
};

}  // namespace lightloom::cortex_m
