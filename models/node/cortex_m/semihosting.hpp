#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lightloom/models/node/cortex_m/cpu.hpp"

namespace lightloom::cortex_m {

/// What a semihosting call asks of the host.
struct HostRequest {
  std::string printed;
  std::optional<std::uint32_t> exit_code;
};

/// Serves the call that `cpu` has stopped for, and sets its result. Firmware can use the console and exit,
/// but can open none of the host's files.
HostRequest serve_semihosting_call(Cpu& cpu);

}  // namespace lightloom::cortex_m
