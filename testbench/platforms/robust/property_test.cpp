#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/platforms/robust/scenario_draws.hpp"
#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(drawn_scenarios)

using namespace lightloom::testbench;
namespace scenario = lightloom::scenario;
using Arguments = std::vector<std::string>;

/// Checks one run's result against the invariants, and lists those that it violates.
class InvariantCheck {
 public:
  InvariantCheck(const Arguments& arguments, const ConfinedOutcome& outcome)
      : arguments_(arguments), outcome_(outcome) {
    require(outcome.exited_normally(), fmt::format("exits 0, 1 or 2, not {}", outcome.exit_status));
    require(outcome.exit_status > 1 || outcome.out.starts_with('{'), "prints JSON and nothing else");
    if (!violations.empty()) return;
    const bool wrote_data = std::filesystem::remove(scratch() / "workload.output");
    require(wrote_data == (given("workload.output") && outcome.exit_status < 2 && outcome.flag("verified")),
            "writes its data if and only if that is verified");
    if (outcome.exit_status == 2) {
      require(outcome.out.empty() && outcome.err.starts_with("lightloom: "),
              "a refusal prints only its reason");
      return;
    }
    check_status();
    check_messages();
    check_figures();
    check_tasks();
  }

  std::vector<std::string> violations;

 private:
  void require(bool holds, std::string_view invariant) {
    if (!holds) violations.emplace_back(invariant);
  }
  bool given(std::string_view start) const {
    return std::ranges::any_of(arguments_,
                               [start](const std::string& each) { return each.starts_with(start); });
  }
  bool replays(const char* file) const {
    return outcome_.json.text("scenario.workload.input") == scratch() / file;
  }
  double count(const std::string& name) const { return outcome_.number("messages." + name); }
  std::optional<double> setting(const std::string& name) const {
    return outcome_.json.number("scenario." + name);
  }

  void check_status() {
    const std::string status = outcome_.text("status");
    const bool passed = status == "ok" || status == "saturated" || status == "degraded";
    require(passed == (outcome_.exit_status == 0), "the exit status follows the status");
    require(passed == outcome_.list("failures").empty(), "a failure, and only a failure, gives its reasons");
    const bool is_size_only = given("workload.kind=collective") || given("workload.input_format=chakra");
    const bool has_data = !is_size_only && (count("delivered") > 0 || setting("node.clock_mhz"));
    require(outcome_.flag("verified") == (has_data && (passed || status == "expectation-failed")),
            "verified follows the status, where there is data");
    require(has_cause(status), "the scenario explains the status " + status);
  }

  /// Returns whether the scenario explains the status. Only faults and resource limits may fail a run.
  bool has_cause(const std::string& status) const {
    const bool bit_errors = outcome_.json.number("errors.bit_errors") > 0;
    const bool stuck = setting("faults.stuck_router").has_value();
    const bool firmware = given("node.cpu=cortex-m3");
    if (status == "saturated") return setting("workload.duration_ns").has_value();
    if (status == "expectation-failed") return given("expect.");
    const bool has_dropped = given("faults.unreachable=drop") && count("dropped") > 0;
    if (status == "degraded") return has_dropped && may_lose_packets();
    if (status == "stall") return replays("steps.csv");
    if (status == "corruption") return bit_errors;
    if (status == "conflict" || status == "misdelivery") return stuck;
    if (status == "missed-deadline")
      return given("fabric.slot_ns") || firmware || outcome_.warns("may miss") ||
             outcome_.warns("bounds do not hold");
    if (status == "firmware-fault") return given("node.frame_bytes") || given("node.max_instructions");
    if (status == "link-down") return may_lose_packets();
    return status == "ok";
  }

  bool may_lose_packets() const {
    const bool contention = outcome_.json.number("scopin.bursts") > 0 && !given("fabric.access=reservation");
    return outcome_.json.number("errors.bit_errors") > 0 || setting("faults.stuck_router") || contention ||
           given("faults.fibres") || given("faults.routing_nodes") || given("faults.lasers") ||
           (given("faults.script") && read_file("failures.csv").find(",fail,") != std::string::npos);
  }

