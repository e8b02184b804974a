#pragma once

#include <cstdint>

namespace lightloom::cortex_m {

/// What the timing and fault models need to know about one Thumb instruction.
struct Instruction {
  enum class Kind : std::uint8_t {
    unknown,  ///< Not decoded yet.
    undefined,
    data_processing,  ///< Also a conditional branch, which costs a refill only if it is taken.
    branch,
    if_then,
    multiply_accumulate,
    long_multiply,
    long_multiply_accumulate,
    divide,
    load,
    store,
    load_exclusive,
    store_exclusive,
    transfer_multiple,  ///< LDM, STM, PUSH, POP, LDRD and STRD.
    change_state,       ///< CPS and MSR, which may unmask an exception.
    hint,               ///< YIELD and WFE, which do nothing here.
  };
  static constexpr std::uint8_t no_register = 16;

  Kind kind = Kind::unknown;
  std::uint8_t bytes = 2;
  bool loads_pc = false;
  bool is_signed = false;
  /// The base and index registers of an access, or the operands of a long multiplication or a division.
  std::uint8_t first = no_register;
  std::uint8_t second = no_register;
  std::uint8_t destination = no_register;  ///< Set only for a single load.
  /// The number of registers that a multiple transfer moves, or the access size of an exclusive one.
  std::uint8_t count = 0;
};

constexpr std::uint8_t instruction_bytes(std::uint16_t first) { return first >= 0xe800 ? 4 : 2; }

/// Classifies an instruction by the tables in chapter A5 of the ARMv7-M Architecture Reference Manual.
/// `second` is the halfword after `first`. The emulator rejects any undefined encoding that this accepts.
Instruction decode(std::uint16_t first, std::uint16_t second);

}  // namespace lightloom::cortex_m
