#include "lightloom/platforms/systems/fabrics/packet_links.hpp"

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace packet_link_key {

using scenario::Key;

constexpr Key links =
    Key::choice("fabric.links", "electrical", "electrical optical",
                "What the links between routers are; optical links take their rate from optics.*");
constexpr Key length = Key::number("fabric.link_m", "2", 0, 1e8,
                                   "Length of a link between routers, unless its file gives one; an "
                                   "electrical link has none unless this is set");
constexpr Key local_length = Key::number(
    "fabric.local_link_m", "auto", 0, 1e8,
    "With a dragonfly or a fat tree: length of a link within a group or a pod; auto is fabric.link_m",
    "auto");
constexpr Key threshold =
    Key::number("fabric.electrical_up_to_m", "none", 0, 1e8,
                "With optical links: fixed links of at most this length stay electrical", "none");
constexpr Key host_latencies = Key::boolean("fabric.host_latencies", "true",
                                            "With an .anynet file that gives them: whether the latencies of "
                                            "the nodes' own links apply; BookSim 2 ignores them");

}  // namespace packet_link_key

namespace {

bool has_local_links(const topology::Topology& topology) {
  return std::ranges::any_of(topology.links,
                             [&](topology::Link link) { return is_local_link(topology, link); });
}

/// A link transmits continuously, so it has no guard time and its lasers stay on.
optics::Components read_link_optics(scenario::Scenario& scenario) {
  optics::Components optics = read_components(scenario);
  read_fibre(scenario, optics);
  optics.laser_turn_on_ns = optics.receiver_settling_ns = optics.clock_recovery_ns = 0;
  keep_lasers_on(scenario);
  if (read_laser_gating(scenario))
    scenario.reject({.name = "energy.lasers"},
                    "a link between routers transmits continuously, so its lasers are always-on");
  return optics;
}

}  // namespace

std::vector<scenario::Key> packet_link_keys() {
  using namespace packet_link_key;
  return {links, length, local_length, threshold, host_latencies};
}

void read_link_media(scenario::Scenario& scenario, fabrics::PacketConfig& config) {
  namespace key = packet_link_key;
  fabrics::LinkMedia& media = config.media;
  if (topology::Topology& first = config.topologies.front(); !first.host_cycles.empty()) {
    if (!scenario.flag(key::host_latencies)) first.host_cycles.clear();
    if (!scenario.given(key::host_latencies)) {
      first.warnings.push_back(
          fmt::format("{} gives latencies for the links of nodes, which BookSim 2 documents but ignores; "
                      "{}=false gives its result",
                      first.name, key::host_latencies.name));
    }
  }
  if (media.passive_switches) scenario.set_default(key::links, "optical");
  if (scenario.choice(key::links) == "optical") {
    media.optics = read_link_optics(scenario);
    media.electrical_up_to_m = scenario.optional_number(key::threshold);
  } else if (media.passive_switches) {
    scenario.reject(key::links, "fabric.switch = passive needs optical links");
  }
  if (media.optics || scenario.given(key::length)) media.length_m = scenario.number(key::length);
  if (scenario.given(key::local_length) && std::ranges::any_of(config.topologies, has_local_links))
    media.local_length_m = scenario.optional_number(key::local_length);
}

LinkSurvey::LinkSurvey(const fabrics::PacketConfig& config) {
  for (std::size_t index = 0; index < config.topologies.size(); ++index) {
    const topology::Topology& topology = config.topologies[index];
    const std::vector<fabrics::LinkModel> models = link_models(config, index);
    for (std::size_t link = 0; link < models.size(); ++link) {
      const fabrics::LinkModel& model = models[link];
      const core::Time switching = config.link.next_edge(model.passes * config.crosspoint_latency);
      slowest_link_cycles_ =
          std::max(slowest_link_cycles_, std::ranges::max(model.cycles) + switching / config.link.cycle);
      has_flight_ = has_flight_ || model.has_flight;
      if (model.is_optical) add_optical(topology, topology.links[link], model);
      if (index > 0) continue;
      ++(model.is_optical ? optical_links_ : electrical_links_);
      optical_ports_ += model.is_optical && model.passes == 0 ? 2 : 0;
    }
  }
  if (!config.media.optics) return;
  for (const planning::Switch& each : config.plan.switches) {
    for (const auto* side : {&each.left, &each.right})
      optical_ports_ +=
          std::ranges::count(*side, planning::SwitchPort::Kind::node, &planning::SwitchPort::kind);
  }
}

void LinkSurvey::add_optical(const topology::Topology& topology, topology::Link link,
                             const fabrics::LinkModel& model) {
  const auto named = [&] {
    const std::string switches =
        model.passes == 0 ? ""
                          : fmt::format(" through {} switch{}", model.passes, model.passes == 1 ? "" : "es");
    return NamedLink{model, fmt::format("link {}-{} of {}, {:g} m{}", topology.label(link.low),
                                        topology.label(link.high), topology.name, model.length_m, switches)};
  };
  const auto [entry, is_new] = extremes_.try_emplace(model.passes);
  auto& [longest, shortest] = entry->second;
  if (is_new || model.length_m > longest.model.length_m) longest = named();
  if (is_new || model.length_m < shortest.model.length_m) shortest = named();
}

double LinkSurvey::longest_fibre_m() const {
  double longest = 0;
  for (const auto& [passes, links] : extremes_) longest = std::max(longest, links[0].model.length_m);
  return longest;
}

std::vector<optics::Path> LinkSurvey::paths(const fabrics::LinkMedia& media) const {
  std::vector<optics::Path> paths;
  for (const bool is_circuit : {false, true}) {
    std::vector<optics::Path> candidates;
    for (const auto& [passes, links] : extremes_) {
      if ((passes > 0) != is_circuit) continue;
      for (const NamedLink& link : links)
        candidates.emplace_back(optical_path(media, link.model)).route = link.name;
    }
    if (candidates.empty()) continue;
    const auto needed_power = [&media](const optics::Path& path) {
      return link_budget(path, media.optics->transceiver).min_laser_power().value_or(optics::Dbm{HUGE_VAL});
    };
    const auto least_loss = [](const optics::Path& path) {
      return path.chain.physical_loss(optics::Corner::best_case);
    };
    paths.push_back(*std::ranges::max_element(candidates, {}, needed_power));
    paths.back().brightest = std::ranges::min_element(candidates, {}, least_loss)->chain;
  }
  return paths;
}

void LinkSurvey::describe(scenario::Result& result) const {
  if (!has_flight_) return;
  result.own_fields.set("links.optical", optical_links_)
      .set("links.electrical", electrical_links_)
      .set("links.slowest_cycles", slowest_link_cycles_);
  result.remarks.push_back({"links", fmt::format("{} optical and {} electrical; the slowest takes {} cycles",
                                                 optical_links_, electrical_links_, slowest_link_cycles_)});
}

}  // namespace lightloom::systems
