#include "lightloom/models/fabrics/highway/highway_network.hpp"
#include "lightloom/models/fabrics/highway/switched_cluster.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/node_keys.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"
#include "lightloom/platforms/workloads/bsp/bsp_program.hpp"

namespace lightloom::systems {
namespace highway_key {

using scenario::Key;

constexpr Key nodes = Key::integer("fabric.nodes", "", 1, 1024, "Number of hosts");
constexpr Key buses =
    Key::integer("fabric.buses", "1", 1, 1024, "Number of parallel buses, each with its own transceivers");
constexpr Key transceivers =
    Key::integer("fabric.transceivers", "16384", 2, 1 << 24, "Transceivers per array per bus");
constexpr Key efficiency =
    Key::number("fabric.relay_efficiency", "0.95", 0.5, 1,
                "Fraction of a channel's optical power, and so of its rate, left after each relay");
constexpr Key min_link = Key::number("fabric.min_link_gbps", "1", 1e-3, 1e6,
                                     "Minimum rate of a logical link; a slower highway is rejected");
constexpr Key spacing = Key::number("fabric.spacing_m", "1", 0, 1e4, "Distance between adjacent arrays");
constexpr Key array_delay = Key::number("fabric.array_ns", "20", 0, 1e6,
                                        "Array-to-array delay for combining, routing and conversion");
constexpr Key host_rate =
    Key::number("fabric.host_gbps", "1", 0.001, 1e4, "Rate of a host's link in each direction");
constexpr Key host_delay =
    Key::number("fabric.host_latency_ns", "10000", 0, 1e9, "One-way latency between a host and its array");
constexpr Key buffer = Key::integer("fabric.buffer_bytes", "16777216", 1, 1e12,
                                    "Buffer size per array, half for each direction");
constexpr Key packet = Key::integer("fabric.packet_bytes", "2048", 1, 65536, "Maximum payload per packet");
constexpr Key header =
    Key::integer("fabric.header_bytes", "4", 0, 1024, "Header size per packet, excluding the 4-byte CRC");
constexpr Key switch_rate =
    Key::number("fabric.switch_gbps", "1.3", 0.001, 1e6, "Switch bandwidth, shared by all hosts");
constexpr Key switch_delay =
    Key::number("fabric.latency_ns", "10000", 0, 1e9, "Host-to-host latency, excluding serialisation");

}  // namespace highway_key

namespace {

class HighwayDesign final : public scenario::FabricDesign, public workloads::StreamingDesign {
 public:
  explicit HighwayDesign(scenario::Scenario& scenario) {
    scenario.set_default({.name = "optics.rate_gbps"}, "1");
    scenario.set_default({.name = "optics.laser_dbm"}, "-5");
    config_.nodes = scenario.count(highway_key::nodes);
    config_.optics = read_components(scenario);
    config_.bus = {.channel_gbps = config_.optics.data_rate_gbps(),
                   .transceivers = scenario.count(highway_key::transceivers),
                   .buses = scenario.count(highway_key::buses),
                   .relay_efficiency = scenario.number(highway_key::efficiency),
                   .spacing_m = scenario.number(highway_key::spacing),
                   .array_ns = scenario.number(highway_key::array_delay)};
    config_.host = {scenario.number(highway_key::host_rate), scenario.number(highway_key::host_delay)};
    config_.bandwidth_per_rate =
        config_.optics.transceiver.detector.bandwidth_hz / (config_.bus.channel_gbps * 1e9);
    config_.optics.transceiver.detector.bandwidth_hz = config_.detector_bandwidth_hz(config_.farthest());
    refuse_slow_links(scenario);
  }

  std::string title() const override {
    const std::uint32_t buses = config_.bus.buses;
    return buses == 1 ? fmt::format("highway({})", nodes())
                      : fmt::format("highway({}, {} buses)", nodes(), buses);
  }
  core::NodeId nodes() const override { return config_.nodes; }
  double line_rate_gbps() const override { return config_.host.gbps; }
  std::string default_cost_table() const override { return "pc"; }

