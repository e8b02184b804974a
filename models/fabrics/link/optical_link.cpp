#include "lightloom/models/fabrics/link/optical_link.hpp"

#include <utility>

namespace lightloom::fabrics {

OpticalLink::OpticalLink(const sc_core::sc_module_name& name, core::Context& context,
                         const LinkConfig& config)
    : sc_module(name),
      context_(context),
      config_(config),
      flight_(core::from_ns(config.optics.flight_ns(config.fibre_m))),
      decoding_(core::from_ns(config.optics.fec_latency_ns)),
      error_rate_(config.optics.ber_of(config.path()), config.optics.transceiver.fec) {
  const double rate = config.optics.port_rate_gbps();
  for (core::NodeId node = 0; node < ports_.size(); ++node)
    lasers_.add(context, devices::LaserBank::Config{node, 1, rate}).out.connect(fibres_);
  for (core::NodeId node = 0; node < ports_.size(); ++node) {
    receivers_
        .add(context, devices::ReceiverBank::Config{.node = node, .rate_gbps = rate, .decoding = decoding_})
        .out.connect(receiver_wires_);
  }
}

void OpticalLink::inject(core::PacketPtr packet) {
  const core::NodeId node = packet->source;
  ports_[node].queue.push(std::move(packet));
  if (ports_[node].queue.size() == 1) start_packet(node);
}

void OpticalLink::start_packet(std::uint64_t node) {
  const core::PacketPtr& packet = ports_[node].queue.front();
  const std::uint64_t bytes = packet->size() + config_.framing_bytes;
  const core::Time duration =
      core::from_ns(config_.optics.guard_ns() + config_.optics.serialisation_ns(bytes));
  packet->delays.serialisation = duration;
  context_.wheel.at<&OpticalLink::end_packet>(context_.now() + duration, *this, node);
  if (packet->destination == node) return;
  packet->delays.flight = flight_ + decoding_;
  lasers_[node].shine(0, {.packet = packet,
                          .start = context_.now(),
                          .duration = duration,
                          .bits = config_.optics.line_bits(bytes),
                          .error_rate = error_rate_});
}

void OpticalLink::end_packet(std::uint64_t node) {
  Port& port = ports_[node];
  core::PacketPtr packet = port.queue.pop();
  port.busy += packet->delays.serialisation;
  if (!port.queue.empty()) start_packet(node);
  if (packet->destination == node) sink().arrived_at(static_cast<core::NodeId>(node), std::move(packet));
}

void OpticalLink::into_fibre(std::uint32_t /*laser*/, const devices::Light& light) {
  ports_[light.source].in_fibre.push(light);
  context_.wheel.at<&OpticalLink::out_of_fibre>(light.end() + flight_, *this, light.source);
}

void OpticalLink::out_of_fibre(std::uint64_t source) {
  devices::Light light = ports_[source].in_fibre.pop();
  if (context_.failures.any()) {
    const auto [failure, loss_db] = context_.failures.damage(
        {core::link_id(0, 1), core::laser_id(light.source)}, light.start, context_.now());
    if (failure) return context_.failures.lose(sink(), light.packet, *failure, context_.now());
    light.error_rate = degraded_.error_rate(config_.optics, 0, loss_db, [this] { return config_.path(); });
  }
  light.start += flight_;
  ++context_.activity.hops;
  devices::ReceiverBank& receiver = receivers_[1 - source];
  receiver.listen(0, light);
  receiver.shine(0, light);
}

void OpticalLink::out_of_receiver(std::uint32_t node, const devices::Light& light) {
  sink().arrived_at(node, light.packet);
}

std::vector<core::ResourceUse> OpticalLink::usage() const {
  return {{"transmitter 0", ports_[0].busy}, {"transmitter 1", ports_[1].busy}};
}

}  // namespace lightloom::fabrics
