// What a packet network does when a part fails or its topology changes.

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/fabrics/packet/packet_network.hpp"

namespace lightloom::fabrics {
namespace {

/// Whether a router that the nodes can reach now is cut off afterwards. A packet left in it would be lost.
bool retires_a_router(const topology::Topology& before, const topology::Topology& after) {
  const std::vector<topology::Router> now = components_of(before);
  const std::vector<topology::Router> later = components_of(after);
  const topology::Router with_node = before.processor_routers().front();
  for (topology::Router router = 0; router < now.size(); ++router) {
    if (now[router] == now[with_node] && later[router] != later[with_node]) return true;
  }
  return false;
}

}  // namespace

core::Failures::Damage PacketNetwork::damage_on(std::uint32_t address, const devices::Flits& flits) {
  // The routers must not be emptied while one of them is sending, so this takes an event.
  if (context_.now() >= next_detection_ && !std::exchange(detection_is_scheduled_, true))
    context_.wheel.at<&PacketNetwork::detect_failures>(context_.now(), *this);

  const PortMap::Port& port = ports_[address];
  const core::Time arrival = config_.link.tail_of(flits) + port.delay;
  const auto damage = [&](auto... parts) {
    return context_.failures.damage({parts...}, context_.now(), arrival);
  };
  const core::PartId sender = core::router_id(port.router);
  if (port.kind == PortMap::Kind::node) return damage(sender);
  const LinkModel& model = ports_.link_at(address);
  const core::PartId link = core::link_id(port.router, port.peer, model.copy);
  const core::PartId receiver = core::router_id(port.peer);
  return model.is_optical ? damage(sender, link, receiver, core::laser_id(port.router))
                          : damage(sender, link, receiver);
}

// The sender gets its credits back, as it would when the link is next trained.
void PacketNetwork::lose(std::uint32_t address, devices::Flits&& flits, core::Failures::EventIndex event) {
  const topology::Router router = ports_[address].router;
  const core::Time tail = config_.link.tail_of(flits);
  routers_[router].credit(address - ports_.first_address(router),
                          {tail + config_.link.cycle, flits.count, flits.vc});
  context_.failures.lose(sink(), std::move(flits.packet), event, tail);
  count_departure();
}

// This runs when the traffic next needs it, so that an idle network schedules nothing.
void PacketNetwork::detect_failures() {
  detection_is_scheduled_ = false;
  if (context_.now() < next_detection_) return;
  next_detection_ = context_.failures.next_detection();
  update_routes();
}

bool PacketNetwork::is_usable(std::uint32_t link) const {
  if (is_changing_links_ && !links_that_stay_[link]) return false;
  if (!can_fail_) return true;
  const PortMap::Port& port = ports_.port_of_link(link);
  const LinkModel& model = ports_.links()[link];
  const core::Failures& failures = context_.failures;
  // Credits need the other direction too, so a link is down if either end is dark.
  if (model.is_optical && failures.is_known_down({core::laser_id(port.router), core::laser_id(port.peer)}))
    return false;
  return !failures.is_known_down({core::link_id(port.router, port.peer, model.copy),
                                  core::router_id(port.router), core::router_id(port.peer)});
}

std::vector<std::uint32_t> PacketNetwork::usable_links() const {
  std::vector<std::uint32_t> links;
  for (std::uint32_t link = 0; link < ports_.links().size(); ++link) {
    if (is_usable(link)) links.push_back(link);
  }
  return links;
}

void PacketNetwork::update_routes() {
  std::vector<std::uint32_t> links = usable_links();
  if (!routes_.uses_exactly(links)) reroute(routes_.topology(), std::move(links));
}

void PacketNetwork::reroute(std::uint32_t topology, std::vector<std::uint32_t> links) {
  std::vector<Stranded> stranded;
  for (topology::Router router = 0; router < routers_.size(); ++router) {
    for (devices::PacketRouter::Withdrawn& packet : routers_[router].withdraw())
      stranded.push_back({router, std::move(packet)});
  }
  ports_.use_links(links);
  routes_.select(topology, std::move(links));
  for (Stranded& each : stranded) readmit(std::move(each));
  if (!reroutes_) return;
  for (Injector& injector : injectors_) {
    for (core::PacketPtr& packet : injector.take_queue()) admit(std::move(packet));
  }
}

bool PacketNetwork::has_path(topology::Router from, core::NodeId destination) const {
  const topology::Router to = ports_.of_node(destination).router;
  return routes_.connects(from, to) && !context_.failures.is_known_down({core::router_id(to)});
}

void PacketNetwork::admit(core::PacketPtr packet) {
  Injector& injector = injectors_[packet->source];
  if (has_path(ports_.of_node(packet->source).router, packet->destination))
    return injector.push(std::move(packet));
  if (!is_changing_links_) return report_no_path(std::move(packet));
  held_at_nodes_.push_back(std::move(packet));
  ++outages_.back().held_packets;
}

void PacketNetwork::readmit(Stranded&& stranded) {
  devices::Flits& flits = stranded.packet.flits;
  flits.route_state = 0;
  flits.packet->fabric_state = 0;
  if (has_path(stranded.router, flits.destination))
    return routers_[stranded.router].readmit(std::move(stranded.packet));
  if (is_changing_links_) {
    held_at_routers_.push_back(std::move(stranded));
    ++outages_.back().held_packets;
    return;
  }
  // The packet's source may still have a path, for example if this router is the one that failed.
  count_departure();
  const bool can_retry = has_path(ports_.of_node(flits.packet->source).router, flits.destination);
  if (!can_retry) return report_no_path(std::move(flits.packet));
  context_.failures.lose(sink(), std::move(flits.packet), context_.failures.latest_known_failure(),
                         context_.now());
}

void PacketNetwork::report_no_path(core::PacketPtr packet) {
  const topology::Topology& names = config_.topologies.front();
  std::string reason = fmt::format("failures have left no path from router {} to router {}",
                                   names.label(ports_.of_node(packet->source).router),
                                   names.label(ports_.of_node(packet->destination).router));
  context_.failures.report_no_path(sink(), std::move(packet), std::move(reason));
}

void PacketNetwork::await_next_change() {
  if (outages_.size() == config_.changes.size()) return;
  const core::Time time = std::max(config_.changes[outages_.size()].time, context_.now());
  context_.wheel.at<&PacketNetwork::start_change>(time, *this);
}

void PacketNetwork::start_change() {
  const std::uint32_t next = config_.changes[outages_.size()].topology;
  outages_.push_back({.topology = next, .start = context_.now(), .paused_links = ports_.links().size()});
  if (config_.pause == ChangePause::links &&
      !retires_a_router(config_.topologies[routes_.topology()], config_.topologies[next]))
    return pause_changing_links();
  for (Injector& injector : injectors_) injector.hold(true);
  draining_ = true;
  switch_when_drained();
}

void PacketNetwork::switch_when_drained() {
  if (in_flight_ > 0) return;
  draining_ = false;
  if (config_.pause == ChangePause::links)
    return context_.wheel.at<&PacketNetwork::pause_changing_links>(context_.now(), *this);
  context_.wheel.at<&PacketNetwork::set_switches>(std::max(switches_quiet_, context_.now()), *this);
}

void PacketNetwork::pause_changing_links() {
  Outage& outage = outages_.back();
  links_that_stay_.clear();
  for (std::uint32_t link = 0; link < ports_.links().size(); ++link) {
    const PortMap::Port& port = ports_.port_of_link(link);
    links_that_stay_.push_back(port.kind == PortMap::Kind::fixed ||
                               switches_.keeps_circuit(port.end, outage.topology));
  }
  outage.paused_links = std::ranges::count(links_that_stay_, false);
  is_changing_links_ = true;
  update_routes();
  for (Injector& injector : injectors_) injector.hold(false);
  context_.wheel.at<&PacketNetwork::set_switches>(std::max(switches_quiet_, context_.now()), *this);
}

void PacketNetwork::set_switches() {
  outages_.back().drained = context_.now();
  context_.wheel.at<&PacketNetwork::resume>(switches_.set(outages_.back().topology), *this);
}

void PacketNetwork::resume() {
  Outage& outage = outages_.back();
  outage.end = context_.now();
  is_changing_links_ = false;
  ports_.connect(config_.topologies[outage.topology]);
  reroute(outage.topology, usable_links());
  for (Stranded& each : std::exchange(held_at_routers_, {})) readmit(std::move(each));
  for (core::PacketPtr& packet : std::exchange(held_at_nodes_, {})) admit(std::move(packet));
  for (Injector& injector : injectors_) injector.hold(false);
  await_next_change();
}

}  // namespace lightloom::fabrics
