#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/node/cortex_m/exceptions.hpp"
#include "lightloom/models/node/cortex_m/pipeline.hpp"
#include "lightloom/models/node/debugger.hpp"

struct uc_struct;

namespace lightloom::cortex_m {

/// The memory-mapped registers of the NIC, the board and the system control space.
class Devices {
 public:
  /// These return std::nullopt or false if no register at `address` allows the access.
  virtual std::optional<std::uint32_t> read(std::uint32_t address) = 0;
  virtual bool write(std::uint32_t address, std::uint32_t value) = 0;
  /// Writes one or two bytes of a register in the system control space.
  virtual bool write_part(std::uint32_t /*address*/, std::uint32_t /*value*/, unsigned /*bytes*/) {
    return false;
  }

 protected:
  ~Devices() = default;
};

/// A Cortex-M3 core built on Unicorn. It adds what Unicorn lacks: cycle counts, exception entry and return,
/// and several faults. The caller decides which exception to take.
class Cpu final : public node::DebugTarget {
 public:
  enum class Stop : std::uint8_t { paused, sleeps, calls_service, returns, faults, calls_host };
  struct Fault {
    std::uint32_t address;
    std::string cause;
    /// The bits of fault_status that a handler would see. It is 0 if no handler can run.
    std::uint32_t status = 0;
    std::uint32_t data_address = 0;
    Registers registers{};
  };

  static constexpr std::size_t page_bytes = 4096;

  /// Starts in the reset state. `flash` and `memory` must be whole pages, and outlive the Cpu. `flash` is
  /// never written.
  Cpu(std::span<std::byte> flash, std::span<std::byte> memory, Devices& devices,
      hal::FetchTiming timing = {});
  Cpu(const Cpu&) = delete;
  Cpu& operator=(const Cpu&) = delete;

  /// Starts instructions until `budget` cycles have passed. Only the first may access a device, so that the
  /// caller can advance the devices to the time of each access. An IT block cannot be split, so it may break
  /// both rules. With `until_unmasked`, the run also ends after an instruction that can change a mask.
  Stop run(std::uint64_t budget, bool until_unmasked);
  /// The instructions and cycles of the current or latest `run`.
  std::uint64_t executed() const { return executed_; }
  std::uint64_t cycles() const { return pipeline_.cycles() - run_began_; }
  /// The cycles of the current `run` before the instruction that is executing.
  std::uint64_t cycles_before_instruction() const { return before_instruction_.cycles() - run_began_; }

  /// Either of these may set `fault()`.
  void enter_exception(std::uint32_t number);
  void return_from_exception();
  /// Returns 0 if the vector table has no usable entry.
  std::uint32_t handler_of(std::uint32_t exception_number) const;

  bool in_handler() const { return exception_number_ != 0; }
  std::uint32_t exception_number() const { return exception_number_; }
  bool masked() const { return masks_.primask || masks_.faultmask; }
  const PriorityMasks& masks() const { return masks_; }
  CoreSettings& settings() { return settings_; }

  /// The address of the most recently started instruction.
  std::uint32_t address() const { return address_; }
  const std::optional<Fault>& fault() const { return fault_; }
  /// Lets the core run again, once a handler has been chosen for the fault.
  void clear_fault() { fault_.reset(); }
  /// The main stack's high-water mark.
  std::size_t stack_bytes() const;

  Registers registers() const override;
  void set_register(std::size_t index, std::uint32_t value) override;
  bool read_memory(std::uint32_t address, std::span<std::byte> into) const override;
  bool write_memory(std::uint32_t address, std::span<const std::byte> from) override;
  /// Reads up to the first null character, or the end of memory.
  std::string read_string(std::uint32_t address) const;

  /// A run pauses before any of these addresses, except at its first instruction.
  void pause_at(const std::set<std::uint32_t>& addresses) { breakpoints_ = &addresses; }
  /// Starts counting the cycles spent at each halfword of the flash.
  void start_profile() { profile_.resize(1); }
  const std::vector<std::uint64_t>& profile() const { return profile_; }

 private:
  struct Hooks;
  struct Close {
    void operator()(uc_struct* engine) const;
  };
  struct DevicePage {
    Cpu* cpu;
    std::uint32_t base;
  };

  // `before_instruction` runs for every instruction, so what it rarely needs is kept out of line.
  void before_instruction(std::uint32_t address);
  const Instruction& instruction_at(std::uint32_t address);
  [[gnu::noinline]] void decode_at(std::uint32_t address);
  [[gnu::noinline]] void charge_skipped_instructions(std::uint32_t next_address);
  [[gnu::noinline]] void update_profile();
  [[gnu::noinline]] bool is_breakpoint(std::uint32_t address) const;
  [[gnu::noinline]] void issue_special(Instruction instruction);
  [[gnu::noinline]] void trap_unaligned_access(std::uint32_t address);
  bool check_instruction(const Instruction& instruction, std::uint32_t first, std::uint32_t second);
  void before_access(std::uint32_t address, std::uint32_t bytes);
  /// Returns false if there is no RAM at `address`.
  bool store_in_ram(std::uint32_t address, std::size_t bytes, std::int64_t value);
  std::uint32_t access_device(std::uint32_t address, unsigned bytes, std::optional<std::uint32_t> written);
  void transfer(std::uint32_t address, unsigned bytes, bool writes, std::uint32_t& value);
  Stop diagnose_stop(int error);
  [[gnu::noinline]] void stop(Stop reason);
  [[gnu::noinline]] void fail(std::string cause, std::uint32_t status = 0, std::uint32_t data_address = 0);
  void fail_to_fetch(std::uint32_t target);

  void set_control(std::uint32_t value);
  void set_mode(std::uint32_t xpsr_value);
  void read_masks();
  void clear_exclusive_monitor();
  bool is_privileged() const;
  std::span<std::byte> memory_at(std::uint32_t address, bool for_writing) const;
  std::uint32_t get(int name) const;
  void set(int name, std::uint32_t value);
  bool in_it_block() const { return address_ > it_begin_ && address_ < it_end_; }

  template <class T>
  T peek(std::uint32_t address) const {
    T value{};
    read_memory(address, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  std::span<std::byte> flash_;
  std::vector<std::byte> sram_storage_;
  std::span<std::byte> sram_;
  std::span<std::byte> memory_;
  Devices& devices_;
  std::array<DevicePage, 4> device_pages_;
  std::unique_ptr<uc_struct, Close> engine_;
  CoreSettings settings_;
  PriorityMasks masks_;

  std::vector<Instruction> decoded_;  ///< One per halfword, up to the highest address executed.
  Pipeline pipeline_;
  Pipeline before_instruction_;
  std::uint64_t run_began_ = 0;
  std::uint64_t profiled_cycles_ = 0;
  std::vector<std::uint64_t> profile_;
  const std::set<std::uint32_t>* breakpoints_ = nullptr;

  std::uint64_t budget_ = 0;
  std::uint64_t executed_ = 0;
  std::uint32_t address_ = 0;
  std::uint32_t exception_number_ = 0;
  std::uint32_t it_begin_ = 0;
  std::uint32_t it_next_ = 0;
  std::uint32_t it_end_ = 0;
  bool until_unmasked_ = false;
  bool masks_changed_ = false;
  bool monitor_may_be_set_ = false;
  std::optional<Stop> stop_;
  std::optional<Fault> fault_;
  std::exception_ptr device_error_;
};

}  // namespace lightloom::cortex_m