  void check_messages() {
    require(std::min({count("delivered"), count("dropped"), count("pending")}) >= 0, "no count is negative");
    require(count("created") == count("delivered") + count("dropped") + count("pending"),
            "created = delivered + dropped + pending");
    if (const std::optional<double> bytes = setting("workload.message_bytes"))
      require(count("delivered_bytes") == count("delivered") * *bytes, "each message is delivered whole");
    if (outcome_.exit_status != 0 && !outcome_.flag("verified")) return;
    require(count("dropped") == 0 || (given("faults.unreachable=drop") && outcome_.text("status") != "ok"),
            "a run that passes drops nothing, unless it is told to and says so");
    const double settled = count("delivered") + count("dropped");
    require(count("pending") == 0 || setting("workload.drain_ns"),
            "only steady traffic leaves messages behind");
    if (replays("messages.csv")) {
      const auto lines = static_cast<double>(std::ranges::count(read_file("messages.csv"), '\n'));
      require(settled == lines - 1, "a replay delivers a message for each row");
    }
    if (const std::optional<double> each = setting("workload.messages")) {
      const scenario::Value::List& listed = outcome_.list("scenario.workload.senders");
      const bool all = std::get<std::string>(listed.front().content()) == "all";
      const double senders = all ? outcome_.number("nodes") : static_cast<double>(listed.size());
      // Without self traffic, a sender that the pattern maps to itself sends nothing.
      if (!outcome_.flag("scenario.workload.self_traffic")) {
        require(std::fmod(settled, *each) == 0, "each sender of a batch sends all or nothing");
        return require(outcome_.number("load.accepted_self") == 0, "no node sends to itself");
      }
      require(settled == *each * senders * static_cast<double>(outcome_.list("phase_ends_ns").size()),
              "a batch delivers exactly the requested messages");
    }
  }

  void check_tasks() {
    if (!outcome_.flag("verified") || outcome_.warns("bounds do not hold")) return;
    const scenario::Value* tasks = outcome_.json.find("tasks");
    for (const scenario::Value& task : tasks != nullptr ? tasks->list() : scenario::Value::List()) {
      require(task.number("worst_response_ns") <= task.number("bound_ns").value_or(1e300),
              "no response exceeds its bound");
    }
  }

  /// A figure that is not finite appears as null in JSON.
  void check_figures() {
    for (const char* name : {"time_ns", "hops", "energy.total_j", "energy.mean_w", "utilisation.peak"})
      require(outcome_.json.number(name) >= 0, fmt::format("{} is finite and not negative", name));
    require(!outcome_.text("bottleneck.reason").empty(), "the bottleneck is explained");
    require(outcome_.text("bottleneck.name").empty() == (outcome_.text("bottleneck.kind") == "none"),
            "a bottleneck has a name");
    require(
        outcome_.json.number("collective.busbw_gbps") <= outcome_.json.number("collective.injection_gbps"),
        "the bus bandwidth is at most the injection rate");
    const std::optional<double> longest = outcome_.json.number("latency_ns.max");
    if (!longest) return;
    require(*longest <= outcome_.number("time_ns"), "no message takes longer than the run");
    for (const std::string part :
         {"p50", "p99", "mean", "queueing", "arbitration", "serialisation", "flight"}) {
      const double share = outcome_.number("latency_ns." + part) / std::max(*longest, 1.0);
      require(share > -1e-9 && share < 1 + 1e-9,
              fmt::format("latency_ns.{} is between 0 and the maximum", part));
    }
  }

  const Arguments& arguments_;
  const ConfinedOutcome& outcome_;
};

/// Returns the options of `run` that name an output file.
Arguments output_options() {
  Arguments options;
  for (const std::string& line : scenario::split(ConfinedRun("run --help").wait().out, "\n")) {
    const Arguments words = scenario::split(line, " ");
    if (words.size() > 1 && words[0].starts_with("--") && words[1] == "TEXT") options.push_back(words[0]);
  }
  return options;
}

