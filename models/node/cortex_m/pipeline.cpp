#include "lightloom/models/node/cortex_m/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lightloom::cortex_m {
namespace {

constexpr std::uint32_t flash_line_bytes = 16;

std::uint32_t magnitude_bits(std::uint32_t operand, bool is_signed) {
  const bool negative = is_signed && static_cast<std::int32_t>(operand) < 0;
  return static_cast<std::uint32_t>(std::bit_width(negative ? 0U - operand : operand));
}

// The manual gives only the ranges of these instructions, and says that small operands end them early. The
// rules within the ranges are assumed.

std::uint32_t long_operands(std::uint32_t first, std::uint32_t second, bool is_signed) {
  return (magnitude_bits(first, is_signed) > 16 ? 1U : 0U) +
         (magnitude_bits(second, is_signed) > 16 ? 1U : 0U);
}

std::uint32_t divide_cycles(std::uint32_t dividend, std::uint32_t divisor, bool is_signed) {
  const std::uint32_t dividend_bits = magnitude_bits(dividend, is_signed);
  const std::uint32_t divisor_bits = magnitude_bits(divisor, is_signed);
  if (divisor == 0 || dividend_bits < divisor_bits) return 2;
  const std::uint32_t quotient_bits = dividend_bits - divisor_bits + 1;
  return 4 + (quotient_bits + 3) / 4;
}

}  // namespace

void Pipeline::issue(std::uint32_t address, const Instruction& instruction, std::uint32_t first_operand,
                     std::uint32_t second_operand) {
  using enum Instruction::Kind;
  fetch(address, instruction.bytes);
  bool is_single_access = false;
  switch (instruction.kind) {
    case load:
    case store:
    case load_exclusive:
    case store_exclusive:
      is_single_access = true;
      cycles_ += single_access_cycles(instruction);
      break;
    case transfer_multiple:
      cycles_ += 1U + instruction.count;
      break;
    case multiply_accumulate:
      cycles_ += 2;
      break;
    case long_multiply:
      cycles_ += 3 + long_operands(first_operand, second_operand, instruction.is_signed);
      break;
    case long_multiply_accumulate:
      cycles_ += 4 + 3 * long_operands(first_operand, second_operand, instruction.is_signed) / 2;
      break;
    case divide:
      cycles_ += divide_cycles(first_operand, second_operand, instruction.is_signed);
      break;
    default:
      ++cycles_;
  }
  after_access_ = is_single_access;
  loaded_register_ = instruction.destination;
  branches_ = instruction.kind == branch || instruction.loads_pc;
  issued_ = true;
}

void Pipeline::skip(std::uint32_t address, std::uint32_t bytes) {
  fetch(address, bytes);
  ++cycles_;
  after_access_ = branches_ = false;
  issued_ = true;
}

// Neighbouring accesses overlap their address and data phases, unless the address comes from the first.
std::uint32_t Pipeline::single_access_cycles(const Instruction& instruction) const {
  const bool needs_loaded_register =
      loaded_register_ != Instruction::no_register &&
      (instruction.first == loaded_register_ || instruction.second == loaded_register_);
  return after_access_ && !needs_loaded_register && !instruction.loads_pc ? 1 : 2;
}

void Pipeline::access(std::uint32_t address, std::uint32_t bytes, bool in_flash) {
  if (in_flash) cycles_ += timing_.flash_wait_states;
  // A word at an odd address takes three transfers, and any other unaligned access takes two.
  if ((address & (bytes - 1)) != 0) cycles_ += bytes == 4 && address % 2 != 0 ? 2 : 1;
}

void Pipeline::continue_at(std::uint32_t address) {
  if (!std::exchange(issued_, false) || (!branches_ && address == next_address_)) return;
  cycles_ += timing_.refill_cycles + timing_.flash_wait_states;
  after_access_ = false;
  line_ = address / flash_line_bytes;
  next_line_ready_ = cycles_ + 1 + timing_.flash_wait_states;
}

// The flash prefetches the next line while the core executes the current one.
void Pipeline::fetch(std::uint32_t address, std::uint32_t bytes) {
  next_address_ = address + bytes;
  const std::uint32_t line = (next_address_ - 1) / flash_line_bytes;
  if (timing_.flash_wait_states == 0 || std::exchange(line_, line) == line) return;
  cycles_ = std::max(cycles_, next_line_ready_);
  next_line_ready_ = cycles_ + 1 + timing_.flash_wait_states;
}

}  // namespace lightloom::cortex_m
