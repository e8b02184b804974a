#include <numeric>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/fabrics/reconfiguration.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace packet_key {

using scenario::Key;

constexpr Key topology =
    Key::text("fabric.topology", "", "A name such as mesh:8x8, or a file; see `lightloom topology`");
constexpr Key routing = Key::choice("fabric.routing", "auto", "auto shortest up-down",
                                    "Routing algorithm; auto is dimension-order on grids, minimal on fat "
                                    "trees and dragonflies, and shortest elsewhere. `list algorithms` also "
                                    "shows those that a program has added");
constexpr Key arbitration =
    Key::choice("fabric.arbitration", "arrival", "arrival age",
                "Which packet a router sends first: the earliest to arrive, or the oldest since injection");
constexpr Key vcs = Key::integer("fabric.vcs", "4", 1, fabrics::max_vcs, "Virtual channels per port");
constexpr Key buffer = Key::integer("fabric.buffer_flits", "8", 1, 65535, "Buffer size per virtual channel");
constexpr Key packet = Key::integer(
    "fabric.packet_flits", "auto", 1, 65535,
    "Maximum packet length, which must fit in one buffer; auto is 4, or the buffer size if smaller", "auto");
constexpr Key flit =
    Key::integer("fabric.flit_bytes", "8", 1, 4096, "Flit size; a link carries one flit per cycle");
constexpr Key clock =
    Key::number("fabric.clock_mhz", "1000", 1, 1e5, "Clock frequency of the routers and links");
constexpr Key router =
    Key::integer("fabric.router_cycles", "3", 1, 1000,
                 "Router pipeline depth: channel allocation, switch allocation and traversal");
constexpr Key link = Key::integer("fabric.link_cycles", "1", 1, 1e6, "Link latency between adjacent routers");
constexpr Key credit =
    Key::integer("fabric.credit_cycles", "1", 0, 1000, "Delay before a router sends a credit");

}  // namespace packet_key

namespace {

class PacketDesign final : public scenario::FabricDesign {
 public:
  explicit PacketDesign(scenario::Scenario& scenario) {
    config_.topologies.push_back(
        scenario::load_topology(scenario, packet_key::topology, scenario.text(packet_key::topology)));
    try {
      fabrics::require_simulable(config_.topologies);
    } catch (const BadInput& error) {
      scenario.reject(packet_key::topology, error.what());
    }
    const std::vector<std::uint32_t>& processors = config_.topologies.front().processors;
    nodes_ = std::reduce(processors.begin(), processors.end());
    read_router(scenario);
    read_reconfiguration(scenario, config_);
    read_routing(scenario);
  }

  std::string title() const override {
    std::vector<std::string> names;
    names.reserve(config_.topologies.size());
    for (const topology::Topology& topology : config_.topologies) names.push_back(topology.name);
    return fmt::format("Packet({})", scenario::joined(names));
  }
  core::NodeId nodes() const override { return nodes_; }
  double line_rate_gbps() const override { return config_.link.rate_gbps(); }

  scenario::HardwareCounts hardware() const override {
    return {.electrical_routers = config_.topologies.front().routers(),
            .crosspoints = config_.plan.switches.size()};
  }

  std::vector<std::uint32_t> node_grid() const override {
    return topology::grid_sides(config_.topologies.front());
  }

  std::string capacity_key(std::string_view /*resource*/) const override { return "fabric.clock_mhz"; }
  scenario::FabricDrawing draw() const override {
    return draw_packet(config_.topologies.front(), !config_.changes.empty());
  }
  scenario::MapLabels map_labels() const override { return {"router", {{"link", "router"}}}; }

  void describe(scenario::Result& result) const override {
    const std::string routing = config_.algorithm().name_on(config_.topologies.front());
    result.own_fields.set("routing", routing);
    result.remarks.push_back(
        {"routers", fmt::format("{}, with {} routing and buffers of {} x {} flits per port",
                                config_.topologies.front().routers(), routing, config_.link.vcs,
                                config_.link.buffer_flits)});
  }

  scenario::MediumAccess read_access(scenario::Scenario& /*scenario*/) const override {
    const auto ports = static_cast<double>(2 * config_.topologies.front().links.size() + nodes_);
    scenario::require_memory(ports * (128 + 16 * config_.link.vcs),
                             fmt::format("{} with fabric.vcs = {}", title(), config_.link.vcs));
    return {[this](core::Context& context) { return build_network(context); },
            [this](double peak) { return buffer_limit(peak); }};
  }

