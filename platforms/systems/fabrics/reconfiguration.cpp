#include "lightloom/platforms/systems/fabrics/reconfiguration.hpp"

#include "lightloom/models/fabrics/packet/table_routing.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace reconfiguration_key {

using scenario::Key;

constexpr Key to =
    Key::list("fabric.reconfigure_to", "", "Topologies to change to, in order; repeats are allowed");
constexpr Key at = Key::list("fabric.reconfigure_at_ns", "", "Start time of each topology change");
constexpr Key radix =
    Key::integer("fabric.radix", "12", 2, 4096, "Ports on each side of a crosspoint switch");
constexpr Key latency = Key::number("fabric.crosspoint_latency_ns", "2", 0, 1e6,
                                    "Latency of a crosspoint switch (assumed); 0 if it is passive");
constexpr Key switching_time =
    Key::number("fabric.crosspoint_reconfigure_ns", "1000", 0, 1e12,
                "Downtime of a crosspoint switch per change, including relocking (assumed)");
constexpr Key pause = Key::choice("fabric.reconfigure_pause", "network", "network links",
                                  "With fabric.reconfigure_to: whether a change drains the whole network, or "
                                  "pauses only the links that change");
constexpr Key relabel = Key::boolean("fabric.relabel", "false",
                                     "With fabric.reconfigure_to: renumber the later topologies so that "
                                     "fewer links change, as `synth --relabel` does");
constexpr Key max_passes =
    Key::integer("fabric.max_passes", "2", 1, 1000,
                 "With fabric.reconfigure_to: the most switches that one link may pass through");
constexpr Key kind = Key::choice(
    "fabric.switch", "regenerating", "regenerating passive",
    "The kind of crosspoint switch; if set with only one topology, every link passes through a switch");
constexpr Key loss =
    Key::tolerance("fabric.switch_db", "2", 0, 100, "With passive switches: loss per pass (assumed)");
constexpr Key crosstalk = Key::number("fabric.switch_crosstalk_db", "-40", -200, 0,
                                      "With passive switches: power that leaks in from all other ports per "
                                      "pass, relative to the signal (assumed)");

}  // namespace reconfiguration_key

namespace {

std::string one_time_each(std::size_t changes) {
  return fmt::format("it must give one time for each of the {} entries in {}", changes,
                     reconfiguration_key::to.name);
}

std::vector<core::Time> read_change_times(scenario::Scenario& scenario, std::size_t changes) {
  const scenario::Key& key = reconfiguration_key::at;
  std::vector<core::Time> times;
  scenario::Value::List resolved;
  for (const std::string& text : scenario.list(key)) {
    const long double number = scenario::parse_number(text).value_or(-1);
    if (number < 0 || number > 1e12L)
      scenario.reject(key, fmt::format("\"{}\" is not a number from 0 to 1e12", text));
    const core::Time time = core::from_ns(static_cast<double>(number));
    if (!times.empty() && time <= times.back()) scenario.reject(key, "the times must increase");
    times.push_back(time);
    resolved.emplace_back(core::to_ns(time));
  }
  if (times.size() != changes) scenario.reject(key, one_time_each(changes));
  scenario.resolve(key, std::move(resolved));
  return times;
}

/// Returns the index of a topology in `known`, appending it if it is new.
std::uint32_t find_or_append(std::vector<topology::Topology>& known, topology::Topology named) {
  const auto index = static_cast<std::uint32_t>(
      std::ranges::find(known, named.name, &topology::Topology::name) - known.begin());
  if (index == known.size()) known.push_back(std::move(named));
  return index;
}

void read_changes(scenario::Scenario& scenario, fabrics::PacketConfig& config) {
  namespace key = reconfiguration_key;
  std::uint32_t current = 0;
  for (const std::string& name : scenario.list(key::to)) {
    const std::uint32_t next =
        find_or_append(config.topologies, scenario::load_topology(scenario, key::to, name));
    if (next == current)
      scenario.reject(key::to, fmt::format("the network is already {} at that point", name));
    config.changes.push_back({.topology = current = next});
  }
  if (config.changes.empty()) scenario.reject(key::to, "it must name a topology");
  try {
    fabrics::require_simulable(config.topologies);
  } catch (const BadInput& error) {
    scenario.reject(key::to, error.what());
  }
  if (scenario.choice(key::pause) == "links") {
    config.pause = fabrics::ChangePause::links;
    if (config.topologies.front().routers() > fabrics::TableRouting::max_routers)
      scenario.reject(key::pause, fmt::format("it needs routing tables, which hold at most {} routers",
                                              fabrics::TableRouting::max_routers));
  }
  if (!scenario.given(key::at)) return;
  const std::vector<core::Time> times = read_change_times(scenario, config.changes.size());
  for (std::size_t index = 0; index < times.size(); ++index) config.changes[index].time = times[index];
}

void read_switches(scenario::Scenario& scenario, fabrics::PacketConfig& config) {
  namespace key = reconfiguration_key;
  const std::uint32_t radix = scenario.count(key::radix);
  if (scenario.choice(key::kind) == "passive") {
    config.media.passive_switches = {read_loss(scenario, key::loss), {scenario.number(key::crosstalk)}};
    scenario.set_default(key::latency, "0");
    // Assumed: the mirrors of a MEMS switch take about 0.8 W per pair of ports.
    scenario.set_default({.name = "energy.crosspoint_mw"}, std::to_string(800 * radix));
    scenario.set_default({.name = "energy.crosspoint_pj_per_bit"}, "0");
  }
  config.crosspoint_latency = core::from_ns(scenario.number(key::latency));
  if (config.changes.empty()) {
    config.plan = planning::switch_every_link(config.topologies.front(), radix);
    return;
  }
  config.crosspoint_reconfiguration = core::from_ns(scenario.number(key::switching_time));
  const std::uint32_t max_passes = scenario.count(key::max_passes);
  try {
    config.plan = planning::synthesise(config.topologies, radix, max_passes);
  } catch (const BadInput& error) {
    scenario.reject(key::radix, error.what());
  }
}

}  // namespace

