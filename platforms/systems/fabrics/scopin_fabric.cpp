#include <algorithm>
#include <bit>

#include "lightloom/models/fabrics/scopin/scopin_csma.hpp"
#include "lightloom/models/fabrics/scopin/scopin_reservation.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace scopin_key {

using scenario::Key;

constexpr Key cluster_size =
    Key::integer("fabric.cluster_size", "", 2, 4096, "Nodes per cluster; a power of two");
constexpr Key rows = Key::integer("fabric.rows", "", 1, 256, "Rows in the torus of clusters");
constexpr Key cols = Key::integer("fabric.cols", "", 1, 256, "Columns in the torus of clusters");
constexpr Key star =
    Key::number("fabric.star_m", "2", 0, 1e4,
                "Fibre length from a laser, through a star, to a receiver or the routing node");
constexpr Key fibre =
    Key::number("fabric.fibre_m", "2", 0, 1e5, "Fibre length between adjacent routing nodes");
constexpr Key coupler =
    Key::tolerance("fabric.coupler_db", "2", 0, 100,
                   "Coupling loss between the stars and the fibres, counted once per path");
constexpr Key routing_node = Key::tolerance("fabric.routing_node_db", "2", 0, 100,
                                            "Loss of a routing node and its coupler, counted once per fibre");
constexpr Key gain =
    Key::tolerance("fabric.gain_db", "0", 0, 40, "Gain of the amplifier on each fibre; 0 for no amplifiers");
constexpr Key accounting = Key::choice("optics.accounting", "physical", "physical published",
                                       "Budget method; published follows the paper: no splitting loss on a "
                                       "remote path, no fibre loss, and equal noise on both levels");
constexpr Key failed_fibres =
    Key::list("faults.fibres", "", "Failed links, each named by its two clusters, as in 0-1");
constexpr Key failed_routers =
    Key::list("faults.routing_nodes", "", "Clusters whose routing nodes have failed");
constexpr Key failed_lasers = Key::list("faults.lasers", "", "Nodes whose lasers have failed");
constexpr Key payload = Key::integer("fabric.packet_bytes", "256", 1, 65536, "Maximum payload per burst");
constexpr Key framing =
    Key::integer("fabric.framing_bytes", "8", 4, 1024, "Size of the header and CRC sent with each payload");
constexpr Key access = Key::choice("fabric.access", "csma-cd", "csma-cd reservation",
                                   "Medium access method; reservation has no collisions");
constexpr Key jam = Key::integer("fabric.jam_bytes", "4", 1, 1024,
                                 "With csma-cd: length of the jam signal sent after a collision");
constexpr Key persistence = Key::number("fabric.persistence", "1", 0.001, 1,
                                        "With csma-cd: probability of transmitting in an idle slot");
constexpr Key backoff =
    Key::integer("fabric.backoff_limit", "auto", 0, 21,
                 "With csma-cd: maximum back-off exponent; auto is log2(nodes) + 1, and at least 10", "auto");
constexpr Key attempts = Key::integer("fabric.attempts", "256", 1, 10000,
                                      "With csma-cd: maximum attempts before a packet is lost");
constexpr Key request = Key::number(
    "fabric.request_ns", "auto", 0, 1e9,
    "With reservation: delay from a request to its grant; auto is twice the packet's flight time", "auto");

}  // namespace scopin_key

namespace {

/// Returns a phrase such as "cluster 0 is" or "clusters 0, 1 are". A long list is truncated.
std::string counted_parts(std::string_view noun, const std::vector<std::uint32_t>& numbers) {
  constexpr std::size_t max_named = 8;
  std::vector<std::string> names(std::min(numbers.size(), max_named));
  for (std::size_t index = 0; index < names.size(); ++index) names[index] = std::to_string(numbers[index]);
  if (numbers.size() == 1) return fmt::format("{} {} is", noun, names.front());
  return fmt::format(
      "{}s {}{} are", noun, scenario::joined(names),
      numbers.size() > max_named ? fmt::format(" and {} more", numbers.size() - max_named) : "");
}

class ScopinDesign final : public scenario::FabricDesign {
 public:
  explicit ScopinDesign(scenario::Scenario& scenario) {
    read_shape(scenario);
    config_.optics = read_components(scenario);
    read_grid(scenario);
    read_star_excess(scenario, config_.optics);
    read_guard_time(scenario, config_.optics);
    config_.published_accounting = scenario.choice(scopin_key::accounting) == "published";
    optics::Detector& detector = config_.optics.transceiver.detector;
    detector.equal_noise_on_both_levels = config_.published_accounting;
    if (config_.grid.filter_ghz) detector.filter_hz = *config_.grid.filter_ghz * 1e9;
    (config_.published_accounting ? read_fibre_index : read_fibre)(scenario, config_.optics);
    config_.star_m = scenario.number(scopin_key::star);
    for (const std::string& node : failures(scenario, scopin_key::failed_lasers)) {
      config_.failed_lasers.insert(index_in(scenario, scopin_key::failed_lasers, node, nodes()));
    }
    if (config_.torus.clusters() > 1) read_torus(scenario);
  }

