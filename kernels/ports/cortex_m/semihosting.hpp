#pragma once

#include <cstdint>

namespace lightloom::cortex_m {

/// The semihosting operations that a node serves. Firmware makes a call with `bkpt 0xab`.
enum class HostCall : std::uint32_t {
  open = 0x01,
  close = 0x02,
  write_character = 0x03,
  write_string = 0x04,
  write = 0x05,
  read = 0x06,
  is_terminal = 0x09,
  file_length = 0x0c,
  exit = 0x18,
  exit_with_code = 0x20,
};

/// ADP_Stopped_ApplicationExit, the reason that the two exit calls give for a normal end.
inline constexpr std::uint32_t application_exit = 0x2'0026;

#ifdef __ARM_ARCH_7M__
inline std::uint32_t call_host(HostCall operation, const void* parameter) {
  register auto result asm("r0") = static_cast<std::uint32_t>(operation);
  register const void* argument asm("r1") = parameter;
  asm volatile("bkpt 0xab" : "+r"(result) : "r"(argument) : "memory");
  return result;
}
#endif

}  // namespace lightloom::cortex_m
