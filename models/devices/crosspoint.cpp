#include "lightloom/models/devices/crosspoint.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/core/time_scale.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::devices {

Crosspoint::Crosspoint(const sc_core::sc_module_name& name, core::Context& context, Config config)
    : sc_module(name),
      in("in", context, *this, 2 * config.radix, port_rate_gbps(config.optics, config.rate_gbps)),
      out("out", context),
      context_(context),
      config_(std::move(config)),
      photoreceiver_(context, config_.optics, config_.rate_gbps),
      staged_(config_.setting) {
  if (config_.radix > max_radix || staged_.size() > config_.radix) {
    throw BadInput(fmt::format("{} needs a radix of at most {}, and a setting no longer than that",
                               sc_module::name(), max_radix));
  }
  staged_.resize(config_.radix, crosspoint_register::open);
  std::optional<std::vector<std::uint32_t>> partners = staged_partners();
  if (!partners) {
    throw BadInput(fmt::format("the setting of {} names a right port twice, or one that does not exist",
                               sc_module::name()));
  }
  previous_partners_ = partners_ = std::move(*partners);
  busy_until_.resize(partners_.size());
  if (!config_.error_rate.is_set())
    transmitted_ = transmitted_signal(photoreceiver_.parts(), photoreceiver_.parts().transceiver.laser.min);
  control.register_b_transport(this, &Crosspoint::transport);
  control.register_transport_dbg(this, &Crosspoint::debug_transport);
}

void Crosspoint::shine(std::uint32_t port, const Light& light) {
  const bool before_change = light.end() <= change_start_;
  const bool changing =
      !before_change && light.start < change_end_ && partners_[port] != previous_partners_[port];
  const std::uint32_t partner = before_change ? previous_partners_[port] : partners_[port];
  if (changing || partner == crosspoint_register::open) {
    context_.report(core::fault::link_down,
                    fmt::format("{}: a packet is lost at {}, which is {}", describe_start(light),
                                port_name(port), changing ? "changing" : "not connected"));
    return;
  }
  busy_until_[port] = std::max(busy_until_[port], light.end());
  if (config_.passive) return pass_through(partner, light);
  context_.activity.regenerated_bits += light.bits;

  // Regeneration commits the bit errors of the previous span, and the next span starts with a clean signal.
  Light regenerated = light;
  regenerated.packet =
      context_.bit_errors.pass(light.packet, light.bits, photoreceiver_.error_rate_of(light));
  regenerated.error_rate = config_.error_rate;
  regenerated.signal = transmitted_;
  regenerated.start += config_.latency;
  out.emit(config_.first_address + partner, regenerated);
}

void Crosspoint::pass_through(std::uint32_t output, const Light& light) {
  Light passed = light;
  passed.start += config_.latency;
  passed.attenuate(config_.passive->loss.max);
  if (passed.signal) passed.signal->crosstalk += static_cast<float>(config_.passive->crosstalk.ratio());
  out.emit(config_.first_address + output, passed);
}

std::optional<std::uint32_t> Crosspoint::read_register(std::uint64_t offset, core::Time when) const {
  if (offset == crosspoint_register::radix) return config_.radix;
  if (offset == crosspoint_register::status) return change_start_ <= when && when < change_end_ ? 1 : 0;
  if (offset == crosspoint_register::commit) return 0;
  if (offset == crosspoint_register::changes) return changes_;
  if (const auto left = left_port_at(offset, crosspoint_register::staged)) return staged_[*left];
  if (const auto left = left_port_at(offset, crosspoint_register::active)) {
    const std::uint32_t partner = when < change_start_ ? previous_partners_[*left] : partners_[*left];
    return partner == crosspoint_register::open ? partner : partner - config_.radix;
  }
  return std::nullopt;
}

bool Crosspoint::write_register(std::uint64_t offset, std::uint32_t value, core::Time when) {
  if (offset == crosspoint_register::commit) return value == 0 || (value == 1 && commit(when));
  const std::optional<std::uint32_t> left = left_port_at(offset, crosspoint_register::staged);
  if (!left || (value >= config_.radix && value != crosspoint_register::open)) return false;
  staged_[*left] = value;
  return true;
}

void Crosspoint::transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
  const core::Context::Entry entry(context_);
  transaction.set_response_status(
      access_register(*this, transaction, core::from_sc_time(sc_core::sc_time_stamp() + delay)));
}

unsigned Crosspoint::debug_transport(tlm::tlm_generic_payload& transaction) {
  const bool commits = transaction.is_write() && transaction.get_address() == crosspoint_register::commit;
  if (commits || access_register(*this, transaction, core::from_sc_time(sc_core::sc_time_stamp())) !=
                     tlm::TLM_OK_RESPONSE)
    return 0;
  return transaction.get_data_length();
}

std::optional<std::uint32_t> Crosspoint::left_port_at(std::uint64_t offset, std::uint64_t bank) const {
  if (offset < bank || offset % 4 != 0 || (offset - bank) / 4 >= config_.radix) return std::nullopt;
  return static_cast<std::uint32_t>((offset - bank) / 4);
}

std::optional<std::vector<std::uint32_t>> Crosspoint::staged_partners() const {
  std::vector<std::uint32_t> partners(2 * config_.radix, crosspoint_register::open);
  for (std::uint32_t left = 0; left < config_.radix; ++left) {
    if (staged_[left] == crosspoint_register::open) continue;
    const std::uint32_t right = config_.radix + staged_[left];
    if (staged_[left] >= config_.radix || partners[right] != crosspoint_register::open) return std::nullopt;
    partners[left] = right;
    partners[right] = left;
  }
  return partners;
}

bool Crosspoint::commit(core::Time when) {
  std::optional<std::vector<std::uint32_t>> partners = staged_partners();
  if (!partners || when < change_end_) return false;
  if (*partners == partners_) return true;
  previous_partners_ = std::exchange(partners_, std::move(*partners));
  change_start_ = when;
  change_end_ = when + config_.reconfiguration;
  ++changes_;
  ++context_.activity.switchings;
  for (std::uint32_t port = 0; port < partners_.size(); ++port) {
    if (partners_[port] == previous_partners_[port] || busy_until_[port] <= when) continue;
    context_.report(core::fault::conflict,
                    fmt::format("at {} ns: {} changes while a packet passes through it", core::to_ns(when),
                                port_name(port)));
  }
  return true;
}

std::string Crosspoint::port_name(std::uint32_t port) const {
  return fmt::format("{} port {} of {}", port < config_.radix ? "left" : "right", port % config_.radix,
                     name());
}

}  // namespace lightloom::devices