  std::string title() const override {
    return fmt::format("SCOPIN({}x{} clusters of {})", config_.torus.rows(), config_.torus.cols(),
                       config_.cluster_size);
  }
  core::NodeId nodes() const override { return config_.nodes(); }
  core::NodeId group_nodes() const override { return config_.cluster_size; }
  double line_rate_gbps() const override { return config_.optics.data_rate_gbps(); }

  scenario::HardwareCounts hardware() const override {
    const std::uint64_t clusters = config_.torus.clusters();
    const std::uint64_t fibres = config_.torus.fibres();
    return {.transmitters = nodes(),
            .max_lit_lasers = nodes() - config_.failed_lasers.size(),
            .receivers = nodes(),
            .tunable_devices = 2 * std::uint64_t{nodes()},
            .wavelengths = plan().wavelengths(),
            .couplers = clusters + fibres,
            .optical_routers = clusters > 1 ? clusters : 0,
            .amplifiers = config_.gain ? fibres : 0,
            .ports_per_channel = config_.cluster_size};
  }

  optics::Components* components() override { return &config_.optics; }
  std::vector<optics::Path> paths() const override { return config_.paths(); }

  std::vector<std::string> broken_paths() const override {
    std::vector<std::string> broken;
    if (const std::vector<std::uint32_t> clusters = config_.torus.cut_off_clusters(); !clusters.empty())
      broken.push_back(counted_parts("cluster", clusters) + " cut off from the rest by failures");
    if (!config_.failed_lasers.empty()) {
      const std::vector<std::uint32_t> silent(config_.failed_lasers.begin(), config_.failed_lasers.end());
      broken.push_back(counted_parts("node", silent) + " unable to send because of a laser failure");
    }
    return broken;
  }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    const std::uint32_t clusters = config_.torus.clusters();
    std::vector targets{scenario::numbered_target("laser", nodes(), "node", core::laser_id),
                        scenario::numbered_target("coupler", clusters, "cluster", core::coupler_id)};
    if (clusters == 1) return targets;
    if (clusters > fabrics::FibreTorus::max_clusters_with_failures) {
      const auto refuse_size = [](const std::string& /*name*/,
                                  core::FailureEvent::Action /*action*/) -> std::vector<core::PartId> {
        scenario::refuse("failures are routed around in at most {} clusters",
                         fabrics::FibreTorus::max_clusters_with_failures);
      };
      targets.insert(targets.end(), {{"router", "0", refuse_size}, {"link", "0-1", refuse_size}});
      return targets;
    }
    targets.push_back(scenario::numbered_target("router", clusters, "cluster", core::router_id));
    targets.push_back(
        {"link", "0-1", [this, clusters](const std::string& name, core::FailureEvent::Action /*action*/) {
           const auto [one, other] = scenario::part_pair(name, clusters, "cluster");
           if (!config_.torus.fibre_between(one, other))
             scenario::refuse("no fibre joins clusters {} and {}", one, other);
           return std::vector{core::link_id(one, other)};
         }});
    return targets;
  }

  std::string capacity_key(std::string_view /*resource*/) const override { return "optics.rate_gbps"; }
  scenario::FabricDrawing draw() const override {
    return draw_scopin(config_.cluster_size, config_.torus.rows(), config_.torus.cols());
  }
  scenario::MapLabels map_labels() const override {
    return {.resources = {{"star", "cluster"}, {"fibre", "cluster"}}};
  }

  void describe(scenario::Result& result) const override {
    describe_plan(result);
    result.own_fields.set("scopin.longest_route", config_.torus.longest_distance());
    if (!failed_.empty()) result.remarks.push_back({"failed", scenario::joined(failed_, "; ")});
    if (config_.published_accounting && config_.torus.longest_distance() > 0) {
      result.warn(fmt::format(
          "optics.accounting = published leaves {:.2f} dB of splitting loss out of the remote path",
          2 * optics::Decibels::from_ratio(config_.cluster_size).value));
    }
    if (config_.torus.longest_distance() > 0 && !closes(config_)) suggest_gain(result);
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    fabrics::ScopinConfig config = config_;
    config.payload_bytes = scenario.count(scopin_key::payload);
    config.framing_bytes = scenario.count(scopin_key::framing);
    if (scenario.choice(scopin_key::access) == "reservation") {
      const std::optional<double> request_ns = scenario.optional_number(scopin_key::request);
      const auto request = request_ns ? std::optional(core::from_ns(*request_ns)) : std::nullopt;
      return {[config, request](core::Context& context) {
        return with_report(std::make_unique<fabrics::ScopinReservation>("scopin", context, config, request),
                           config, false);
      }};
    }
    const auto build = [config, rules = read_csma_rules(scenario)](core::Context& context) {
      return with_report(std::make_unique<fabrics::ScopinCsma>("scopin", context, config, rules), config,
                         true);
    };
    return {build,
            scenario::always_limited_by(
                "CSMA/CD contention", "collisions and back-off leave the wavelengths idle", "fabric.access")};
  }

