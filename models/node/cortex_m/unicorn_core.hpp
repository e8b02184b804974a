#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <unicorn/arm.h>

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"

// What the two source files of Cpu share.
namespace lightloom::cortex_m {

/// Unicorn's names for node::DebugTarget::Registers.
inline constexpr std::array unicorn_registers{
    UC_ARM_REG_R0,  UC_ARM_REG_R1, UC_ARM_REG_R2, UC_ARM_REG_R3, UC_ARM_REG_R4,  UC_ARM_REG_R5,
    UC_ARM_REG_R6,  UC_ARM_REG_R7, UC_ARM_REG_R8, UC_ARM_REG_R9, UC_ARM_REG_R10, UC_ARM_REG_R11,
    UC_ARM_REG_R12, UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC, UC_ARM_REG_XPSR};

namespace xpsr_bits {
inline constexpr std::uint32_t exception_number = 0x1ff;
inline constexpr std::uint32_t stack_was_padded = 1U << 9;
inline constexpr std::uint32_t thumb = 1U << 24;
}  // namespace xpsr_bits

inline constexpr std::byte unused_sram{0xa5};

/// Unicorn has no call that clears the exclusive monitor, so the model executes a CLREX at this address.
inline constexpr std::uint32_t clrex_routine = 0x1f00'0000;

}  // namespace lightloom::cortex_m
