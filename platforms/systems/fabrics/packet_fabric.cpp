#include <bit>
#include <numeric>

#include "lightloom/models/topology/comparison.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/fabrics/packet_links.hpp"
#include "lightloom/platforms/systems/fabrics/reconfiguration.hpp"
#include "lightloom/platforms/systems/optics_key_table.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace packet_key {

using scenario::Key;

constexpr Key topology =
    Key::text("fabric.topology", "", "A name such as mesh:8x8, or a file; see `lightloom topology`");
constexpr Key routing = Key::choice("fabric.routing", "auto", "auto shortest up-down valiant ugal adaptive",
                                    "Routing algorithm; auto is dimension-order on grids, minimal on fat "
                                    "trees and dragonflies, and shortest elsewhere. `list algorithms` also "
                                    "shows those that a program has added");
constexpr Key arbitration =
    Key::choice("fabric.arbitration", "arrival", "arrival age",
                "Which packet a router sends first: the earliest to arrive, or the oldest since injection");
constexpr Key vcs = Key::integer("fabric.vcs", "4", 1, fabrics::max_vcs, "Virtual channels per port");
constexpr Key buffer = Key::integer(
    "fabric.buffer_flits", "8", 1, 65535,
    "Buffer size per virtual channel; if links have a length, the default covers a credit's round trip");
constexpr Key packet = Key::integer(
    "fabric.packet_flits", "auto", 1, 65535,
    "Maximum packet length, which must fit in one buffer; auto is 4, or the buffer size if smaller", "auto");
constexpr Key flit = Key::integer(
    "fabric.flit_bytes", "8", 1, 4096,
    "Flit size; a link carries one flit per cycle. With optical links, the default keeps up with their rate");
constexpr Key clock = Key::number(
    "fabric.clock_mhz", "1000", 1, 1e5,
    "Clock frequency of the routers and links; with optical links, the default is their flit rate");
constexpr Key router =
    Key::integer("fabric.router_cycles", "3", 1, 1000,
                 "Router pipeline depth: channel allocation, switch allocation and traversal");