 private:
  planning::WavelengthPlan plan() const { return planning::WavelengthPlan(config_.cluster_size); }

  fabrics::CsmaRules read_csma_rules(scenario::Scenario& scenario) const {
    const auto automatic = std::max(10U, static_cast<std::uint32_t>(std::bit_width(nodes() - 1)) + 1);
    const std::uint32_t limit =
        scenario.is_unset(scopin_key::backoff) ? automatic : scenario.count(scopin_key::backoff);
    scenario.resolve(scopin_key::backoff, limit);
    const fabrics::CsmaRules rules{scenario.count(scopin_key::jam), scenario.number(scopin_key::persistence),
                                   limit, scenario.count(scopin_key::attempts)};
    if (limit == 0 && rules.persistence == 1) {
      scenario.reject(scopin_key::backoff,
                      "with fabric.persistence = 1, senders that collide once would do so for ever");
    }
    return rules;
  }

  static scenario::BuiltFabric with_report(std::unique_ptr<fabrics::ScopinAccess> access,
                                           const fabrics::ScopinConfig& config, bool is_csma) {
    const core::Time packet_time = config.packet_time(config.payload_bytes);
    const auto report = [&counts = access->counts(), packet_time, is_csma](scenario::Result& result) {
      result.own_fields.set("scopin.bursts", counts.bursts)
          .set("scopin.collisions", counts.collisions)
          .set("scopin.busy_receivers", counts.busy_receivers)
          .set("scopin.longest_wait_ns", core::to_ns(counts.longest_wait));
      result.remarks.push_back(
          {"access", fmt::format("{}: {} bursts, of which {} collided and {} found the receiver busy",
                                 is_csma ? "CSMA/CD" : "reservation", counts.bursts, counts.collisions,
                                 counts.busy_receivers)});
      constexpr core::Time starvation_packets = 100;
      if (!is_csma || counts.longest_wait <= starvation_packets * packet_time) return;
      result.warn(fmt::format(
          "node {} waited {:.0f} ns to send one packet: CSMA/CD lets a busy sender keep a wavelength, "
          "and fabric.access=reservation does not",
          counts.longest_waiter, core::to_ns(counts.longest_wait)));
    };
    return {std::move(access), report};
  }

  void read_shape(scenario::Scenario& scenario) {
    constexpr core::NodeId max_nodes = 1 << 20;
    config_.cluster_size = scenario.count(scopin_key::cluster_size);
    if (!std::has_single_bit(config_.cluster_size))
      scenario.reject(scopin_key::cluster_size, "it must be a power of two");
    const std::uint32_t rows = scenario.count(scopin_key::rows);
    config_.torus = fabrics::FibreTorus(rows, scenario.count(scopin_key::cols));
    if (nodes() > max_nodes)
      scenario.reject(scopin_key::rows, fmt::format("{} has more than {} nodes", title(), max_nodes));
  }

  void read_grid(scenario::Scenario& scenario) {
    const std::uint32_t lanes = config_.optics.lanes;
    if (config_.optics.fibres_per_port() > 1) {
      scenario.reject(
          {.name = "optics.multiplexer"},
          "on SCOPIN a port's lanes are a band of wavelengths in one fibre, so they need a multiplexer");
    }
    config_.grid = read_channel_grid(
        scenario, config_.optics, plan().wavelengths() * lanes,
        fmt::format("the wavelength plan for fabric.cluster_size = {}{}", config_.cluster_size,
                    lanes > 1 ? fmt::format(" and optics.lanes = {}", lanes) : ""));
  }

