#include "lightloom/models/devices/receiver_bank.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::devices {
namespace {

optics::Dbm default_los_threshold(const optics::Transceiver& ends) {
  return sensitivity(ends.fec.threshold_ber(ends.target_ber), ends.detector).value() - optics::Decibels{3};
}

}  // namespace

class ReceiverRegisters final : public ControlPort {
 public:
  ReceiverRegisters(const sc_core::sc_module_name& name, ReceiverBankCore& bank)
      : ControlPort(name, bank.context_),
        bank_(bank),
        ends_(bank.photoreceiver_.parts().transceiver),
        los_threshold_(bank.config_.los_threshold.value_or(default_los_threshold(ends_))) {}

 private:
  optics::Dbm monitored_power(core::Time when) const {
    const ReceiverBankCore::Monitor* monitor = bank_.monitor_.get();
    const bool is_lit =
        monitor != nullptr && when - std::min(when, monitor->light.end()) <= bank_.config_.los_timeout;
    return is_lit ? monitor->latest.detector : optics::Dbm{-HUGE_VAL};
  }

  std::uint32_t status(core::Time when) const {
    const optics::Dbm power = monitored_power(when);
    return (power < los_threshold_ ? receiver_status::loss_of_signal : 0) |
           (ends_.detector.overload && power > *ends_.detector.overload ? receiver_status::overload : 0) |
           (when < bank_.tuned_at_ ? receiver_status::tuning : 0);
  }

  std::optional<std::uint64_t> value_at(std::uint64_t offset, core::Time when) const {
    const ReceiverBankCore::Counts& counts = bank_.counts_;
    switch (offset) {
      case receiver_register::enable:
        return bank_.enabled_;
      case receiver_register::status:
        return status(when);
      case receiver_register::power:
        return to_power_register(monitored_power(when));
      case receiver_register::los_threshold:
        return to_power_register(los_threshold_);
      case receiver_register::channel:
        return bank_.wavelength_;
      case receiver_register::input:
        return bank_.selected_input_;
      case receiver_register::clear:
        return 0;
      case receiver_register::frames:
        return counts.frames;
      case receiver_register::frame_errors:
        return counts.frame_errors;
      case receiver_register::bit_errors:
        return counts.bit_errors;
      case receiver_register::corrected_codewords:
        return counts.corrected_codewords;
      case receiver_register::uncorrectable_codewords:
        return counts.uncorrectable_codewords;
      case receiver_register::bits:
        return counts.bits;
      case receiver_register::bits_high:
        return counts.bits >> 32;
      default:
        return std::nullopt;
    }
  }

  std::optional<std::uint32_t> read_register(std::uint64_t offset, core::Time when) const override {
    const std::optional<std::uint64_t> value = value_at(offset, when);
    return value ? std::optional(static_cast<std::uint32_t>(*value)) : std::nullopt;
  }

  bool write_register(std::uint64_t offset, std::uint32_t value, core::Time when) override {
    switch (offset) {
      case receiver_register::los_threshold:
        los_threshold_ = from_power_register(value);
        return true;
      case receiver_register::clear:
        if (value == 1) bank_.counts_ = {};
        return value <= 1;
      case receiver_register::enable:
      case receiver_register::input:
      case receiver_register::channel:
        return value == value_at(offset, when) || change_selection(offset, value, when);
      default:
        return false;
    }
  }

  /// In continuous mode, the burst that is arriving during a change is lost.
  bool change_selection(std::uint64_t offset, std::uint32_t value, core::Time when) {
    const ReceiverBankCore::Config& config = bank_.config_;
    if (offset == receiver_register::enable && value <= 1) {
      bank_.enabled_ = value == 1;
    } else if (offset == receiver_register::input && config.continuous && value < config.inputs) {
      bank_.selected_input_ = value;
    } else if (offset == receiver_register::channel && config.channels > 1 && value < config.channels) {
      bank_.tune({.start = when, .wavelength = value});
    } else {
      return false;
    }
    if (config.continuous) bank_.tuned_at_ = std::max(bank_.tuned_at_, when);
    return true;
  }

  ReceiverBankCore& bank_;
  const optics::Transceiver& ends_;
  optics::Dbm los_threshold_;
};

ReceiverBank::ReceiverBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config)
    : sc_module(name),
      ReceiverBankCore(context, config, sc_module::name()),
      in("in", context, *this, config.inputs, port_rate_gbps(config.optics, config.rate_gbps),
         {.waits_for_end = true}),
      out("out", context) {
  connect(out);
}

ControlPort::Socket& ReceiverBank::control() {
  if (!registers_) registers_ = std::make_unique<ReceiverRegisters>(port_name_for(*this, "control"), *this);
  return registers_->socket;
}

}  // namespace lightloom::devices
