#pragma once

#include <cstdint>

#include "lightloom/kernels/hal/costs.hpp"
#include "lightloom/kernels/hal/registers.hpp"

namespace lightloom::hal {

/// False on a real processor, where work takes real time and charges compile to nothing.
#ifdef __ARM_ARCH_7M__
inline constexpr bool charges_cycles = false;
#else
inline constexpr bool charges_cycles = true;
#endif

inline constexpr Cycles never = ~Cycles{0};
/// `delay` cycles after `time`, or `never` if the sum overflows.
constexpr Cycles after(Cycles time, Cycles delay) { return time + delay < time ? never : time + delay; }

/// A processor's interrupt lines. Those from `first_user_line` on are free for the user's own devices.
inline constexpr std::uint32_t nic_line = 0;
inline constexpr std::uint32_t alarm_line = 1;
inline constexpr std::uint32_t first_user_line = 2;
inline constexpr std::uint32_t line_count = 8;

/// The port layer: everything that the kernels need from a processor.
class Port {
 public:
  virtual std::uint32_t read(Register source) = 0;
  virtual void write(Register target, std::uint32_t value) = 0;

  /// A port sets this if the alarm interrupts only for the latest request, and never early.
  static constexpr bool alarm_is_exact = false;
  /// The executive's code for timers and for the user's lines calls these, so that a firmware port can leave
  /// its handlers out of an image that uses neither.
  static void link_alarm_handler() {}
  static void link_user_handler() {}

  virtual Cycles now() = 0;
  /// Requests one interrupt at or after `when`, replacing any earlier request. `never` cancels the request.
  virtual void set_alarm(Cycles when) = 0;

  /// The executive runs with interrupts masked, and unmasks them around task code.
  virtual void mask_interrupts() = 0;
  virtual void unmask_interrupts() = 0;

  // A port may leave out the rest.

  /// These two act on the user's interrupt lines. `trigger_line` raises one from software.
  virtual void enable_line(std::uint32_t /*line*/, bool /*enabled*/) {}
  virtual void trigger_line(std::uint32_t /*line*/) {}

  /// The executive reports these events. `name` is the task's, or null when the processor goes idle.
  virtual void task_switched(const char* /*name*/) {}
  virtual void deadline_missed(const char* /*name*/, Cycles /*deadline*/) {}
  virtual void out_of_frames(const char* /*name*/) {}
  virtual void request_blocked() {}
  virtual void request_retried() {}

 protected:
  ~Port() = default;
};

}  // namespace lightloom::hal