  scenario::HardwareCounts hardware() const override {
    const devices::TransceiverPool pool = config_.pool();
    std::uint64_t in_use = 0;
    for (core::NodeId other = 1; other < nodes(); ++other)
      in_use += nodes() * pool.transceivers_at(devices::ring_distance(0, other, nodes()));
    return {.transmitters = in_use,
            .max_lit_lasers = in_use,
            .receivers = in_use,
            .wavelengths = 1,
            .electrical_routers = nodes()};
  }

  optics::Components* components() override { return &config_.optics; }
  std::vector<optics::Path> paths() const override { return {config_.weakest_path()}; }

  std::string capacity_key(std::string_view resource) const override {
    const bool is_host_link = resource.starts_with("uplink") || resource.starts_with("downlink");
    return std::string(is_host_link ? highway_key::host_rate.name : highway_key::transceivers.name);
  }
  scenario::FabricDrawing draw() const override { return draw_highway(nodes()); }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    return {
        scenario::link_target(nodes(), "node"),
        scenario::without_degrading(scenario::numbered_target("router", nodes(), "array", core::router_id)),
        scenario::numbered_target("laser", nodes(), "array", core::laser_id)};
  }

  void describe(scenario::Result& result) const override {
    const devices::TransceiverPool pool = config_.pool();
    const double bandwidth = planning::link_bandwidth_gbps(config_.bus, nodes());
    const double latency = planning::link_latency_ns(config_.bus, nodes());
    result.own_fields.set("link.bandwidth_gbps", bandwidth)
        .set("link.allocated_gbps", pool.link_gbps())
        .set("link.latency_ns", latency)
        .set("link.nearest_transceivers", pool.transceivers_at(1))
        .set("link.farthest_transceivers", pool.transceivers_at(config_.farthest()));
    result.remarks.push_back(
        {"link",
         fmt::format("{:.4g} Gb/s per pair with whole transceivers; closed form {:.4g} Gb/s, {:.1f} ns",
                     pool.link_gbps(), bandwidth, latency)});
  }

  planning::BspMachine bsp_machine(scenario::Scenario& scenario) const override {
    // The paper counts a comparison and a move as one operation each.
    const node::ProcessorConfig processor = read_processor(scenario, *this);
    return {config_.host,
            {planning::link_bandwidth_gbps(config_.bus, nodes()),
             planning::link_latency_ns(config_.bus, nodes())},
            core::to_ns(processor.cycle) * (processor.costs.compare + processor.costs.move) / 2};
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    fabrics::HighwayConfig config = config_;
    config.buffer_bytes = scenario.integer(highway_key::buffer);
    config.packet_bytes = scenario.count(highway_key::packet);
    config.header_bytes = scenario.count(highway_key::header);
    if (const std::uint64_t needed = config.array(0).min_buffer_bytes(); config.buffer_bytes < needed) {
      scenario.reject(
          highway_key::buffer,
          fmt::format("buffering one packet per direction takes {} bytes, with fabric.packet_bytes = {}",
                      needed, config.packet_bytes));
    }
    const auto build = [config](core::Context& context) {
      auto network = std::make_unique<fabrics::HighwayNetwork>("highway", context, config);
      const auto report = [&built = *network](scenario::Result& result) { report_arrays(built, result); };
      return scenario::BuiltFabric{std::move(network), report};
    };
    return {build, [config](double /*peak*/) { return buffer_limit(config); }};
  }

 private:
  static std::optional<scenario::Bottleneck> buffer_limit(const fabrics::HighwayConfig& config) {
    // A packet reserves space in an array's buffer as soon as it leaves the previous stage.
    const double delay_ns = config.host.latency_ns + planning::link_latency_ns(config.bus, config.nodes);
    const double needed =
        2 * (config.host.gbps * delay_ns / 8 + static_cast<double>(config.array(0).min_buffer_bytes()));
    if (static_cast<double>(config.buffer_bytes) >= needed) return std::nullopt;
    return scenario::Bottleneck::protocol(
        "fabric.buffer_bytes", fmt::format("the links need about {:.0f} bytes to stay busy", needed));
  }

