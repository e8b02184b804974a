#include "lightloom/models/devices/receiver_bank_core.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace lightloom::devices {

ReceiverBankCore::ReceiverBankCore(core::Context& context, const Config& config, const char* name)
    : context_(context),
      name_(name),
      config_(config),
      photoreceiver_(context, config.optics, config.rate_gbps),
      wavelength_(config.wavelength) {
  if (config.optics) config_.decoding = core::from_ns(config.optics->fec_latency_ns);
}

void ReceiverBankCore::listen(std::uint32_t input, const Light& window) {
  const core::Context::Entry entry(context_);
  std::erase_if(windows_, [this](const Window& open) { return open.end < context_.now(); });
  for (const Window& open : windows_) {
    if (open.start >= window.end() || window.start >= open.end) continue;
    if (open.input != input) {
      return context_.report(core::fault::conflict,
                             fmt::format("{}: node {} listens to two couplers, on inputs {} and {}",
                                         describe_start(window), config_.node, open.input, input));
    }
    if (config_.channels > 1 && open.wavelength != window.wavelength) {
      return context_.report(
          core::fault::conflict,
          fmt::format("{}: node {} listens to two wavelengths, {} and {}", describe_start(window),
                      config_.node, open.wavelength, window.wavelength));
    }
  }
  if (config_.channels > 1 && window.wavelength != wavelength_) tune(window);
  windows_.push_back({input, window.start, window.end(), wavelength_, tuned_at_, window.burst});
}

void ReceiverBankCore::tune(const Light& window) {
  if (window.wavelength >= config_.channels) {
    throw std::out_of_range(fmt::format("{} has {} channels, so it cannot tune to channel {}", name_,
                                        config_.channels, window.wavelength));
  }
  core::Time idle = context_.now();
  for (const Window& open : windows_) {
    if (open.end <= window.start) idle = std::max(idle, open.end);
  }
  wavelength_ = window.wavelength;
  tuned_at_ = idle + config_.tuning;
  ++context_.activity.tunings;
}

bool ReceiverBankCore::is_free_for(const Light& window) const {
  return std::ranges::none_of(
      windows_, [&](const Window& open) { return open.start < window.end() && window.start < open.end; });
}

void ReceiverBankCore::cut_short(std::uint32_t burst, core::Time duration) {
  for (Window& open : windows_) {
    if (open.burst == burst) open.end = std::min(open.end, open.start + duration);
  }
}

inline bool ReceiverBankCore::is_listening(std::uint32_t input, const Light& light) const {
  const bool is_tunable = config_.channels > 1;
  if (config_.continuous) {
    return input == selected_input_ && tuned_at_ <= light.start + light.preamble &&
           (!is_tunable || light.wavelength == wavelength_);
  }
  return std::ranges::any_of(windows_, [&](const Window& open) {
    const bool in_tune =
        !is_tunable || (open.wavelength == light.wavelength && open.tuned_at <= light.start + light.preamble);
    return open.input == input && open.start <= light.start && light.end() <= open.end && in_tune;
  });
}

void ReceiverBankCore::shine(std::uint32_t input, const Light& light) {
  if (!enabled_ || !is_listening(input, light)) return;
  Light received = light;
  if (light.signal) monitor(received);
  detect(received);
  if (config_.traces)
    context_.trace({light.slot.value_or(0), light.end(), light.source, config_.node, *received.packet});
  if (config_.decoding == 0) return output_->shine(config_.node, received);
  if (!decoder_) decoder_ = std::make_unique<DelayLine>(context_, *output_);
  decoder_->delay_by(config_.decoding, config_.node, received);
}

void ReceiverBankCore::monitor(Light& light) {
  if (!monitor_) monitor_ = std::make_unique<Monitor>();
  monitor_->latest = photoreceiver_.budget_of(*light.signal);
  const Light previous = std::exchange(monitor_->light, light);
  // A burst that is already corrupted has had its collision reported where it happened.
  if (!previous.overlaps(light) || !light.packet->intact()) return;
  light.packet = context_.packets.corrupted_copy(*light.packet);
  context_.report(core::fault::conflict,
                  fmt::format("{}: bursts from nodes {} and {} overlap on a detector of {}",
                              describe_start(light), previous.source, light.source, name_));
}

inline void ReceiverBankCore::detect(Light& light) {
  const core::Activity& activity = context_.activity;
  const std::uint64_t errors = activity.bit_errors;
  const std::uint64_t corrected = activity.corrected_codewords;
  const std::uint64_t uncorrectable = activity.uncorrectable_codewords;
  light.packet = photoreceiver_.detect(light);
  ++counts_.frames;
  counts_.bits += light.bits;
  if (activity.bit_errors != errors) {
    counts_.bit_errors += activity.bit_errors - errors;
    counts_.corrected_codewords += activity.corrected_codewords - corrected;
    counts_.uncorrectable_codewords += activity.uncorrectable_codewords - uncorrectable;
  }
  if (light.packet->intact()) {
    counts_.intact_bytes += light.packet->size();
  } else {
    ++counts_.frame_errors;
  }
}

}  // namespace lightloom::devices
