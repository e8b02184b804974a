#pragma once

#include <memory>
#include <vector>

#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/fabrics/packet/injector.hpp"
#include "lightloom/models/fabrics/packet/port_map.hpp"

namespace lightloom::fabrics {

/// Packet routers joined as a topology, or through crosspoints as each of several in turn.
///
/// To change, it holds new packets at their nodes, lets those under way arrive, sets the switches, and goes
/// on with the new routing. Two routings that are each free of deadlock may not be together, so they never
/// meet.
class PacketNetwork final : public sc_core::sc_module, public core::Fabric, devices::RouteFunction {
 public:
  /// One change of topology. A time is `never` until it comes.
  struct Outage {
    std::uint32_t topology = 0;
    core::Time start = 0;
    core::Time drained = core::never;
    core::Time end = core::never;
  };

  /// Throws BadInput if the configuration makes no network.
  PacketNetwork(const sc_core::sc_module_name& name, core::Context& context, const PacketConfig& config);

  core::NodeId nodes() const override { return ports_.nodes(); }
  std::uint32_t payload_bytes() const override { return config_.packet_flits * config_.link.flit_bytes; }
  void inject(core::PacketPtr packet) override;
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override;
  std::vector<core::ResourceUse> usage() const override;
  core::Time paused_time() const override;

  const std::vector<Outage>& outages() const { return outages_; }
  std::uint64_t crosspoint_crossings() const { return switches_.crossings(); }

 private:
  /// Takes what the routers send, with the port's address.
  struct RouterWires final : devices::LinkSink {
    explicit RouterWires(PacketNetwork& owner) : network(owner) {}
    void receive(std::uint32_t address, devices::Flits&& flits) override;
    void credit(std::uint32_t address, const devices::Credit& credit) override;
    PacketNetwork& network;
  };
  /// Takes what the injectors send, with the node's number. A node always has room, and hands credits back.
  struct NodeWires final : devices::LinkSink {
    explicit NodeWires(PacketNetwork& owner) : network(owner) {}
    void receive(std::uint32_t node, devices::Flits&& flits) override;
    void credit(std::uint32_t node, const devices::Credit& credit) override;
    PacketNetwork& network;
  };
  struct Crossing {
    core::PacketPtr packet;
    topology::Router from;
    topology::Router to;
  };

  devices::Turn route(std::uint32_t router, devices::Flits& flits) override;
  void cross_switches(const PortMap::Port& port, devices::Flits&& flits);
  void cross_link(topology::Router from, PortMap::Attachment to, core::Time delay, devices::Flits&& flits);
  void damage_and_trace(topology::Router from, topology::Router to, devices::Flits& flits);
  void trace_crossing(std::uint64_t crossing);
  void eject(core::NodeId node, devices::Flits&& flits);
  void deliver(std::uint64_t node_and_arrival);

  void await_next_change();
  void hold_and_drain();
  void switch_when_drained();
  void set_switches();
  void resume();

  core::Context& context_;
  const PacketConfig config_;
  core::ErrorRate error_rate_;
  SwitchBank switches_;
  PortMap ports_;
  std::vector<std::unique_ptr<Routing>> routings_;
  Routing* routing_ = nullptr;
  RouterWires router_wires_{*this};
  NodeWires node_wires_{*this};
  core::ModuleArray<devices::PacketRouter> router_modules_{"router"};
  std::vector<devices::PacketRouter*> routers_;  ///< Quicker to index than the modules.
  std::vector<Injector> injectors_;
  core::Pool<core::PacketPtr> arrivals_;
  core::Pool<Crossing> crossings_;

  std::uint64_t under_way_ = 0;
  bool draining_ = false;
  core::Time switches_quiet_ = 0;  ///< When the last credit has come through them.
  std::vector<Outage> outages_;
};

}  // namespace lightloom::fabrics