  void read_torus(scenario::Scenario& scenario) {
    config_.fibre_m = scenario.number(scopin_key::fibre);
    config_.coupler = read_loss(scenario, scopin_key::coupler);
    config_.routing_node = read_loss(scenario, scopin_key::routing_node);
    if (const optics::Loss gain = read_loss(scenario, scopin_key::gain); gain.max.value > 0) {
      config_.gain = gain;
      config_.noise_figure = read_noise_figure(scenario);
    }

    const std::uint32_t clusters = config_.torus.clusters();
    std::vector<fabrics::FibreTorus::Link> links;
    for (const std::string& link : failures(scenario, scopin_key::failed_fibres)) {
      const std::size_t dash = link.find('-');
      if (dash == std::string::npos)
        scenario.reject(scopin_key::failed_fibres, "a link is named by its two clusters, as in 0-1");
      links.emplace_back(index_in(scenario, scopin_key::failed_fibres, link.substr(0, dash), clusters),
                         index_in(scenario, scopin_key::failed_fibres, link.substr(dash + 1), clusters));
    }
    std::vector<std::uint32_t> routers;
    for (const std::string& cluster : failures(scenario, scopin_key::failed_routers)) {
      routers.push_back(index_in(scenario, scopin_key::failed_routers, cluster, clusters));
    }
    try {
      config_.torus.fail(links, routers);
    } catch (const BadInput& error) {
      scenario.reject(links.empty() ? scopin_key::failed_routers : scopin_key::failed_fibres, error.what());
    }
  }

  /// Reads a list of failed parts, and records it for the summary.
  std::vector<std::string> failures(scenario::Scenario& scenario, const scenario::Key& key) {
    std::vector<std::string> items = scenario.list(key);
    if (!items.empty()) failed_.push_back(fmt::format("{} = {}", key.name, scenario::joined(items)));
    return items;
  }

  static std::uint32_t index_in(const scenario::Scenario& scenario, const scenario::Key& key,
                                const std::string& text, std::uint32_t count) {
    const std::optional<std::uint32_t> index = scenario::parse_index(text, count);
    if (!index)
      scenario.reject(key, fmt::format("\"{}\" is not a whole number from 0 to {}", text, count - 1));
    return *index;
  }

  void describe_plan(scenario::Result& result) const {
    const planning::WavelengthPlan wavelengths = plan();
    const auto listed = [](const std::vector<std::uint32_t>& all) {
      return scenario::Value::List(all.begin(), all.end());
    };
    scenario::Value::List members;
    for (std::uint32_t member = 0; member < config_.cluster_size; ++member) {
      members.push_back(scenario::Value()
                            .set("transmitter_group", wavelengths.transmitter_group(member))
                            .set("receiver_group", wavelengths.receiver_group(member))
                            .set("sends_on", listed(wavelengths.of_transmitter(member)))
                            .set("listens_on", listed(wavelengths.of_receiver(member))));
    }
    const std::uint32_t channels =
        config_.grid.usable_channels(config_.optics.transceiver.detector.wavelength_nm);
    result.own_fields.set("scopin.channels", channels).set("scopin.plan", std::move(members));
    const std::uint32_t lanes = config_.optics.lanes;
    result.remarks.push_back(
        {"plan", fmt::format("{} of {} {}; {} per transmitter, and {} per receiver",
                             wavelengths.wavelengths(), config_.usable_bands(),
                             lanes > 1 ? fmt::format("bands of {} channels", lanes) : "channels",
                             wavelengths.groups(), wavelengths.group_size())});
  }

  static bool closes(const fabrics::ScopinConfig& config) {
    return std::ranges::all_of(config.paths(), [&](const optics::Path& path) {
      return link_budget(path, config.optics.transceiver).closes();
    });
  }

  void suggest_gain(scenario::Result& result) const {
    constexpr double steps_per_decibel = 20;
    fabrics::ScopinConfig trial = config_;
    for (int step = 1; step <= scopin_key::gain.max * steps_per_decibel; ++step) {
      const double gain = step / steps_per_decibel;
      trial.gain = optics::Loss::exactly({gain});
      if (!closes(trial)) continue;
      result.own_fields.set("scopin.least_gain_db", gain);
      const std::string remedy = fmt::format(
          "amplify each fibre: fabric.gain_db={} is the minimum that closes the budget, at a noise figure of "
          "{} dB",
          gain, trial.noise_figure.value);
      add_remedy(remedy, result);
      return;
    }
  }

  fabrics::ScopinConfig config_;
  std::vector<std::string> failed_;
};

}  // namespace

void add_scopin_fabric(scenario::Registry& all) {
  using namespace scopin_key;
  all.fabrics.push_back(
      {{"scopin",
        "Clusters on broadcast-and-select stars, joined by a torus of fibres, with tunable lasers",
        {cluster_size, rows,          cols,           star,
         fibre,        coupler,       routing_node,   gain,
         accounting,   payload,       framing,        scopin_key::access,
         jam,          persistence,   backoff,        attempts,
         request,      failed_fibres, failed_routers, failed_lasers}},
       [](scenario::Scenario& scenario) { return std::make_unique<ScopinDesign>(scenario); },
       {"fabric.rows", "fabric.cols"}});
}

}  // namespace lightloom::systems
