#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/models/node/processor.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::scenario {

inline constexpr Key seed_key{"seed", KeyType::integer, "1", "The root of every random stream", 0, 9e18, ""};

struct KeyGroup {
  std::string name;
  std::string help;
  std::vector<Key> keys;
};

struct FabricKind : KeyGroup {
  std::function<std::unique_ptr<FabricDesign>(Scenario&)> design;
  /// The whole-number keys that grow together in the search for the largest size that closes.
  std::vector<std::string> size_keys;
};

struct WorkloadKind : KeyGroup {
  std::function<std::unique_ptr<Workload>(Scenario&, FabricDesign&)> plan;
};

/// All that a scenario can name. A program may add its own fabrics and workloads to a copy.
struct Registry {
  std::vector<FabricKind> fabrics;
  std::vector<WorkloadKind> workloads;
  /// Keys that several fabrics or workloads read.
  std::vector<KeyGroup> shared;
  /// Serves `node.cpu=cortex-m3`. Only a program that links Unicorn sets it.
  node::FirmwareLoader cortex_m3;

  std::vector<Key> all_keys() const;
};

}  // namespace lightloom::scenario
