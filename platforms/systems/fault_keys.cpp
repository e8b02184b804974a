#include "lightloom/platforms/systems/fault_keys.hpp"

#include "lightloom/platforms/scenario/failure_script.hpp"

namespace lightloom::systems {
namespace fault_key {

using scenario::Key;

constexpr Key script = Key::file(
    "faults.script", "A CSV file of time_ns,action,target,db that fails, degrades and repairs parts");
constexpr Key detection = Key::number("faults.detection_ns", "1000", 0, 1e12,
                                      "With faults.script and the message service: delay until routing "
                                      "learns of a failure or a repair (assumed)");
constexpr Key unreachable = Key::choice("faults.unreachable", "stop", "stop drop",
                                        "With the message service: whether a message that has no path, or "
                                        "runs out of retries, stops the run or is dropped");

}  // namespace fault_key

scenario::KeyGroup fault_keys() {
  return {
      "faults", "Failures during a run", {fault_key::script, fault_key::detection, fault_key::unreachable}};
}

std::optional<FailurePlan> read_failures(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                                         bool has_routing) {
  if (!scenario.given(fault_key::script)) return std::nullopt;
  if (fabric.failure_targets().empty())
    scenario.reject(fault_key::script, fmt::format("{} has no parts that can fail", fabric.title()));
  const std::optional<std::filesystem::path> file = scenario.input_file(fault_key::script);
  if (!file) return std::nullopt;
  return FailurePlan{scenario::read_failure_script(*file, fabric),
                     has_routing ? core::from_ns(scenario.number(fault_key::detection)) : 0};
}

bool read_drops_unreachable(scenario::Scenario& scenario) {
  return (scenario.given(fault_key::script) || scenario.given(fault_key::unreachable)) &&
         scenario.choice(fault_key::unreachable) == "drop";
}

}  // namespace lightloom::systems
