#include "lightloom/models/devices/light.hpp"

#include <fmt/core.h>

namespace lightloom::devices {

std::string describe_start(const Light& light) {
  return light.slot ? fmt::format("slot {}", *light.slot) : fmt::format("at {} ns", core::to_ns(light.start));
}

}  // namespace lightloom::devices
