#include "lightloom/platforms/systems/fabrics/reconfiguration.hpp"

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"

namespace lightloom::systems {
namespace reconfiguration_key {

using scenario::Key;

constexpr Key to =
    Key::list("fabric.reconfigure_to", "", "Topologies to change to, in order; repeats are allowed");
constexpr Key at = Key::list("fabric.reconfigure_at_ns", "", "Start time of each topology change");
constexpr Key radix =
    Key::integer("fabric.radix", "12", 2, 4096, "Ports on each side of a crosspoint switch");
constexpr Key latency =
    Key::number("fabric.crosspoint_latency_ns", "2", 0, 1e6, "Latency of a crosspoint switch (assumed)");
constexpr Key switching_time =
    Key::number("fabric.crosspoint_reconfigure_ns", "1000", 0, 1e12,
                "Downtime of a crosspoint switch per change, including relocking (assumed)");

}  // namespace reconfiguration_key

namespace {

std::vector<core::Time> read_change_times(scenario::Scenario& scenario, std::size_t changes) {
  const scenario::Key& key = reconfiguration_key::at;
  const std::string one_each = fmt::format("it must give one time for each of the {} entries in {}", changes,
                                           reconfiguration_key::to.name);
  if (!scenario.given(key)) scenario::refuse("{} is missing: {}", key.name, one_each);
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
  if (times.size() != changes) scenario.reject(key, one_each);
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

}  // namespace

std::vector<scenario::Key> reconfiguration_keys() {
  using namespace reconfiguration_key;
  return {to, at, radix, latency, switching_time};
}

void read_reconfiguration(scenario::Scenario& scenario, fabrics::PacketConfig& config) {
  namespace key = reconfiguration_key;
  if (!scenario.given(key::to)) {
    if (scenario.given(key::at)) scenario.reject(key::at, fmt::format("it needs {}", key::to.name));
    return;
  }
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
  const std::vector<core::Time> times = read_change_times(scenario, config.changes.size());
  for (std::size_t index = 0; index < times.size(); ++index) config.changes[index].time = times[index];

  config.crosspoint_latency = core::from_ns(scenario.number(key::latency));
  config.crosspoint_reconfiguration = core::from_ns(scenario.number(key::switching_time));
  const std::uint32_t radix = scenario.count(key::radix);
  try {
    config.plan = planning::synthesise(config.topologies, radix);
  } catch (const BadInput& error) {
    scenario.reject(key::radix, error.what());
  }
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
                          .set("finished", outage.end != core::never));
    draining += drain;
    downtime += down;
  }
  const std::size_t made = changes.size();
  result.own_fields.set("reconfiguration.count", made)
      .set("reconfiguration.downtime_ns", core::to_ns(downtime))
      .set("reconfiguration.drain_ns", core::to_ns(draining))
      .set("reconfiguration.switching_ns", core::to_ns(downtime - draining))
      .set("reconfiguration.switches", config.plan.switches.size())
      .set("reconfiguration.cables", config.plan.cables)
      .set("reconfiguration.fixed_links", config.plan.fixed_links.size())
      .set("reconfiguration.crossings", network.crosspoint_crossings())
      .set("reconfiguration.changes", std::move(changes));

  const std::size_t switches = config.plan.switches.size();
  result.remarks.push_back(
      {"changes", fmt::format("{}, using {} switch{} of radix {}; down for {} ns, including {} ns to drain",
                              made, switches, switches == 1 ? "" : "es", config.plan.radix,
                              core::to_ns(downtime), core::to_ns(draining))});
  if (made < config.changes.size()) {
    result.warn(fmt::format("the run ended before the change of topology at {} ns",
                            core::to_ns(config.changes[made].time)));
  }
}

}  // namespace lightloom::systems
