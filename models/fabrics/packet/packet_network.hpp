#pragma once

#include <memory>
#include <vector>

#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/fabrics/packet/active_routes.hpp"
#include "lightloom/models/fabrics/packet/injector.hpp"
#include "lightloom/models/fabrics/packet/port_map.hpp"

namespace lightloom::fabrics {

/// A network of packet routers with a fixed topology, or with several that crosspoint switches select in
/// turn.
///
/// Two deadlock-free routing functions can deadlock when mixed. So before the routing changes, the network
/// either drains, or moves every packet to a holding queue of its router, from which it starts afresh. See
/// docs/reference/reconfiguration.md.
class PacketNetwork final : public sc_core::sc_module, public core::Fabric, devices::RouteFunction {
 public:
  /// One change of topology. `drained` and `end` are `never` until they occur.
  struct Outage {
    std::uint32_t topology = 0;
    core::Time start = 0;
    core::Time drained = core::never;
    core::Time end = core::never;
    std::uint64_t paused_links = 0;
    std::uint64_t held_packets = 0;  ///< With ChangePause::links: those that had no path meanwhile.
  };

  /// Throws BadInput if the configuration is invalid.
  PacketNetwork(const sc_core::sc_module_name& name, core::Context& context, const PacketConfig& config);

  core::NodeId nodes() const override { return ports_.nodes(); }
  std::uint32_t payload_bytes() const override { return config_.packet_flits * config_.link.flit_bytes; }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override;
  std::vector<core::ResourceUse> usage() const override;
  core::Time paused_time() const override;
  core::Clocking clocking() const override { return {config_.link.cycle}; }

  const std::vector<Outage>& outages() const { return outages_; }
  std::uint64_t crosspoint_crossings() const { return switches_.crossings(); }

 private:
  /// Receives the routers' output, addressed by port.
  struct RouterWires final : devices::LinkSink {
    explicit RouterWires(PacketNetwork& owner) : network(owner) {}
    void receive(std::uint32_t address, devices::Flits&& flits) override;
    void credit(std::uint32_t address, const devices::Credit& credit) override;
    PacketNetwork& network;
  };
  /// Receives the injectors' output, addressed by node. A node accepts every packet and returns its credits.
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

  /// A packet that was under way in `router` when the routing changed.
  struct Stranded {
    topology::Router router = 0;
    devices::PacketRouter::Withdrawn packet;
  };

  devices::Turn route(std::uint32_t router, devices::Flits& flits) override;
  void tabulate_routes();
  void join_plain_links();
  void send_on_modelled_link(std::uint32_t address, devices::Flits&& flits);
  /// Returns false if the packet is lost.
  bool cross_switches(const PortMap::Port& port, devices::Flits& flits);
  void cross_link(const PortMap::Port& port, devices::Flits&& flits);
  void inject_errors(devices::Flits& flits) const;
  /// Includes the packet's share of the parity.
  std::uint64_t optical_bits(const devices::Flits& flits) const;
  void inject_optical_errors(const LinkModel& link, double extra_loss_db, std::uint64_t bits,
                             devices::Flits& flits);
  void trace_crossing(std::uint64_t crossing);
  void deliver_credit(std::uint64_t packed);
  void eject(const PortMap::Port& port, devices::Flits&& flits);
  void deliver(std::uint64_t node_and_arrival);
  void count_departure();

  // Failures and changes of topology, in packet_rerouting.cpp.
  core::Failures::Damage damage_on(std::uint32_t address, const devices::Flits& flits);
  void lose(std::uint32_t address, devices::Flits&& flits, core::Failures::EventIndex event);
  void detect_failures();
  bool is_usable(std::uint32_t link) const;
  std::vector<std::uint32_t> usable_links() const;
  void update_routes();
  void reroute(std::uint32_t topology, std::vector<std::uint32_t> links);
  bool has_path(topology::Router from, core::NodeId destination) const;
  void admit(core::PacketPtr packet);
  void readmit(Stranded&& stranded);
  void report_no_path(core::PacketPtr packet);
  void await_next_change();
  void start_change();
  void switch_when_drained();
  void pause_changing_links();
  void set_switches();
  void resume();

  core::Context& context_;
  const PacketConfig config_;
  core::ErrorRate error_rate_;
  SwitchBank switches_;
  PortMap ports_;
  bool can_fail_;
  bool reroutes_;  ///< Whether the routing can change while packets are under way.
  ActiveRoutes routes_;
  LinkErrorRates optical_error_rates_;
  RouterWires router_wires_{*this};
  NodeWires node_wires_{*this};
  std::vector<std::uint8_t> route_table_;  ///< By destination and router. It may be empty.
  std::vector<devices::PacketRouterCore> routers_;
  std::vector<Injector> injectors_;
  core::Pool<core::PacketPtr> arrivals_;
  core::Pool<Crossing> crossings_;

  std::uint64_t in_flight_ = 0;
  bool draining_ = false;
  core::Time switches_quiet_ = 0;  ///< When the last credit has passed through the switches.
  std::vector<Outage> outages_;
  bool is_changing_links_ = false;
  std::vector<bool> links_that_stay_;
  std::vector<core::PacketPtr> held_at_nodes_;
  std::vector<Stranded> held_at_routers_;
  core::Time next_detection_ = 0;
  bool detection_is_scheduled_ = false;
};

}  // namespace lightloom::fabrics