std::vector<scenario::Key> reconfiguration_keys() {
  using namespace reconfiguration_key;
  return {to,
          at,
          reconfiguration_key::pause,
          relabel,
          radix,
          max_passes,
          kind,
          loss,
          crosstalk,
          latency,
          switching_time};
}

std::vector<topology::Renumbering> read_reconfiguration(scenario::Scenario& scenario,
                                                        fabrics::PacketConfig& config) {
  namespace key = reconfiguration_key;
  std::vector<topology::Renumbering> numberings;
  if (scenario.given(key::to)) {
    read_changes(scenario, config);
    if (scenario.flag(key::relabel)) numberings = topology::closest_numberings(config.topologies);
    for (std::size_t index = 1; index < numberings.size(); ++index)
      config.topologies[index] = topology::renumbered(config.topologies[index], numberings[index]);
  } else if (scenario.given(key::at)) {
    scenario.reject(key::at, fmt::format("it needs {}", key::to.name));
  }
  if (!config.changes.empty() || scenario.given(key::kind)) read_switches(scenario, config);
  return numberings;
}

void require_change_times(const scenario::Scenario& scenario, const fabrics::PacketConfig& config) {
  if (!config.changes.empty() && !scenario.given(reconfiguration_key::at))
    scenario::refuse("{} is missing: {}", reconfiguration_key::at.name, one_time_each(config.changes.size()));
}

void describe_switches(const fabrics::PacketConfig& config, std::span<const topology::Renumbering> numberings,
                       scenario::Result& result) {
  if (!config.has_plan()) return;
  const planning::SwitchPlan& plan = config.plan;
  const std::uint32_t passes = max_passes_of(plan);
  result.own_fields.set("reconfiguration.switches", plan.switches.size())
      .set("reconfiguration.cables", plan.cables)
      .set("reconfiguration.fixed_links", plan.fixed_links.size())
      .set("reconfiguration.max_passes", passes);
  scenario::Value::List renumbering;
  for (const topology::Renumbering& numbers : numberings)
    renumbering.emplace_back(scenario::Value::List(numbers.begin(), numbers.end()));
  if (!numberings.empty()) result.own_fields.set("reconfiguration.renumbering", std::move(renumbering));
  result.remarks.push_back(
      {"switches",
       fmt::format("{} {}, of radix {}; a link passes through at most {}", plan.switches.size(),
                   config.media.passive_switches ? "passive" : "regenerating", plan.radix, passes)});
}

void report_reconfiguration(const fabrics::PacketConfig& config, const fabrics::PacketNetwork& network,
                            core::Time end, scenario::Result& result) {
  scenario::Value::List changes;
  core::Time draining = 0;
  core::Time downtime = 0;
  for (const fabrics::PacketNetwork::Outage& outage : network.outages()) {
    const core::Time drain = std::min(outage.drained, end) - outage.start;
    const core::Time down = std::min(outage.end, end) - outage.start;
    const topology::Topology& topology = config.topologies[outage.topology];
    changes.push_back(scenario::Value()
                          .set("topology", topology.name)
                          .set("routing", config.algorithm().name_on(topology))
                          .set("start_ns", core::to_ns(outage.start))
                          .set("drain_ns", core::to_ns(drain))
                          .set("downtime_ns", core::to_ns(down))
                          .set("paused_links", outage.paused_links)
                          .set("held_packets", outage.held_packets)
                          .set("finished", outage.end != core::never));
    draining += drain;
    downtime += down;
  }
  const std::size_t made = changes.size();
  result.own_fields.set("reconfiguration.count", made)
      .set("reconfiguration.downtime_ns", core::to_ns(downtime))
      .set("reconfiguration.drain_ns", core::to_ns(draining))
      .set("reconfiguration.switching_ns", core::to_ns(downtime - draining))
      .set("reconfiguration.crossings", network.crosspoint_crossings())
      .set("reconfiguration.changes", std::move(changes));

  result.remarks.push_back(
      {"changes", fmt::format("{}; {} down for {} ns, including {} ns to drain", made,
                              config.pause == fabrics::ChangePause::links ? "the links that change were"
                                                                          : "the network was",
                              core::to_ns(downtime), core::to_ns(draining))});
  if (made < config.changes.size()) {
    result.warn(fmt::format("the run ended before the change of topology at {} ns",
                            core::to_ns(config.changes[made].time)));
  }
}

}  // namespace lightloom::systems
