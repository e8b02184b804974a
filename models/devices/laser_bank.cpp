#include "lightloom/models/devices/laser_bank.hpp"

namespace lightloom::devices {

class LaserRegisters final : public ControlPort {
 public:
  LaserRegisters(const sc_core::sc_module_name& name, LaserBankCore& bank)
      : ControlPort(name, bank.context_), bank_(bank) {}

 private:
  std::optional<std::uint32_t> read_register(std::uint64_t offset, core::Time when) const override {
    switch (offset) {
      case laser_register::enable:
        return bank_.enabled_;
      case laser_register::status:
        return when < bank_.tuned_at_;
      case laser_register::power:
        return to_power_register(bank_.power());
      case laser_register::max_power:
        return to_power_register(bank_.config_.max_power);
      case laser_register::channel:
        return bank_.wavelength_;
      default:
        return std::nullopt;
    }
  }

  bool write_register(std::uint64_t offset, std::uint32_t value, core::Time /*when*/) override {
    if (offset == laser_register::enable && value <= 1) {
      bank_.enable(value == 1);
    } else if (offset == laser_register::power && from_power_register(value) <= bank_.config_.max_power) {
      bank_.set_power(from_power_register(value));
    } else if (offset == laser_register::channel && bank_.config_.channels > 1 &&
               value < bank_.config_.channels) {
      bank_.tune(value);
    } else {
      return offset == laser_register::channel && value == bank_.wavelength_;
    }
    return true;
  }

  LaserBankCore& bank_;
};

LaserBank::LaserBank(const sc_core::sc_module_name& name, core::Context& context, const Config& config)
    : sc_module(name),
      LaserBankCore(context, config, sc_module::name()),
      in("in", context, *this, config.lasers, port_rate_gbps(config.optics, config.rate_gbps),
         {.fec = config.optics ? config.optics->transceiver.fec : optics::FecCode()}),
      out("out", context) {
  connect(out);
}

ControlPort::Socket& LaserBank::control() {
  if (!registers_) registers_ = std::make_unique<LaserRegisters>(port_name_for(*this, "control"), *this);
  return registers_->socket;
}

}  // namespace lightloom::devices
