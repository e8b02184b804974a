#include "lightloom/models/fabrics/sparse_torus/torus_network.hpp"

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {

TorusNetwork::TorusNetwork(const sc_core::sc_module_name& name, core::Context& context,
                           const TorusConfig& config, planning::TorusRouterTable table)
    : sc_module(name),
      context_(context),
      config_(config),
      shape_(config.shape),
      timing_(config.slot_timing()),
      line_bits_(config.optics.line_bits(config.slot.bytes())),
      table_(std::move(table)) {
  if (table_.shape().side != shape_.side || table_.shape().dims != shape_.dims) {
    throw BadInput(
        fmt::format("a router table for {} cannot switch {}", table_.shape().title(), shape_.title()));
  }
  if (table_.slots_per_state() < timing_.link_slots()) {
    throw BadInput(fmt::format("light takes {} slots per link, and the router table holds each state for {}",
                               timing_.link_slots(), table_.slots_per_state()));
  }
  const double rate = config.optics.port_rate_gbps();
  for (std::uint32_t dim = 0; dim < shape_.dims; ++dim) {
    add_fibres_.emplace_back(*this, dim);
    error_rates_.emplace_back(config.optics.ber_of(config.path(dim + 1)), config.optics.transceiver.fec);
  }
  receivers_.reserve(std::size_t{nodes()} * shape_.dims);
  lasers_.reserve(receivers_.capacity());
  routers_.reserve(shape_.positions());
  for (core::NodeId node = 0; node < shape_.processors(); ++node) {
    for (AddFibres& fibres : add_fibres_) {
      lasers_.emplace_back(context, devices::LaserBank::Config{node, 1, rate}).connect(fibres);
      receivers_.emplace_back(context, nullptr, rate);
    }
  }
  const auto links = std::make_shared<devices::TorusLinks>(context);
  if (context.failures.any()) links->survives = std::bind_front(&TorusNetwork::survives_link, this);
  links->before_leaving = [this](const core::Packet& packet) { sink().prefetch(packet); };
  links->on_stray = [this](core::PacketPtr packet) {
    extra_loss_db_.erase(packet.get());
    if (on_stray) on_stray(std::move(packet));
  };
  for (std::uint32_t index = 0; index < shape_.positions(); ++index) {
    const core::NodeId node = index % nodes();
    devices::TorusRouter::Config router = config.router(shape_.position_of(node, index / nodes()), timing_);
    router.first_address = node * 2 * shape_.dims;
    routers_.emplace_back(context, table_, router, links).connect(drop_fibres_);
  }
  for (std::uint32_t position = 0; position < shape_.positions(); ++position) {
    for (std::uint32_t dim = 0; dim < shape_.dims; ++dim)
      routers_[index_of(position)].join(dim, routers_[index_of(shape_.neighbour(position, dim))]);
  }
}

void TorusNetwork::transmit(core::NodeId node, std::uint32_t channel, core::SlotRef slot,
                            core::PacketPtr frame) {
  const devices::Light light{.packet = std::move(frame),
                             .start = slot.launch,
                             .duration = timing_.burst(),
                             .bits = line_bits_,
                             .slot = slot.number,
                             .error_rate = error_rates_.front()};
  const std::uint32_t port = node * shape_.dims + channel;
  // A link remembers only its latest slot, so bursts must reach it in slot order.
  if (slot.launch <= context_.now() + timing_.work) return launch(port, light);
  deferred_.hold_until(slot.launch, port, light);
}

std::vector<core::ResourceUse> TorusNetwork::usage() const {
  std::vector<core::ResourceUse> uses;
  uses.reserve(2 * lasers_.size() + routers_.size() * shape_.dims);
  for (std::size_t port = 0; port < lasers_.size(); ++port) {
    const std::string name = fmt::format("{} x{}", port / shape_.dims, port % shape_.dims + 1);
    uses.push_back({"transmitter " + name, lasers_[port].busy_time()});
    uses.push_back({"receiver " + name, receivers_[port].busy_time()});
  }
  for (std::uint32_t position = 0; position < shape_.positions(); ++position) {
    for (std::uint32_t dim = 0; dim < shape_.dims; ++dim) {
      uses.push_back({fmt::format("link {}->{}", position, shape_.neighbour(position, dim)),
                      routers_[index_of(position)].busy_time(dim)});
    }
  }
  return uses;
}

bool TorusNetwork::survives_link(std::uint32_t position, std::uint32_t dim, const devices::Light& light) {
  const core::Time entered = light.start - timing_.flight;
  core::Failures::Damage damage = context_.failures.damage(
      {link_id(shape_, position, dim), core::router_id(shape_.neighbour(position, dim))}, entered,
      light.end());
  if (light.links == 1 && !damage.failure) {
    damage.add(context_.failures.damage({core::laser_id(light.source), core::router_id(position)}, entered,
                                        light.end()));
  }
  if (damage.loss_db > 0) extra_loss_db_[light.packet.get()] += damage.loss_db;
  if (!damage.failure) return true;
  extra_loss_db_.erase(light.packet.get());
  sink().frame_lost(light.packet, *light.slot, *damage.failure);
  return false;
}

void TorusNetwork::receive(std::uint32_t address, const devices::Light& light) {
  const core::NodeId node = address / (2 * shape_.dims);
  light.packet->delays.serialisation = light.duration;
  light.packet->delays.flight =
      timing_.length() * table_.slots_per_state() * (light.links - 1) + timing_.flight + timing_.decoding;
  devices::Light received = light;
  const std::uint32_t laps = light.links / shape_.side;
  received.error_rate = error_rates_[laps - 1];
  if (!extra_loss_db_.empty()) {
    if (const auto loss = extra_loss_db_.extract(light.packet.get()))
      received.error_rate =
          degraded_.error_rate(config_.optics, laps, loss.mapped(), [&] { return config_.path(laps); });
  }
  received.packet = receivers_[node * shape_.dims + address % shape_.dims].detect(received);
  decoders_.delay_by(timing_.decoding, node, received);
}

}  // namespace lightloom::fabrics
