#include <algorithm>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/testbench/platforms/robust/scenario_draws.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(bad_values)

using namespace lightloom::testbench;
namespace scenario = lightloom::scenario;
using Arguments = std::vector<std::string>;

/// Returns the planner's error message for the arguments, or an empty string if it accepts them.
std::string refusal_of(const scenario::Registry& registry, const Arguments& arguments) {
  try {
    lightloom::systems::plan_run(registry, scenario::Settings::from_arguments(arguments));
    return "";
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
}

std::vector<std::string> bad_values_for(const scenario::Key& key) {
  using enum scenario::KeyType;
  if (key.type == file) return {"", "[]", "['a', 'b']", "[[1]]"};
  std::vector<std::string> values{"nan",
                                  "-nan",
                                  "inf",
                                  "-inf",
                                  "1e308",
                                  "-1e308",
                                  "1e99999",
                                  "-99999",
                                  "0x10",
                                  "1 2",
                                  "99999999999999999999999",
                                  "banana",
                                  "\xff\xfe",
                                  "[nan]",
                                  "[[1]]",
                                  "[1979-05-27]",
                                  "{min=1}"};
  if (key.type == list) return values;
  values.insert(values.end(), {"", "[]", "[1, 2]", "{nan, 1, inf}"});
  if (key.type != boolean) values.emplace_back("true");
  if (key.type == integer) values.push_back(fmt::format("{:.1f}", key.min + 0.5));
  if (key.type == integer || key.type == number || key.type == tolerance) {
    values.push_back(fmt::format("{}", key.min - 1));
    values.push_back(fmt::format("{}", key.max + std::max(1.0, key.max / 1e9)));
  }
  return values;
}

/// Gives the key bad values in a random scenario that uses it and is otherwise valid. This also checks that
/// the generator can produce every key.
void check_key(const scenario::Registry& registry, const scenario::Key& key) {
  for (std::uint64_t seed = 1; seed <= 2000; ++seed) {
    Arguments arguments = draw_scenario(registry, seed, key.name);
    const auto name_in = [](const std::string& argument) { return argument.substr(0, argument.find('=')); };
    const auto given =
        std::ranges::find_if(arguments, [&](const std::string& each) { return key.covers(name_in(each)); });
    if (given == arguments.end() || !refusal_of(registry, arguments).empty()) continue;
    const std::string name = name_in(*given);
    for (const std::string& value : bad_values_for(key)) {
      *given = fmt::format("{}={}", name, value);
      const std::string refusal = refusal_of(registry, arguments);
      BOOST_CHECK_MESSAGE(refusal.find(name) != std::string::npos, *given << " gives: " << refusal);
    }
    return;
  }
  BOOST_ERROR("no valid random scenario uses " << key.name << "; see value_draws.cpp");
}

BOOST_AUTO_TEST_CASE(every_shared_key_is_named_when_its_value_is_bad) {
  const scenario::Registry all = registry_for_planning();
  for (const scenario::KeyGroup& group : all.shared) {
    for (const scenario::Key& key : group.keys) {
      // A fabric may declare a key of the same name with a different range.
      scenario::Registry registry = all;
      std::erase_if(registry.fabrics, [&](const scenario::FabricKind& fabric) {
        return std::ranges::count(fabric.keys, key.name, &scenario::Key::name) > 0;
      });
      check_key(registry, key);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_fabric_key_is_named_when_its_value_is_bad) {
  const scenario::Registry all = registry_for_planning();
  for (const scenario::FabricKind& fabric : all.fabrics) {
    scenario::Registry registry = all;
    registry.fabrics = {fabric};
    for (const scenario::Key& key : fabric.keys) check_key(registry, key);
  }
}

BOOST_AUTO_TEST_CASE(every_workload_key_is_named_when_its_value_is_bad) {
  const scenario::Registry all = registry_for_planning();
  for (const scenario::WorkloadKind& workload : all.workloads) {
    scenario::Registry registry = all;
    registry.workloads = {workload};
    for (const scenario::Key& key : workload.keys) check_key(registry, key);
  }
}

BOOST_AUTO_TEST_CASE(every_numeric_option_is_named_when_its_value_is_bad) {
  const std::string sweep = "sweep fabric.kind=pops fabric.d=2 --vary fabric.g=1,2 --out points ";
  for (const std::string& command : {sweep + "--jobs", sweep + "--seeds", sweep + "--timeout",
                                     sweep + "--run", std::string("synth mesh:4 torus:4 --radix"),
                                     std::string("synth mesh:4 torus:4 --radix 2 --max-passes")}) {
    for (const char* value : {"nan", "inf", "-1", "99999999999999999999999", "banana"})
      check_refused(fmt::format("{}={}", command, value), {command.substr(command.rfind(' ') + 1)});
  }
}

BOOST_AUTO_TEST_SUITE_END()
