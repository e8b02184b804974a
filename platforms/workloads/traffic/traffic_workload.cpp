#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/traffic/traffic_runs.hpp"

namespace lightloom::workloads {
namespace traffic_key {

using scenario::Key;

constexpr Key pattern =
    Key::list("workload.pattern", "uniform",
              "Traffic pattern; in a batch, a list of patterns runs as consecutive phases");
constexpr Key load =
    Key::number("workload.load", "0.1", 0, 64,
                "Offered load per sender, as a fraction of one transmitter's rate without FEC parity");
constexpr Key load_gbps = Key::number("workload.load_gbps", "", 0, 1e5,
                                      "Offered load per sender in Gb/s, to load different fabrics equally");
constexpr Key bytes = Key::integer("workload.message_bytes", "32", 1, 1 << 30, "Message length");
constexpr Key senders = Key::list("workload.senders", "all", "The nodes that send");
constexpr Key self_traffic = Key::boolean(
    "workload.self_traffic", "true", "Whether a node may address itself; on a link the default is false");
constexpr Key injection =
    Key::choice("workload.injection", "bernoulli", "bernoulli bursty", "Injection process");
constexpr Key burst = Key::number("workload.burst_messages", "8", 1, 1e6,
                                  "Mean length of a burst, which is sent at the line rate");
constexpr Key messages =
    Key::integer("workload.messages", "", 1, 1e9, "Messages per sender; setting this makes the run a batch");
constexpr Key warm_up =
    Key::number("workload.warmup_ns", "auto", 0, 1e12,
                "Warm-up time; auto starts at the serialisation time of 1250 messages, and adapts", "auto");
constexpr Key duration = Key::number(
    "workload.duration_ns", "auto", 0.001, 1e12,
    "Measurement window; auto starts at the serialisation time of 3750 messages, and adapts", "auto");
constexpr Key drain =
    Key::number("workload.drain_ns", "auto", 0, 1e12,
                "Maximum drain time after the window; auto starts at the window length, and adapts", "auto");

}  // namespace traffic_key

namespace {

std::vector<core::NodeId> read_senders(scenario::Scenario& scenario, core::NodeId nodes) {
  const std::vector<std::string> names = scenario.list(traffic_key::senders);
  std::vector<core::NodeId> senders;
  if (names.size() == 1 && scenario::lower_case(names.front()) == "all") {
    senders.resize(nodes);
    std::iota(senders.begin(), senders.end(), 0);
    return senders;
  }
  for (const std::string& name : names) {
    if (const std::optional<core::NodeId> node = scenario::parse_index(name, nodes)) senders.push_back(*node);
  }
  std::ranges::sort(senders);
  if (senders.empty() || senders.size() < names.size() ||
      std::ranges::adjacent_find(senders) != senders.end()) {
    scenario.reject(traffic_key::senders,
                    fmt::format("it must be all, or distinct nodes from 0 to {}", nodes - 1));
  }
  return senders;
}

Injection read_injection(scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
  Injection injection{read_senders(scenario, fabric.nodes()), scenario.count(traffic_key::bytes),
                      fabric.line_rate_gbps()};
  injection.self_traffic = scenario.flag(traffic_key::self_traffic);
  const bool in_gbps = scenario.given(traffic_key::load_gbps);
  const scenario::Key& load_key = in_gbps ? traffic_key::load_gbps : traffic_key::load;
  if (in_gbps && scenario.given(traffic_key::load))
    scenario.reject(load_key, "give either this key or workload.load, not both");
  injection.load = scenario.number(load_key) / (in_gbps ? injection.line_rate_gbps : 1);
  if (injection.load > injection.message_time())
    scenario.reject(load_key, "that is more than one message per picosecond");

  if (scenario.choice(traffic_key::injection) == "bursty") {
    injection.burst_messages = scenario.number(traffic_key::burst);
    if (injection.load > 1)
      scenario.reject(load_key, "bursts are sent at the line rate, so the load cannot be above it");
  }
  if (scenario.given(traffic_key::messages) && injection.load < 1e-6) {
    scenario.reject(load_key, "a batch needs a load of 1e-6 or more");
  }
  return injection;
}

/// The load is defined per sender, so a node that is silent in every phase does not count as one.
void drop_silent_senders(scenario::Scenario& scenario, const std::vector<DestinationRule>& phases,
                         Injection& injection) {
  if (injection.self_traffic || phases.empty()) return;
  std::set<core::NodeId> active;
  for (const DestinationRule& rule : phases) {
    const std::vector<core::NodeId> senders = injection.senders_under(rule);
    if (senders.empty())
      scenario.reject(traffic_key::self_traffic, "under this pattern every sender addresses only itself");
    active.insert(senders.begin(), senders.end());
  }
  injection.senders.assign(active.begin(), active.end());
}

DestinationRule fit_pattern(scenario::Scenario& scenario, const std::vector<TrafficPattern>& patterns,
                            const std::string& name, const scenario::FabricDesign& fabric) {
  const auto pattern = std::ranges::find(patterns, name, &TrafficPattern::name);
  try {
    return pattern->fit(scenario, fabric.nodes());
  } catch (const BadInput& error) {
    scenario.reject(traffic_key::pattern, fmt::format("it does not fit the {} nodes of {}: {}",
                                                      fabric.nodes(), fabric.title(), error.what()));
  }
}

core::Time read_span(scenario::Scenario& scenario, const scenario::Key& key, double default_ns) {
  const double span_ns = scenario.optional_number(key).value_or(std::min(default_ns, key.max));
  scenario.resolve(key, span_ns);
  return core::from_ns(span_ns);
}

void check_traffic_size(const Injection& injection, const scenario::FabricDesign& fabric,
                        double messages_per_sender, std::size_t phases, const scenario::Key& to_lower) {
  constexpr double max_messages = 1e10;
  constexpr double max_bytes = 1e12;
  const double per_phase = messages_per_sender * static_cast<double>(injection.senders.size());
  const double messages = per_phase * static_cast<double>(phases);
  const double bytes = messages * injection.message_bytes;
  if (messages > max_messages || bytes > max_bytes) {
    scenario::refuse(
        "this traffic has {:.3g} messages and {:.3g} bytes, and the limits are {:g} and {:g}; lower {} or {}",
        messages, bytes, max_messages, max_bytes, to_lower.name, traffic_key::bytes.name);
  }
  // Traffic beyond the capacity of a node's transmitters and loop-back queues at the source.
  constexpr double waiting_message_bytes = 16;
  const double max_load = 1 + static_cast<double>(fabric.hardware().max_lit_lasers) /
                                  static_cast<double>(injection.senders.size());
  if (injection.load <= max_load) return;
  scenario::require_memory(
      per_phase * (1 - max_load / injection.load) * waiting_message_bytes,
      fmt::format("at a load of {:g}, the backlog of {:.3g} messages", injection.load, per_phase));
}

std::unique_ptr<scenario::Workload> plan_traffic(const std::vector<TrafficPattern>& patterns,
                                                 scenario::Scenario& scenario,
                                                 const scenario::FabricDesign& fabric) {
  std::vector<std::string> known(patterns.size());
  std::ranges::transform(patterns, known.begin(), &TrafficPattern::name);
  const std::vector<std::string> names = scenario.choices(traffic_key::pattern, known);
  if (const std::vector<std::uint32_t> sides = fabric.node_grid(); !sides.empty())
    scenario.set_default(grid_key, fmt::format("{}", fmt::join(sides, "x")));
  if (fabric.group_nodes() > 0) scenario.set_default(group_key, std::to_string(fabric.group_nodes()));
  std::vector<DestinationRule> phases;
  phases.reserve(names.size());
  for (const std::string& name : names) phases.push_back(fit_pattern(scenario, patterns, name, fabric));
  if (names.size() == 1) scenario.resolve(traffic_key::pattern, names.front());
  Injection injection = read_injection(scenario, fabric);
  drop_silent_senders(scenario, phases, injection);
  if (scenario.given(traffic_key::messages) && !phases.empty()) {
    const std::uint64_t messages = scenario.integer(traffic_key::messages);
    check_traffic_size(injection, fabric, static_cast<double>(messages), phases.size(),
                       traffic_key::messages);
    return std::make_unique<BatchTraffic>(injection, scenario::joined(names), phases, messages);
  }
  if (phases.size() != 1)
    scenario.reject(traffic_key::pattern, "give one pattern, or several with workload.messages");

  const double message_ns = injection.message_time() / 1e3;
  SteadyTraffic::Times times{.automatic_warm_up = scenario.is_unset(traffic_key::warm_up),
                             .automatic_window = scenario.is_unset(traffic_key::duration),
                             .automatic_drain = scenario.is_unset(traffic_key::drain)};
  times.warm_up = read_span(scenario, traffic_key::warm_up, 1250 * message_ns);
  times.window = read_span(scenario, traffic_key::duration, 3750 * message_ns);
  times.drain =
      read_span(scenario, traffic_key::drain, std::max(core::to_ns(times.window), 3750 * message_ns));
  const double message_times = static_cast<double>(times.warm_up + times.window) / injection.message_time();
  check_traffic_size(injection, fabric, message_times * injection.load, 1,
                     times.warm_up > times.window ? traffic_key::warm_up : traffic_key::duration);
  return std::make_unique<SteadyTraffic>(injection, names.front(), phases.front(), times);
}

}  // namespace

scenario::WorkloadKind traffic_kind(const std::vector<TrafficPattern>& patterns) {
  scenario::KeyGroup about{
      "traffic",
      "Synthetic messages, with no processors. Patterns:",
      {traffic_key::pattern, traffic_key::load, traffic_key::load_gbps, traffic_key::bytes,
       traffic_key::senders, traffic_key::self_traffic, traffic_key::injection, traffic_key::burst,
       traffic_key::messages, traffic_key::warm_up, traffic_key::duration, traffic_key::drain}};
  for (const TrafficPattern& pattern : patterns) {
    about.help += (about.help.ends_with(':') ? " " : ", ") + pattern.name;
    for (const scenario::Key& key : pattern.keys) {
      if (std::ranges::count(about.keys, key.name, &scenario::Key::name) == 0) about.keys.push_back(key);
    }
  }
  return {about, [patterns](scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
            return plan_traffic(patterns, scenario, fabric);
          }};
}

void add_traffic_workload(scenario::Registry& all) {
  all.workloads.push_back(traffic_kind(built_in_patterns()));
}

}  // namespace lightloom::workloads
