#include "lightloom/models/node/cortex_m/instruction.hpp"

#include <bit>

namespace lightloom::cortex_m {
namespace {

using Kind = Instruction::Kind;

constexpr std::uint8_t stack_pointer = 13;
constexpr std::uint8_t program_counter = 15;

/// An instruction's bits. A 32-bit instruction has its first halfword in the high half.
struct Encoding {
  std::uint32_t bits;

  bool is(std::uint32_t mask, std::uint32_t value) const { return (bits & mask) == value; }
  bool bit(unsigned position) const { return (bits >> position & 1U) != 0; }
  std::uint8_t field(unsigned low, unsigned width) const {
    return static_cast<std::uint8_t>(bits >> low & ((1U << width) - 1));
  }
};

Instruction single_access(bool loads, std::uint8_t data, std::uint8_t base,
                          std::uint8_t index = Instruction::no_register) {
  if (!loads) return {.kind = Kind::store, .first = base, .second = index};
  return {.kind = Kind::load, .first = base, .second = index, .destination = data};
}

Instruction multiple_access(std::uint8_t base, std::uint32_t register_list, bool loads_pc) {
  return {.kind = Kind::transfer_multiple,
          .loads_pc = loads_pc,
          .first = base,
          .count = static_cast<std::uint8_t>(std::popcount(register_list))};
}

Instruction decode_16_bits(Encoding code) {
  const std::uint8_t low = code.field(0, 3);
  const std::uint8_t middle = code.field(3, 3);
  const std::uint8_t high = code.field(8, 3);
  if (code.is(0xff00, 0x4700) || code.is(0xf800, 0xe000)) return {Kind::branch};  // BX, BLX, B
  if (code.is(0xfd87, 0x4487)) return {Kind::branch};                             // ADD PC, MOV PC
  if (code.is(0xf800, 0x4800)) return single_access(true, high, program_counter);
  if (code.is(0xf000, 0x5000)) return single_access(code.field(9, 3) >= 3, low, middle, code.field(6, 3));
  if (code.is(0xe000, 0x6000) || code.is(0xf000, 0x8000)) return single_access(code.bit(11), low, middle);
  if (code.is(0xf000, 0x9000)) return single_access(code.bit(11), high, stack_pointer);
  if (code.is(0xf600, 0xb400))
    return multiple_access(stack_pointer, code.bits & 0x1ff, code.bit(11) && code.bit(8));
  if (code.is(0xf000, 0xc000)) return multiple_access(high, code.bits & 0xff, false);
  if (code.is(0xffe0, 0xb660)) return {Kind::change_state};
  if (code.is(0xfff7, 0xb650)) return {Kind::undefined};  // SETEND
  if (code.is(0xffff, 0xbf10) || code.is(0xffff, 0xbf20)) return {Kind::hint};
  if (code.is(0xff00, 0xbf00) && code.field(0, 4) != 0) return {Kind::if_then};
  return {Kind::data_processing};
}

Instruction decode_dual_or_exclusive(Encoding code) {
  const std::uint8_t base = code.field(16, 4);
  if (code.bit(24) || code.bit(21)) return multiple_access(base, 0b11, false);  // LDRD, STRD
  if (code.is(0x0090'00e0, 0x0090'0000))                                        // TBB, TBH
    return {.kind = Kind::load, .loads_pc = true, .first = base, .second = code.field(0, 4)};
  Instruction access = single_access(code.bit(20), code.field(12, 4), base);
  access.kind = code.bit(20) ? Kind::load_exclusive : Kind::store_exclusive;
  access.count = code.bit(23) ? (code.bit(4) ? 2 : 1) : 4;
  return access;
}

Instruction decode_single_access(Encoding code) {
  const std::uint8_t base = code.field(16, 4);
  const std::uint8_t data = code.field(12, 4);
  const bool to_pc = code.bit(20) && data == program_counter;
  if (to_pc && code.field(21, 2) != 2) return {Kind::data_processing};  // PLD, PLI
  const bool has_index = base != program_counter && code.is(0x0080'0fc0, 0);
  Instruction access =
      single_access(code.bit(20), data, base, has_index ? code.field(0, 4) : Instruction::no_register);
  access.loads_pc = to_pc;
  return access;
}

/// Everything else in these groups belongs to the DSP extension of the Cortex-M4.
Instruction decode_register_operation(Encoding code) {
  const auto with_operands = [code](Kind kind) {
    return Instruction{
        .kind = kind, .is_signed = !code.bit(21), .first = code.field(16, 4), .second = code.field(0, 4)};
  };
  if (code.is(0xff80'f0f0, 0xfa00'f000)) return {Kind::data_processing};  // Shifts
  if (code.is(0xffaf'f080, 0xfa0f'f080)) return {Kind::data_processing};  // SXTH, UXTH, SXTB, UXTB
  if (code.is(0xfff0'f0c0, 0xfa90'f080)) return {Kind::data_processing};  // REV, REV16, RBIT, REVSH
  if (code.is(0xfff0'f0f0, 0xfab0'f080)) return {Kind::data_processing};  // CLZ
  if (code.is(0xfff0'f0f0, 0xfb00'f000)) return {Kind::data_processing};  // MUL
  if (code.is(0xfff0'00e0, 0xfb00'0000)) return {Kind::multiply_accumulate};
  if (code.is(0xffd0'00f0, 0xfb80'0000)) return with_operands(Kind::long_multiply);
  if (code.is(0xffd0'00f0, 0xfbc0'0000)) return with_operands(Kind::long_multiply_accumulate);
  if (code.is(0xffd0'00f0, 0xfb90'00f0)) return with_operands(Kind::divide);
  return {Kind::undefined};
}

Instruction decode_32_bits(Encoding code) {
  if (code.is(0xfe40'0000, 0xe800'0000))
    return multiple_access(code.field(16, 4), code.bits & 0xffff, code.bit(20) && code.bit(15));
  if (code.is(0xfe40'0000, 0xe840'0000)) return decode_dual_or_exclusive(code);
  if (code.is(0xfe00'0000, 0xf800'0000)) return decode_single_access(code);
  if (code.is(0xfe00'0000, 0xfa00'0000)) return decode_register_operation(code);
  if (code.is(0xf800'9000, 0xf000'9000)) return {Kind::branch};  // B, BL
  if (code.is(0xffff'fff0, 0xf3bf'8f60)) return {Kind::branch};  // ISB, which refills the pipeline
  if (code.is(0xffe0'd000, 0xf380'8000)) return {Kind::change_state};
  if (code.is(0xffff'ffff, 0xf3af'8001) || code.is(0xffff'ffff, 0xf3af'8002)) return {Kind::hint};
  return {Kind::data_processing};
}

}  // namespace

Instruction decode(std::uint16_t first, std::uint16_t second) {
  const std::uint8_t bytes = instruction_bytes(first);
  Instruction instruction =
      bytes == 2 ? decode_16_bits({first}) : decode_32_bits({std::uint32_t{first} << 16 | second});
  instruction.bytes = bytes;
  return instruction;
}

}  // namespace lightloom::cortex_m