 private:
  scenario::BuiltFabric build_network(core::Context& context) const {
    auto network = std::make_unique<fabrics::PacketNetwork>("packet", context, config_);
    const auto report = [this, &context, &built = *network](scenario::Result& result) {
      if (!config_.changes.empty()) report_reconfiguration(config_, built, context.wheel.last_call(), result);
      if (config_.ber > 0) result.errors = {context.activity.bits_at_risk, context.activity.bit_errors};
    };
    return {std::move(network), report};
  }

  std::optional<scenario::Bottleneck> buffer_limit(double peak) const {
    if (peak >= 0.9) return std::nullopt;  // Larger buffers would gain little.
    const std::uint32_t credit_loop =
        config_.router_cycles + 2 * config_.link_cycles + 1 + config_.credit_cycles;
    const std::uint32_t usable_flits =
        config_.link.buffer_flits / config_.packet_flits * config_.packet_flits;
    if (config_.link.vcs * usable_flits < credit_loop) {
      return scenario::Bottleneck::protocol(
          "fabric.buffer_flits",
          fmt::format("a port's buffers do not cover a credit's round trip of {} cycles", credit_loop));
    }
    return scenario::Bottleneck{scenario::Bottleneck::Kind::resource, "router buffers",
                                "blocked packets hold up those behind them", "fabric.vcs"};
  }

  void read_router(scenario::Scenario& scenario) {
    config_.link = {.cycle = core::from_ns(1e3 / scenario.number(packet_key::clock)),
                    .flit_bytes = scenario.count(packet_key::flit),
                    .vcs = scenario.count(packet_key::vcs),
                    .buffer_flits = scenario.count(packet_key::buffer)};
    config_.packet_flits = scenario.is_unset(packet_key::packet)
                               ? std::min(config_.packet_flits, config_.link.buffer_flits)
                               : scenario.count(packet_key::packet);
    scenario.resolve(packet_key::packet, config_.packet_flits);
    if (config_.packet_flits > config_.link.buffer_flits) {
      scenario.reject(packet_key::packet, fmt::format("a packet must fit one buffer, and {} is {}",
                                                      packet_key::buffer.name, config_.link.buffer_flits));
    }
    config_.router_cycles = scenario.count(packet_key::router);
    config_.link_cycles = scenario.count(packet_key::link);
    config_.credit_cycles = scenario.count(packet_key::credit);
    if (scenario.choice(packet_key::arbitration) == "age") config_.arbitration = devices::Arbitration::age;
    config_.ber = read_forced_ber(scenario).value_or(0);
  }

  void read_routing(scenario::Scenario& scenario) {
    const std::vector<fabrics::RoutingAlgorithm> algorithms =
        registered(scenario, &scenario::Registry::routing_algorithms, fabrics::built_in_routing_algorithms);
    const fabrics::RoutingAlgorithm& algorithm =
        config_.routing_algorithm.emplace(scenario.choose(packet_key::routing, algorithms));
    if (!algorithm.check) return;
    const auto require = [&](const scenario::Key& key, std::uint32_t vcs) {
      try {
        for (const topology::Topology& topology : config_.topologies) algorithm.check(topology, vcs);
      } catch (const BadInput& error) {
        scenario.reject(key, error.what());
      }
    };
    require(packet_key::routing, fabrics::max_vcs);
    require(packet_key::vcs, config_.link.vcs);
  }

  fabrics::PacketConfig config_;
  core::NodeId nodes_ = 0;
};

}  // namespace

void add_packet_fabric(scenario::Registry& all) {
  std::ranges::copy(fabrics::built_in_routing_algorithms(), std::back_inserter(all.routing_algorithms));
  std::vector<scenario::Key> keys{packet_key::topology, packet_key::routing,    packet_key::vcs,
                                  packet_key::buffer,   packet_key::packet,     packet_key::flit,
                                  packet_key::clock,    packet_key::router,     packet_key::link,
                                  packet_key::credit,   packet_key::arbitration};
  std::ranges::copy(reconfiguration_keys(), std::back_inserter(keys));
  all.fabrics.push_back(
      {{"packet", "Electrical packet routers on any topology, which crosspoint switches can change", keys},
       [](scenario::Scenario& scenario) { return std::make_unique<PacketDesign>(scenario); }});
}

}  // namespace lightloom::systems
