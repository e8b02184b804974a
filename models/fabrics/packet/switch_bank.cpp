#include "lightloom/models/fabrics/packet/switch_bank.hpp"

#include <stdexcept>
#include <utility>

namespace lightloom::fabrics {
namespace {

namespace registers = devices::crosspoint_register;
using PortKind = planning::SwitchPort::Kind;

std::vector<std::uint32_t> register_words(const planning::Switch::Setting& setting) {
  std::vector<std::uint32_t> words;
  words.reserve(setting.size());
  for (const std::optional<std::uint32_t> right : setting) words.push_back(right.value_or(registers::open));
  return words;
}

}  // namespace

SwitchBank::SwitchBank(core::Context& context, const PacketConfig& config)
    : context_(context), config_(config), ports_per_switch_(2 * config.plan.radix) {
  std::vector<std::optional<std::uint32_t>> cable_starts(config.plan.cables);
  const auto wire_side = [&](std::uint32_t address, const std::vector<planning::SwitchPort>& side) {
    for (const planning::SwitchPort& port : side) {
      if (port.kind == PortKind::node) {
        fibres_[address] = {port.kind, static_cast<std::uint32_t>(addresses_.size())};
        addresses_.push_back(address);
        routers_.push_back(port.index);
      } else if (port.kind == PortKind::cable) {
        if (const auto start = std::exchange(cable_starts.at(port.index), address)) {
          fibres_[address] = {port.kind, *start};
          fibres_[*start] = {port.kind, address};
        }
      }
      ++address;
    }
  };
  for (const planning::Switch& planned : config.plan.switches) {
    const auto first = static_cast<std::uint32_t>(fibres_.size());
    fibres_.resize(first + ports_per_switch_);
    wire_side(first, planned.left);
    wire_side(first + config.plan.radix, planned.right);
    switches_
        .add(context,
             devices::Crosspoint::Config{.radix = config.plan.radix,
                                         .latency = config.crosspoint_latency,
                                         .reconfiguration = config.crosspoint_reconfiguration,
                                         .rate_gbps = config.link.rate_gbps(),
                                         .error_rate = core::ErrorRate(config.media.optics ? 0 : config.ber),
                                         .setting = register_words(planned.settings.front()),
                                         .first_address = first,
                                         .passive = config.media.passive_switches})
        .out.connect(outputs_);
  }
}

std::optional<SwitchBank::Exit> SwitchBank::carry(std::uint32_t end, const devices::Light& light) {
  shine_at(addresses_[end], light);
  return std::exchange(exit_, std::nullopt);
}

template <class Predicate>
std::optional<SwitchBank::Circuit> SwitchBank::follow_while(std::uint32_t end, Predicate may_cross) const {
  core::Time latency = 0;
  for (std::uint32_t address = addresses_[end];;) {
    const std::uint32_t index = address / ports_per_switch_;
    const std::uint32_t port = address % ports_per_switch_;
    const std::uint32_t partner = switches_[index].joined_to(port);
    if (partner == registers::open || !may_cross(index, port, partner)) return std::nullopt;
    latency += config_.crosspoint_latency;
    const Fibre& fibre = fibres_[address - port + partner];
    if (fibre.kind == PortKind::free) return std::nullopt;
    if (fibre.kind == PortKind::node) return Circuit{fibre.to, latency};
    address = fibre.to;
  }
}

std::optional<SwitchBank::Circuit> SwitchBank::follow(std::uint32_t end) const {
  return follow_while(end, [](auto... /*crossing*/) { return true; });
}

bool SwitchBank::keeps_circuit(std::uint32_t end, std::size_t setting) const {
  const auto stays = [&](std::uint32_t index, std::uint32_t port, std::uint32_t partner) {
    const auto [left, right] = std::minmax(port, partner);
    return config_.plan.switches[index].settings[setting][left] == right - config_.plan.radix;
  };
  return follow_while(end, stays).has_value();
}

core::Time SwitchBank::set(std::size_t setting) {
  const core::Time now = context_.now();
  core::Time settled = now;
  for (std::size_t index = 0; index < switches_.size(); ++index) {
    devices::Crosspoint& crosspoint = switches_[index];
    std::vector<std::uint32_t> words = register_words(config_.plan.switches[index].settings[setting]);
    words.resize(config_.plan.radix, registers::open);
    for (std::size_t left = 0; left < words.size(); ++left)
      crosspoint.write_register(registers::staged + 4 * left, words[left], now);
    if (!crosspoint.write_register(registers::commit, 1, now))
      throw std::logic_error(std::string(crosspoint.name()) + " refused a setting of a checked plan");
    settled = std::max(settled, crosspoint.settled());
  }
  return settled;
}

void SwitchBank::shine_at(std::uint32_t address, const devices::Light& light) {
  switches_[address / ports_per_switch_].shine(address % ports_per_switch_, light);
}

void SwitchBank::out_of_switch(std::uint32_t address, const devices::Light& light) {
  ++crossings_;
  const Fibre& fibre = fibres_[address];
  if (fibre.kind == PortKind::cable) shine_at(fibre.to, light);
  if (fibre.kind == PortKind::node) exit_ = Exit{fibre.to, light};
}

}  // namespace lightloom::fabrics
