#include "lightloom/models/fabrics/packet/packet_network.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/fabrics/packet/grid_routing.hpp"
#include "lightloom/models/planning/arithmetic.hpp"

namespace lightloom::fabrics {

PacketNetwork::PacketNetwork(const sc_core::sc_module_name& name, core::Context& context,
                             const PacketConfig& config)
    : sc_module(name),
      context_(context),
      config_(checked(config)),
      error_rate_(config.ber),
      switches_(context, config_),
      ports_(config_, switches_),
      can_fail_(context.failures.any()),
      reroutes_(can_fail_ || (config.pause == ChangePause::links && !config.changes.empty())),
      routes_(context.seed, config_, reroutes_) {
  devices::RouteFunction& routes = *this;
  const auto store = std::make_shared<devices::PacketRouter::Store>();
  routers_.reserve(config.topologies.front().routers());
  for (topology::Router router = 0; router < config.topologies.front().routers(); ++router) {
    const devices::PacketRouter::Config part{.number = router,
                                             .ports = ports_.ports_of(router),
                                             .link = config.link,
                                             .pipeline_cycles = config.router_cycles,
                                             .credit_cycles = config.credit_cycles,
                                             .first_address = ports_.first_address(router),
                                             .arbitration = config.arbitration};
    routers_.emplace_back(context, part, routes, store).connect(router_wires_);
  }
  if (!can_fail_ && config.changes.empty()) {
    if (error_rate_.hazard() == 0) join_plain_links();
    if (!ports_.has_parallel_links()) tabulate_routes();
  }
  injectors_.reserve(nodes());
  for (core::NodeId node = 0; node < nodes(); ++node)
    injectors_.emplace_back(context, config.link, node, node_wires_);
  await_next_change();
}

[[gnu::flatten]] void PacketNetwork::tabulate_routes() {
  // A larger table would not stay in the host's cache.
  constexpr std::size_t max_entries = std::size_t{1} << 20;
  auto* const grid = dynamic_cast<GridRouting*>(&routes_.routing());
  const auto routers = static_cast<topology::Router>(routers_.size());
  if (grid == nullptr || !grid->is_tabular() || std::size_t{routers} * nodes() > max_entries) return;
  for (topology::Router router = 0; router < routers; ++router) {
    if (ports_.ports_of(router) > 0xff) return;
  }
  route_table_.reserve(std::size_t{routers} * nodes());
  for (core::NodeId node = 0; node < nodes(); ++node) {
    const PortMap::Attachment exit = ports_.of_node(node);
    for (topology::Router router = 0; router < routers; ++router) {
      std::uint8_t state = 0;
      route_table_.push_back(static_cast<std::uint8_t>(
          router == exit.router ? exit.port
                                : ports_.towards(router, grid->turn(router, exit.router, state).port)));
    }
  }
  for (topology::Router router = 0; router < routers; ++router)
    routers_[router].route_by_table(&route_table_[router], routers);
}

void PacketNetwork::join_plain_links() {
  for (topology::Router router = 0; router < routers_.size(); ++router) {
    for (std::uint32_t number = 0; number < ports_.ports_of(router); ++number) {
      const PortMap::Port& port = ports_[ports_.first_address(router) + number];
      if (port.kind == PortMap::Kind::fixed && port.is_plain)
        routers_[router].join(number, routers_[port.peer], port.peer_port, port.delay);
    }
  }
}

void PacketNetwork::inject(core::PacketPtr packet) {
  packet->fabric_state = 0;
  if (reroutes_) {
    detect_failures();
    return admit(std::move(packet));
  }
  Injector& injector = injectors_[packet->source];
  injector.push(std::move(packet));
}

core::Time PacketNetwork::reply_delay(core::NodeId source, core::NodeId destination) const {
  // The latency of a single flit in an idle network, which takes one cycle to leave its node.
  const PortMap::Attachment from = ports_.of_node(source);
  const PortMap::Attachment to = ports_.of_node(destination);
  return (1 + routes_.idle_cycles(from.router, to.router)) * config_.link.cycle + ports_.host_delay(source) +
         ports_.host_delay(destination);
}

std::vector<core::ResourceUse> PacketNetwork::usage() const {
  std::vector<core::ResourceUse> uses = ports_.link_usage(routers_);
  for (core::NodeId node = 0; node < nodes(); ++node) {
    uses.push_back({fmt::format("transmitter {}", node), injectors_[node].busy_time()});
    uses.push_back({fmt::format("receiver {}", node), ports_.receiver_busy_time(node)});
  }
  return uses;
}

core::Time PacketNetwork::paused_time() const {
  core::Time paused = 0;
  for (const Outage& outage : outages_)
    paused += std::min(outage.end, context_.wheel.last_call()) - outage.start;
  return paused;
}

devices::Turn PacketNetwork::route(std::uint32_t router, devices::Flits& flits) {
  const PortMap::Attachment exit = ports_.of_node(flits.destination);
  const RouteRequest request(router, exit.router, flits, routers_[router], ports_);
  if (exit.router == router && routes_.routing().ejects(request))
    return {exit.port, 0, static_cast<std::uint8_t>(config_.link.vcs)};
  devices::Turn turn = routes_.routing().route(request);
  // The router reports `no_port` as a misdelivery.
  turn.port = ports_.has_parallel_links() && !turn.is_provisional
                  ? ports_.least_loaded_towards(router, turn.port, routers_[router])
                  : ports_.towards(router, turn.port);
  return turn;
}

void PacketNetwork::NodeWires::receive(std::uint32_t node, devices::Flits&& flits) {
  const devices::LinkFormat& link = network.config_.link;
  ++network.in_flight_;
  network.context_.activity.wire_bits += link.bits_of(flits);
  network.context_.activity.host_wire_bits += link.bits_of(flits);
  flits.head += network.ports_.host_delay(node);
  flits.flight += network.ports_.host_delay(node);
  const PortMap::Attachment entry = network.ports_.of_node(node);
  network.routers_[entry.router].receive(entry.port, std::move(flits));
}

void PacketNetwork::NodeWires::credit(std::uint32_t node, const devices::Credit& credit) {
  const PortMap::Attachment exit = network.ports_.of_node(node);
  network.routers_[exit.router].credit(
      exit.port, {credit.time + network.ports_.host_delay(node), credit.flits, credit.vc});
}

void PacketNetwork::RouterWires::receive(std::uint32_t address, devices::Flits&& flits) {
  PortMap::Port& port = network.ports_[address];
  port.busy += network.config_.link.duration_of(flits);
  if (network.can_fail_ || !port.is_plain || port.kind == PortMap::Kind::switched)
    return network.send_on_modelled_link(address, std::move(flits));
  network.context_.activity.wire_bits += network.config_.link.bits_of(flits);
  if (port.kind == PortMap::Kind::node) return network.eject(port, std::move(flits));
  network.inject_errors(flits);
  network.cross_link(port, std::move(flits));
}

void PacketNetwork::RouterWires::credit(std::uint32_t address, const devices::Credit& credit) {
  const PortMap::Port& port = network.ports_[address];
  const core::Time cycle = network.config_.link.cycle;
  const devices::Credit arrived{credit.time + port.delay, credit.flits, credit.vc};
  if (port.kind == PortMap::Kind::node) return network.injectors_[port.peer].credit(arrived);
  if (port.kind == PortMap::Kind::switched)
    network.switches_quiet_ = std::max(network.switches_quiet_, arrived.time + (credit.flits - 1U) * cycle);
  // A router scans all the credits that it is told of in advance, so those on long links wait on the timing
  // wheel.
  constexpr core::Time long_link_cycles = 16;
  if (port.is_plain || port.delay < long_link_cycles * cycle)
    return network.routers_[port.peer].credit(port.peer_port, arrived);
  const std::uint64_t far_end = network.ports_.first_address(port.peer) + port.peer_port;
  network.context_.wheel.at<&PacketNetwork::deliver_credit>(
      arrived.time - cycle, network, far_end << 32 | std::uint64_t{credit.flits} << 8 | credit.vc);
}

void PacketNetwork::deliver_credit(std::uint64_t packed) {
  const auto address = static_cast<std::uint32_t>(packed >> 32);
  const topology::Router router = ports_[address].router;
  routers_[router].credit(address - ports_.first_address(router),
                          {context_.now() + config_.link.cycle, static_cast<std::uint16_t>(packed >> 8),
                           static_cast<std::uint8_t>(packed)});
}

void PacketNetwork::send_on_modelled_link(std::uint32_t address, devices::Flits&& flits) {
  const PortMap::Port& port = ports_[address];
  const bool is_optical = port.kind != PortMap::Kind::node && ports_.link_at(address).is_optical;
  const std::uint64_t bits = is_optical ? optical_bits(flits) : config_.link.bits_of(flits);
  (is_optical ? context_.activity.modulated_bits : context_.activity.wire_bits) += bits;
  const core::Failures::Damage damage = can_fail_ ? damage_on(address, flits) : core::Failures::Damage();
  if (damage.failure) return lose(address, std::move(flits), *damage.failure);
  if (port.kind == PortMap::Kind::node) return eject(port, std::move(flits));
  if (port.kind == PortMap::Kind::switched && !cross_switches(port, flits)) return;
  is_optical ? inject_optical_errors(ports_.link_at(address), damage.loss_db, bits, flits)
             : inject_errors(flits);
  cross_link(port, std::move(flits));
}

bool PacketNetwork::cross_switches(const PortMap::Port& port, devices::Flits& flits) {
  const devices::LinkFormat& link = config_.link;
  std::optional<SwitchBank::Exit> exit =
      switches_.carry(port.end, {.packet = std::move(flits.packet),
                                 .start = flits.head,
                                 .duration = link.duration_of(flits),
                                 .bits = link.bits_of(flits),
                                 .source = port.router,
                                 .error_rate = config_.media.optics ? core::ErrorRate(0) : error_rate_});
  if (exit) flits.packet = std::move(exit->light.packet);
  return exit.has_value();  // Otherwise the crosspoint has reported the fault.
}

inline void PacketNetwork::cross_link(const PortMap::Port& port, devices::Flits&& flits) {
  flits.head += port.delay;
  flits.flight += port.delay;
  if (!context_.probes.empty()) {
    context_.wheel.at<&PacketNetwork::trace_crossing>(config_.link.tail_of(flits), *this,
                                                      crossings_.put({flits.packet, port.router, port.peer}));
  }
  routers_[port.peer].receive(port.peer_port, std::move(flits));
}

inline void PacketNetwork::inject_errors(devices::Flits& flits) const {
  if (error_rate_.hazard() > 0)
    flits.packet = context_.bit_errors.pass(flits.packet, config_.link.bits_of(flits), error_rate_);
}

std::uint64_t PacketNetwork::optical_bits(const devices::Flits& flits) const {
  return static_cast<std::uint64_t>(
      std::llround(config_.link.bits_of(flits) / config_.media.optics->transceiver.fec.rate()));
}

// The link is a continuous stream of full codewords, and a packet is lost with any that it has bits in.
void PacketNetwork::inject_optical_errors(const LinkModel& link, double extra_loss_db, std::uint64_t bits,
                                          devices::Flits& flits) {
  context_.activity.detected_bits += bits;
  const core::ErrorRate rate = optical_error_rates_.of(config_.media, link, extra_loss_db);
  if (rate.fec()) {
    const std::uint64_t codeword_bits = std::uint64_t{rate.fec().symbols} * optics::FecCode::symbol_bits;
    bits = planning::ceil_div(bits, codeword_bits) * codeword_bits;
  }
  flits.packet = context_.bit_errors.pass(flits.packet, bits, rate);
}

void PacketNetwork::trace_crossing(std::uint64_t crossing) {
  const Crossing done = crossings_.take(crossing);
  context_.trace({0, context_.now(), done.from, done.to, *done.packet});
}

void PacketNetwork::eject(const PortMap::Port& port, devices::Flits&& flits) {
  const devices::LinkFormat& link = config_.link;
  context_.activity.host_wire_bits += link.bits_of(flits);
  // The first cycle on this link counts as the head flit's serialisation, so it adds no flight time.
  flits.head += port.delay;
  flits.packet->delays = {flits.arbitration, link.duration_of(flits), flits.flight + port.delay - link.cycle};
  node_wires_.credit(port.peer, {flits.head + link.cycle, flits.count, flits.vc});
  const core::Time tail = link.tail_of(flits);
  context_.wheel.at<&PacketNetwork::deliver>(
      tail, *this, std::uint64_t{port.peer} << 32 | arrivals_.put(std::move(flits.packet)));
}

void PacketNetwork::deliver(std::uint64_t node_and_arrival) {
  count_departure();
  sink().arrived_at(static_cast<core::NodeId>(node_and_arrival >> 32),
                    arrivals_.take(static_cast<std::uint32_t>(node_and_arrival)));
}

void PacketNetwork::count_departure() {
  --in_flight_;
  if (draining_) switch_when_drained();
}

}  // namespace lightloom::fabrics