BOOST_AUTO_TEST_CASE(each_scenario_is_refused_or_satisfies_the_invariants) {
  const DrawRange draws = draw_range(500, 100);
  const scenario::Registry registry = registry_for_planning();
  const Arguments outputs = output_options();
  BOOST_REQUIRE(!outputs.empty());

  std::map<std::string, std::uint64_t> status_counts;
  for (std::uint64_t seed = draws.first; seed < draws.first + draws.count; ++seed) {
    Arguments arguments = draw_scenario(registry, seed);
    arguments.insert(arguments.begin(), {"run", "--json"});
    lightloom::core::Random random(seed, "outputs");
    for (const std::string& option : outputs) {
      if (random.below(10) == 0) arguments.insert(arguments.end(), {option, "output" + option});
    }
    const ConfinedOutcome outcome = ConfinedRun(arguments).wait();
    const std::vector<std::string> violations = InvariantCheck(arguments, outcome).violations;
    BOOST_CHECK_MESSAGE(violations.empty(), fmt::format("draw {} violates: {}\nlightloom {}\n{:.3000}", seed,
                                                        scenario::joined(violations, "; "),
                                                        scenario::joined(arguments, " "), outcome.err));
    BOOST_WARN_MESSAGE(outcome.cpu_seconds < 2,
                       fmt::format("draw {} takes {:.1f} s: {}", seed, outcome.cpu_seconds,
                                   scenario::joined(arguments, " ")));
    ++status_counts[outcome.exit_status == 2 ? "refused" : outcome.json.text("status")];
  }
  for (const auto& [status, times] : status_counts) std::cout << status << ' ' << times << '\n';
  if (draws.is_representative) BOOST_TEST(status_counts["ok"] > draws.count / 2);
}

bool gives_key(const Arguments& arguments, const scenario::Key& key) {
  return std::ranges::any_of(
      arguments, [&key](const std::string& each) { return key.covers(each.substr(0, each.find('='))); });
}

/// Runs draws that have the key until the program accepts one, and returns its arguments.
Arguments run_draw_with(scenario::Registry registry, const scenario::Key& key) {
  const auto lacks_key = [&key](const scenario::KeyGroup& kind) {
    return std::ranges::count(kind.keys, key.name, &scenario::Key::name) == 0;
  };
  if (!std::ranges::all_of(registry.fabrics, lacks_key)) std::erase_if(registry.fabrics, lacks_key);
  if (!std::ranges::all_of(registry.workloads, lacks_key)) std::erase_if(registry.workloads, lacks_key);
  for (std::uint64_t seed = 1; seed <= 2000; ++seed) {
    Arguments arguments = draw_scenario(registry, seed, key.name);
    if (!gives_key(arguments, key)) continue;
    arguments.insert(arguments.begin(), {"run", "--json"});
    const ConfinedOutcome outcome = ConfinedRun(arguments).wait();
    const std::vector<std::string> violations = InvariantCheck(arguments, outcome).violations;
    BOOST_TEST(violations.empty(), scenario::joined(violations, "; ")
                                       << "\nlightloom " << scenario::joined(arguments, " "));
    if (outcome.exit_status < 2 || outcome.says("built without Unicorn")) return arguments;
  }
  return {};
}

// Some keys apply so rarely that a few hundred free draws miss them.
BOOST_AUTO_TEST_CASE(at_scale_every_key_is_in_a_drawn_scenario_that_runs) {
  const scenario::Registry registry = registry_for_planning();
  Arguments covered;
  for (const scenario::Key& key : registry.all_keys()) {
    // An image suits only one algorithm, so a draw names a missing file. The firmware tests run real ones.
    if (key.name == "node.firmware") continue;
    if (!gives_key(covered, key))
      std::ranges::copy(run_draw_with(registry, key), std::back_inserter(covered));
    BOOST_TEST(gives_key(covered, key),
               "no drawn scenario runs with " << key.name << "; see value_draws.cpp");
  }
}

BOOST_AUTO_TEST_SUITE_END()
