#include "lightloom/models/fabrics/pops/pops_network.hpp"

#include <utility>

#include <fmt/core.h>

namespace lightloom::fabrics {

PopsNetwork::PopsNetwork(const sc_core::sc_module_name& name, core::Context& context,
                         const PopsConfig& config)
    : sc_module(name),
      context_(context),
      config_(config),
      timing_(config.slot_timing()),
      fibre_delay_(timing_.pipelined ? timing_.flight : 0),
      line_bits_(config.optics.line_bits(config.slot.bytes())),
      error_rate_(config.optics.ber_of(config.path()), config.optics.transceiver.fec),
      listeners_(std::size_t{config.g} * config.g) {
  const double rate = config.optics.port_rate_gbps();
  lasers_.reserve(config.nodes());
  receivers_.reserve(config.nodes());
  for (core::NodeId node = 0; node < config.nodes(); ++node) {
    lasers_.emplace_back(context, devices::LaserBank::Config{node, config.g, rate}).connect(laser_fibres_);
    const devices::ReceiverBank::Config receiver{
        .node = node, .inputs = config.g, .rate_gbps = rate, .decoding = timing_.decoding};
    receivers_.emplace_back(context, receiver).connect(receiver_wires_);
  }
  couplers_.reserve(listeners_.size());
  for (std::uint32_t index = 0; index < listeners_.size(); ++index) {
    devices::StarCoupler::Config coupler{config.d, timing_.flight - fibre_delay_, rate, index,
                                         fmt::format("c({},{})", index / config.g, index % config.g)};
    couplers_.emplace_back(context, std::move(coupler)).connect(coupler_fibres_);
  }
}

void PopsNetwork::transmit(core::NodeId node, std::uint32_t channel, core::SlotRef slot,
                           core::PacketPtr frame) {
  frame->delays.serialisation = timing_.burst();
  frame->delays.flight = timing_.flight + timing_.decoding;
  lasers_[node].shine(channel, {.packet = std::move(frame),
                                .start = slot.launch,
                                .duration = timing_.burst(),
                                .bits = line_bits_,
                                .slot = slot.number,
                                .error_rate = error_rate_});
}

template <auto Arrive>
void PopsNetwork::after_fibre(std::uint32_t channel, core::NodeId node, const devices::Light& light) {
  if (fibre_delay_ == 0) return (this->*Arrive)(channel, node, light);
  context_.wheel.at<&PopsNetwork::leave_fibre<Arrive>>(light.start + fibre_delay_, *this,
                                                       in_fibres_.put({channel, node, light}));
}

template <auto Arrive>
void PopsNetwork::leave_fibre(std::uint64_t index) {
  InFibre arrived = in_fibres_.take(index);
  arrived.light.start += fibre_delay_;
  (this->*Arrive)(arrived.channel, arrived.node, arrived.light);
}

void PopsNetwork::listen(core::NodeId node, std::uint32_t channel, core::SlotRef slot) {
  after_fibre<&PopsNetwork::open_window>(channel, node,
                                         {.start = slot.launch + timing_.flight - fibre_delay_,
                                          .duration = timing_.burst(),
                                          .slot = slot.number});
}

void PopsNetwork::open_window(std::uint32_t channel, core::NodeId node, const devices::Light& window) {
  receivers_[node].listen(channel, window);
  listeners_[coupler_between(node / config_.d, channel)].push_back({node, *window.slot});
}

std::vector<core::ResourceUse> PopsNetwork::usage() const {
  std::vector<core::ResourceUse> uses;
  uses.reserve(couplers_.size() + 2 * lasers_.size());
  for (const devices::StarCouplerCore& coupler : couplers_)
    uses.push_back({"coupler " + coupler.label(), coupler.busy_time()});
  for (core::NodeId node = 0; node < nodes(); ++node) {
    uses.push_back({fmt::format("transmitter {}", node), lasers_[node].busy_time()});
    uses.push_back({fmt::format("receiver {}", node), receivers_[node].busy_time()});
  }
  return uses;
}

void PopsNetwork::out_of_laser(std::uint32_t laser, const devices::Light& light) {
  after_fibre<&PopsNetwork::into_coupler>(laser, light.source, light);
}

void PopsNetwork::into_coupler(std::uint32_t channel, core::NodeId node, const devices::Light& light) {
  couplers_[coupler_between(channel, node / config_.d)].shine(node % config_.d, light);
}

void PopsNetwork::out_of_coupler(std::uint32_t coupler, const devices::Light& light) {
  if (!context_.failures.any()) return pass_to_listeners(coupler, light);
  const auto [failure, loss_db] = context_.failures.damage(
      {core::coupler_id(coupler), core::laser_id(light.source)}, light.start - timing_.flight, light.end());
  if (failure) {
    std::erase_if(listeners_[coupler], [&](const Listener& listener) { return listener.slot <= light.slot; });
    return sink().frame_lost(light.packet, *light.slot, *failure);
  }
  devices::Light weakened = light;
  weakened.error_rate = degraded_.error_rate(config_.optics, 0, loss_db, [this] { return config_.path(); });
  pass_to_listeners(coupler, weakened);
}

void PopsNetwork::pass_to_listeners(std::uint32_t coupler, const devices::Light& light) {
  // Iterate by index: a node that receives this frame may immediately register to listen in the next slot.
  std::vector<Listener>& listeners = listeners_[coupler];
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (std::size_t index = 0, count = listeners.size(); index < count; ++index) {
    if (listeners[index].slot == light.slot)
      receivers_[listeners[index].node].shine(coupler % config_.g, light);
  }
  std::erase_if(listeners, [&](const Listener& listener) { return listener.slot <= light.slot; });
}

void PopsNetwork::out_of_receiver(std::uint32_t node, const devices::Light& light) {
  sink().frame_arrived(node, light.packet);
}

}  // namespace lightloom::fabrics
