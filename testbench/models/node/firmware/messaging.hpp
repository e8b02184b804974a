#pragma once

#include <array>
#include <cstdint>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::testbench {

/// Kernels that use the NIC in one of several ways. The host sets `scenario`, and reads the rest.
struct MessagingJob {
  enum class Scenario : std::uint32_t {
    two_tasks,
    two_streams,
    dead_link,
    noisy_link,
    device_interrupt,
    c_exchange,
    prints,
    misuses
  };

  Scenario scenario;
  std::array<std::uint32_t, 8> values;
  alignas(8) std::array<std::uint32_t, 512> buffer;
};

rt::Routine use_network(rt::Task& task);

}  // namespace lightloom::testbench
