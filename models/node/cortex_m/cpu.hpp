#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct uc_struct;

namespace lightloom::cortex_m {

/// The memory-mapped registers of the NIC, the board and the system control space.
class Devices {
 public:
  /// These return std::nullopt or false if no register at `address` allows the access.
  virtual std::optional<std::uint32_t> read(std::uint32_t address) = 0;
  virtual bool write(std::uint32_t address, std::uint32_t value) = 0;

 protected:
  ~Devices() = default;
};

/// An untimed Cortex-M3 built on Unicorn, which adds the exception entry and return that Unicorn lacks. All
/// exceptions have the same priority, so handlers do not nest.
class Cpu {
 public:
  enum class Stop : std::uint8_t { paused, sleeps, calls_service, returns, faults };
  struct Fault {
    std::uint32_t address;
    std::string cause;
  };

  static constexpr std::size_t page_bytes = 4096;

  /// Starts in the reset state. `flash` and `memory` must be whole pages, and outlive the Cpu. `flash` is
  /// never written.
  Cpu(std::span<std::byte> flash, std::span<std::byte> memory, Devices& devices);
  Cpu(const Cpu&) = delete;
  Cpu& operator=(const Cpu&) = delete;

  /// Executes up to `budget` instructions. Only the first may access a device, so that the caller can advance
  /// the devices to the time of each access. An IT block cannot be split, so it may break both rules.
  Stop run(std::uint64_t budget, bool until_unmasked);
  /// The instructions executed by the current or latest `run`.
  std::uint64_t executed() const { return executed_; }

  /// Either of these may set `fault()`.
  void enter_exception(std::uint32_t number);
  void return_from_exception();

  bool in_handler() const { return in_handler_; }
  bool masked() const;
  /// The address of the most recently started instruction.
  std::uint32_t address() const { return address_; }
  const std::optional<Fault>& fault() const { return fault_; }
  /// The stack's high-water mark.
  std::size_t stack_bytes() const;

 private:
  struct Hooks;
  struct Close {
    void operator()(uc_struct* engine) const;
  };
  struct DevicePage {
    Cpu* cpu;
    std::uint32_t base;
  };

  void before_instruction(std::uint32_t address);
  std::uint32_t access_device(std::uint32_t address, unsigned bytes, std::optional<std::uint32_t> written);
  void stop(Stop reason);
  void fail(std::string cause);
  Stop diagnose_stop(int error);
  std::uint32_t get(int name) const;
  void set(int name, std::uint32_t value);
  bool in_it_block() const { return address_ > it_begin_ && address_ < it_end_; }

  template <class T>
  T from_flash(std::uint32_t address) const;

  std::span<std::byte> flash_;
  std::vector<std::byte> sram_;
  Devices& devices_;
  std::array<DevicePage, 3> device_pages_;
  std::unique_ptr<uc_struct, Close> engine_;

  std::uint64_t budget_ = 0;
  std::uint64_t executed_ = 0;
  std::uint32_t address_ = 0;
  std::uint32_t it_begin_ = 0;
  std::uint32_t it_end_ = 0;
  bool until_unmasked_ = false;
  bool in_handler_ = false;
  std::optional<Stop> stop_;
  std::optional<Fault> fault_;
  std::exception_ptr device_error_;
};

}  // namespace lightloom::cortex_m