  static void report_arrays(const fabrics::HighwayNetwork& network, scenario::Result& result) {
    devices::SmartPixelArray::Counts all;
    for (core::NodeId node = 0; node < network.nodes(); ++node) {
      const devices::SmartPixelArray::Counts& counts = network.array(node).counts();
      all.staged_bytes += counts.staged_bytes;
      all.held_bytes += counts.held_bytes;
      all.combined_packets += counts.combined_packets;
      all.peak_bytes = std::max(all.peak_bytes, counts.peak_bytes);
    }
    result.own_fields.set("arrays.staged_bytes", all.staged_bytes)
        .set("arrays.held_bytes", all.held_bytes)
        .set("arrays.combined_packets", all.combined_packets)
        .set("arrays.peak_bytes", all.peak_bytes);
  }

  void refuse_slow_links(scenario::Scenario& scenario) const {
    const double wanted = scenario.number(highway_key::min_link);
    const double needed =
        devices::TransceiverPool::needed(config_.channel_rates(), wanted / config_.bus.buses);
    if (needed <= config_.bus.transceivers) return;
    scenario.reject(highway_key::nodes,
                    fmt::format("links of {} Gb/s would need {:.12g} transceivers per array per bus, and "
                                "fabric.transceivers is {}. Use fewer nodes, more fabric.buses, or a lower "
                                "fabric.min_link_gbps: these links reach {:.4g} Gb/s",
                                wanted, needed, config_.bus.transceivers, config_.pool().link_gbps()));
  }

  fabrics::HighwayConfig config_;
};

class SwitchedClusterDesign final : public scenario::FabricDesign {
 public:
  explicit SwitchedClusterDesign(scenario::Scenario& scenario)
      : config_{scenario.count(highway_key::nodes),
                scenario.number(highway_key::host_rate),
                {scenario.number(highway_key::switch_rate), scenario.number(highway_key::switch_delay)}} {}

  std::string title() const override { return fmt::format("cluster({})", nodes()); }
  core::NodeId nodes() const override { return config_.nodes; }
  double line_rate_gbps() const override { return config_.host_gbps; }
  std::string default_cost_table() const override { return "pc"; }
  scenario::HardwareCounts hardware() const override { return {.electrical_routers = 1}; }
  std::string capacity_key(std::string_view resource) const override {
    return std::string(resource == "switch" ? highway_key::switch_rate.name : highway_key::host_rate.name);
  }

  scenario::FabricDrawing draw() const override { return draw_cluster(nodes()); }
  scenario::MapLabels map_labels() const override { return {.resources = {{"switch", "switch"}}}; }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    return {scenario::without_degrading(
                scenario::numbered_target("link", nodes(), "host", fabrics::SwitchedCluster::host_link_id)),
            scenario::without_degrading(scenario::numbered_target("router", 1, "switch", core::router_id))};
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    fabrics::SwitchedCluster::Config config = config_;
    config.packet_bytes = scenario.count(highway_key::packet);
    config.framing_bytes = scenario.count(highway_key::header) + devices::SmartPixelArray::Config::crc_bytes;
    return {[config](core::Context& context) {
      return scenario::BuiltFabric{std::make_unique<fabrics::SwitchedCluster>("cluster", context, config)};
    }};
  }

 private:
  fabrics::SwitchedCluster::Config config_;
};

}  // namespace

void add_highway_fabric(scenario::Registry& all) {
  using namespace highway_key;
  all.fabrics.push_back(
      {{"highway",
        "Hosts with smart-pixel arrays on free-space buses, and a logical link for each pair",
        {nodes, buses, transceivers, efficiency, min_link, spacing, array_delay, host_rate, host_delay,
         buffer, packet, header}},
       [](scenario::Scenario& scenario) { return std::make_unique<HighwayDesign>(scenario); },
       {"fabric.nodes"}});
  all.fabrics.push_back(
      {{"cluster",
        "The highway's electrical baseline: the same hosts on one switch",
        {nodes, host_rate, switch_rate, switch_delay, packet, header}},
       [](scenario::Scenario& scenario) { return std::make_unique<SwitchedClusterDesign>(scenario); }});
}

}  // namespace lightloom::systems