constexpr Key link =
    Key::integer("fabric.link_cycles", "1", 1, 1e6,
                 "Link latency between adjacent routers, besides the flight over its length");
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
    numberings_ = read_reconfiguration(scenario, config_);
    read_link_media(scenario, config_);
    read_clock(scenario);
    read_router(scenario);
    read_routing(scenario);
  }

  std::string title() const override {
    std::vector<std::string> names;
    names.reserve(config_.topologies.size());
    for (const topology::Topology& topology : config_.topologies) names.push_back(topology.name);
    return fmt::format("Packet({})", scenario::joined(names));
  }
  core::NodeId nodes() const override { return nodes_; }
  double line_rate_gbps() const override { return line_rate_gbps_; }

  scenario::HardwareCounts hardware() const override {
    const std::uint64_t ports = links_.optical_ports();
    return {.transmitters = ports,
            .receivers = ports,
            .wavelengths = ports > 0 ? 1U : 0U,
            .electrical_routers = config_.topologies.front().routers(),
            .crosspoints = config_.plan.switches.size()};
  }

  optics::Components* components() override {
    return links_.optical_ports() > 0 ? &*config_.media.optics : nullptr;
  }
  std::vector<optics::Path> paths() const override { return links_.paths(config_.media); }
  std::vector<scenario::FailureTarget> failure_targets() const override {
    return packet_failure_targets(config_);
  }

  core::NodeId group_nodes() const override {
    const topology::Topology& first = config_.topologies.front();
    const std::vector<std::uint32_t>& numbers = first.parameters;
    if (first.family == topology::Family::dragonfly) return numbers[0] * numbers[1];
    if (first.family == topology::Family::leaf_spine) return numbers[2];
    return has_pods(first.family) ? nodes_ / numbers[0] : 0;
  }

  std::vector<std::uint32_t> node_grid() const override {
    return topology::grid_sides(config_.topologies.front());
  }

  std::string capacity_key(std::string_view /*resource*/) const override {
    return config_.media.optics && !is_limited_by_clock() ? "optics.lanes" : "fabric.clock_mhz";
  }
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
    links_.describe(result);
    describe_switches(config_, numberings_, result);
    for (const std::string& warning : topology::warnings_of(config_.topologies)) result.warn(warning);
    if (config_.media.optics) describe_optics(result);
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    require_change_times(scenario, config_);
    const auto ports = static_cast<double>(2 * config_.topologies.front().links.size() + nodes_);
    scenario::require_memory(ports * (128 + 16 * config_.link.vcs),
                             fmt::format("{} with fabric.vcs = {}", title(), config_.link.vcs));
    return {[this](core::Context& context) { return build_network(context); },
            [this](double peak) { return buffer_limit(peak); }, packets_in_flight()};
  }

 private:
  scenario::BuiltFabric build_network(core::Context& context) const {
    auto network = std::make_unique<fabrics::PacketNetwork>("packet", context, config_);
    const auto report = [this, &context, &built = *network](scenario::Result& result) {
      if (!config_.changes.empty()) report_reconfiguration(config_, built, context.wheel.last_call(), result);
      if (config_.ber > 0 && !result.errors)
        result.errors = {context.activity.bits_at_risk, context.activity.bit_errors};
    };
    return {std::move(network), report};
  }

  std::optional<scenario::Bottleneck> buffer_limit(double peak) const {
    if (peak >= 0.9) return std::nullopt;  // Larger buffers would gain little.
    const std::uint64_t credit_loop = credit_loop_cycles();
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

  std::uint64_t credit_loop_cycles() const {
    return config_.router_cycles + 2 * links_.slowest_link_cycles() + 1 + config_.credit_cycles;
  }

  /// Covers the round trip of the longest path, which is at most twice the longest from one router.
  std::uint64_t packets_in_flight() const {
    if (!links_.has_flight()) return 0;
    const topology::Topology& first = config_.topologies.front();
    std::vector<std::uint32_t> distances =
        distances_from(topology::Adjacency(first), first.processor_routers().front());
    std::erase(distances, topology::unreachable);
    return 4 * std::ranges::max(distances) * (config_.router_cycles + links_.slowest_link_cycles()) /
           config_.packet_flits;
  }

  bool is_limited_by_clock() const { return line_rate_gbps_ < config_.media.optics->data_rate_gbps(); }

  void describe_optics(scenario::Result& result) const {
    if (links_.optical_ports() == 0) result.warn("no link between routers is optical, so there is no budget");
    if (is_limited_by_clock()) {
      result.warn(fmt::format(
          "the routers carry {:g} Gb/s of the links' {:g}; raise fabric.clock_mhz or fabric.flit_bytes",
          line_rate_gbps_, config_.media.optics->data_rate_gbps()));
    }
    warn_about_reach(reach_m_, links_.longest_fibre_m(), result);
    if (result.budget && result.budget->margin_db < 0 && config_.media.passive_switches &&
        max_passes_of(config_.plan) > 1)
      add_remedy("plan the switches with fabric.max_passes=1, which may need a higher fabric.radix", result);
  }

  /// All links carry one flit per cycle. With optical links that is the slower of their flit rate and the
  /// routers' clock, and the routers' pipeline keeps its time.
  void read_clock(scenario::Scenario& scenario) {
    const std::optional<optics::Components>& optics = config_.media.optics;
    const double clock_mhz = scenario.number(packet_key::clock);
    if (optics) {
      const double bytes =
          std::clamp(std::ceil(125 * optics->data_rate_gbps() / clock_mhz), 8.0, packet_key::flit.max);
      scenario.set_default(packet_key::flit,
                           std::to_string(std::bit_ceil(static_cast<std::uint32_t>(bytes))));
      reach_m_ = scenario.optional_number(optics_key::reach);
    }
    config_.link = {.cycle = core::from_ns(1e3 / clock_mhz), .flit_bytes = scenario.count(packet_key::flit)};
    config_.router_cycles = scenario.count(packet_key::router);
    line_rate_gbps_ = config_.link.rate_gbps();
    if (!optics) return;

    const auto flit_time =
        static_cast<core::Time>(std::ceil(8e3 * config_.link.flit_bytes / optics->data_rate_gbps() - 1e-6));
    if (!scenario.given(packet_key::clock)) {
      config_.link.cycle = flit_time;
      scenario.resolve(packet_key::clock, 1e6 / static_cast<double>(flit_time));
    }
    if (config_.link.cycle > flit_time) return;
    line_rate_gbps_ = optics->data_rate_gbps();
    const core::Time pipeline = config_.router_cycles * std::exchange(config_.link.cycle, flit_time);
    config_.router_cycles = static_cast<std::uint32_t>(config_.link.next_edge(pipeline) / flit_time);
  }

  void read_router(scenario::Scenario& scenario) {
    config_.link.vcs = scenario.count(packet_key::vcs);
    config_.link_cycles = scenario.count(packet_key::link);
    config_.credit_cycles = scenario.count(packet_key::credit);
    links_ = LinkSurvey(config_);
    if (links_.has_flight()) {
      const std::uint64_t packet =
          scenario.is_unset(packet_key::packet) ? config_.packet_flits : scenario.count(packet_key::packet);
      const std::uint64_t flits = (credit_loop_cycles() / packet + 2) * packet;
      scenario.set_default(
          packet_key::buffer,
          std::to_string(std::min(flits, static_cast<std::uint64_t>(packet_key::buffer.max))));
    }
    config_.link.buffer_flits = scenario.count(packet_key::buffer);
    config_.packet_flits = scenario.is_unset(packet_key::packet)
                               ? std::min(config_.packet_flits, config_.link.buffer_flits)
                               : scenario.count(packet_key::packet);
    scenario.resolve(packet_key::packet, config_.packet_flits);
    if (config_.packet_flits > config_.link.buffer_flits) {
      scenario.reject(packet_key::packet, fmt::format("a packet must fit one buffer, and {} is {}",
                                                      packet_key::buffer.name, config_.link.buffer_flits));
    }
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
  double line_rate_gbps_ = 0;
  std::vector<topology::Renumbering> numberings_;
  LinkSurvey links_;
  std::optional<double> reach_m_;
};

}  // namespace

void add_packet_fabric(scenario::Registry& all) {
  std::ranges::copy(fabrics::built_in_routing_algorithms(), std::back_inserter(all.routing_algorithms));
  std::vector<scenario::Key> keys{packet_key::topology, packet_key::routing,    packet_key::vcs,
                                  packet_key::buffer,   packet_key::packet,     packet_key::flit,
                                  packet_key::clock,    packet_key::router,     packet_key::link,
                                  packet_key::credit,   packet_key::arbitration};
  for (const auto& more : {scenario::topology_file_keys(), packet_link_keys(), reconfiguration_keys()})
    std::ranges::copy(more, std::back_inserter(keys));
  all.fabrics.push_back(
      {{"packet",
        "Packet routers with electrical or optical links, on any topology, which crosspoint switches can "
        "change",
        keys},
       [](scenario::Scenario& scenario) { return std::make_unique<PacketDesign>(scenario); }});
}

}  // namespace lightloom::systems
