#include "lightloom/models/devices/receiver_bank.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lightloom::devices {

ReceiverBank::ReceiverBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config)
    : sc_module(name),
      in("in", context, *this, config.inputs, config.rate_gbps),
      context_(context),
      config_(config) {}

void ReceiverBank::listen(std::uint32_t input, const Light& window) {
  std::erase_if(windows_, [this](const Window& open) { return open.end < context_.now(); });
  for (const Window& open : windows_) {
    if (open.input == input || open.start >= window.end() || window.start >= open.end) continue;
    context_.report(core::fault::conflict,
                    fmt::format("{}: node {} listens to two couplers, on inputs {} and {}", moment_of(window),
                                config_.node, open.input, input));
    return;
  }
  windows_.push_back({input, window.start, window.end()});
}

void ReceiverBank::shine(std::uint32_t input, const Light& light) {
  const bool listening = std::ranges::any_of(windows_, [&](const Window& open) {
    return open.input == input && open.start <= light.start && light.end() <= open.end;
  });
  if (!listening) return;
  busy_time_ += light.duration;
  context_.activity.detected_bits += light.bits;
  Light heard = light;
  heard.packet = context_.bit_errors.pass(light.packet, light.bits, light.error_rate);
  context_.trace({light.slot.value_or(0), light.end(), light.source, config_.node, *heard.packet});
  out.emit(config_.node, heard);
}

}  // namespace lightloom::devices
