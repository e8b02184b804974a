#pragma once

#include <cstdint>

#include "lightloom/models/core/time.hpp"

namespace lightloom::core {

/// The phases of a slot, in order. A frame's last bit arrives as its slot ends.
struct SlotTiming {
  Time work = 0;   ///< Time for the processor to read the previous frame and prepare the next.
  Time guard = 0;  ///< Laser turn-on, receiver settling and clock recovery.
  Time serialisation = 0;
  Time flight = 0;

  Time burst() const { return guard + serialisation; }
  Time length() const { return work + burst() + flight; }
};

struct SlotFormat {
  std::uint32_t payload_bytes = 32;
  std::uint32_t framing_bytes = 8;  ///< Header and CRC-32.

  std::uint32_t bytes() const { return payload_bytes + framing_bytes; }
};

}  // namespace lightloom::core
