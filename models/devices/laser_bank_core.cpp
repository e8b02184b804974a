#include "lightloom/models/devices/laser_bank_core.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace lightloom::devices {

LaserBankCore::LaserBankCore(core::Context& context, const Config& config, const char* name)
    : context_(context), name_(name), config_(config), wavelength_(config.wavelength) {}

void LaserBankCore::shine(std::uint32_t laser, const Light& light) {
  if (!enabled_) return;
  if (light.start < tuned_at_) {
    context_.report(core::fault::conflict, fmt::format("{}: node {} sends while its laser is still tuning",
                                                       describe_start(light), config_.node));
    return;
  }
  if (!last_.overlaps(light)) {
    busy_time_ += light.duration;
  } else if (last_.start != light.start || last_.packet->id != light.packet->id ||
             last_.packet->payload != light.packet->payload) {
    context_.report(core::fault::conflict, fmt::format("{}: node {} sends two messages at once",
                                                       describe_start(light), config_.node));
    return;
  }
  last_ = light;
  last_.source = config_.node;
  if (config_.channels > 1 || wavelength_ != 0) last_.wavelength = wavelength_;
  if (!light.error_rate.is_set()) set_signal(last_);
  context_.activity.modulated_bits += light.bits;
  context_.activity.laser_on_time += light.duration;
  output_->shine(laser, last_);
}

void LaserBankCore::set_signal(Light& light) {
  if (!signal_) signal_ = transmitted_signal(*parts_or_default(config_.optics), power());
  light.signal = signal_;
  if (power_) {
    context_.activity.laser_power_excess +=
        static_cast<double>(light.duration) * ((*power_ - nominal_power()).ratio() - 1);
  }
}

optics::Dbm LaserBankCore::nominal_power() const {
  return parts_or_default(config_.optics)->transceiver.laser.min;
}

void LaserBankCore::set_power(optics::Dbm power) {
  if (!(power <= config_.max_power)) {
    throw std::out_of_range(fmt::format("{} cannot emit {} dBm, because its max_power is {} dBm", name_,
                                        power.value, config_.max_power.value));
  }
  power_ = power;
  signal_.reset();
}

core::Time LaserBankCore::tune(std::uint32_t wavelength) {
  const core::Context::Entry entry(context_);
  if (wavelength >= config_.channels) {
    throw std::out_of_range(fmt::format("{} has {} channels, so it cannot tune to channel {}", name_,
                                        config_.channels, wavelength));
  }
  if (wavelength != wavelength_) {
    wavelength_ = wavelength;
    tuned_at_ = std::max(context_.now(), last_.end()) + config_.tuning;
    ++context_.activity.tunings;
  }
  return std::max({context_.now(), last_.end(), tuned_at_});
}

void LaserBankCore::cut_short(core::Time duration) {
  if (duration >= last_.duration) return;
  const core::Time saved = last_.duration - duration;
  const auto unsent = static_cast<std::uint32_t>(last_.bits * saved / last_.duration);
  context_.activity.laser_on_time -= saved;
  context_.activity.modulated_bits -= unsent;
  busy_time_ -= saved;
  last_.bits -= unsent;
  last_.duration = duration;
}

core::Time LaserBankCore::busy_time_so_far() const {
  return busy_time_ - (last_.end() - std::clamp(context_.now(), last_.start, last_.end()));
}

}  // namespace lightloom::devices
