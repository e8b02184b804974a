#pragma once

#include <cstdint>

#include "lightloom/kernels/hal/costs.hpp"
#include "lightloom/models/node/cortex_m/instruction.hpp"

namespace lightloom::cortex_m {

/// Counts cycles by the instruction table of the Cortex-M3 Technical Reference Manual (Arm DDI 0337). See
/// docs/datasheets/cortex-m3.md.
class Pipeline {
 public:
  explicit Pipeline(hal::FetchTiming timing) : timing_(timing) {}

  std::uint64_t cycles() const { return cycles_; }

  /// Charges an instruction, apart from any refill. The operands are those that `instruction` names.
  void issue(std::uint32_t address, const Instruction& instruction, std::uint32_t first_operand,
             std::uint32_t second_operand);
  /// Charges an instruction of an IT block whose condition has failed.
  void skip(std::uint32_t address, std::uint32_t bytes);
  /// Charges the wait states of a data access, and the extra bus cycles of an unaligned one.
  void access(std::uint32_t address, std::uint32_t bytes, bool in_flash);
  /// Completes the latest instruction, which costs a refill if it branched. A second call does nothing.
  void continue_at(std::uint32_t address);
  /// Empties the pipeline without charge, because the cost of an exception includes its refill.
  void flush() { issued_ = after_access_ = false; }

 private:
  void fetch(std::uint32_t address, std::uint32_t bytes);
  std::uint32_t single_access_cycles(const Instruction& instruction) const;

  hal::FetchTiming timing_;
  std::uint64_t cycles_ = 0;
  std::uint64_t next_line_ready_ = 0;
  std::uint32_t line_ = 0;
  std::uint32_t next_address_ = 0;
  std::uint8_t loaded_register_ = Instruction::no_register;
  bool issued_ = false;
  bool branches_ = false;
  bool after_access_ = false;
};

}  // namespace lightloom::cortex_m
