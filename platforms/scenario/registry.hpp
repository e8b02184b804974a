#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/models/fabrics/packet/routing_algorithm.hpp"
#include "lightloom/models/node/processor.hpp"
#include "lightloom/models/planning/pops/pops_schedule.hpp"
#include "lightloom/platforms/scenario/key.hpp"

namespace lightloom::scenario {

class FabricDesign;
class Scenario;
class Workload;

inline constexpr Key seed_key = Key::integer("seed", "1", 0, 9e18, "Seed of every random stream");

struct KeyGroup {
  std::string name;
  std::string help;
  std::vector<Key> keys;
};

struct FabricKind : KeyGroup {
  std::function<std::unique_ptr<FabricDesign>(Scenario&)> design;
  /// The integer keys that are increased together to find the largest fabric whose budget closes.
  std::vector<std::string> size_keys;
};

struct WorkloadKind : KeyGroup {
  std::function<std::unique_ptr<Workload>(Scenario&, FabricDesign&)> plan;
};

/// Everything that a scenario can name. A program adds its own parts to a copy of the built-in registry.
struct Registry {
  std::vector<FabricKind> fabrics;
  std::vector<WorkloadKind> workloads;
  /// Keys that several fabrics or workloads read.
  std::vector<KeyGroup> shared;
  /// Implements `node.cpu=cortex-m3`. It is set only in a program that links Lightloom::emulator.
  node::FirmwareLoader cortex_m3;
  /// The values of `fabric.routing` on the packet fabric.
  std::vector<lightloom::fabrics::RoutingAlgorithm> routing_algorithms;
  /// The values of `workload.algorithm` that name a fixed schedule on POPS.
  std::vector<planning::PopsSchedule> pops_schedules;
  /// Set this if no part uses SystemC's time, processes or sockets, and the program adds nothing to the
  /// systems that it plans. They then run ahead of SystemC's time, and reserve only the frames that their
  /// kernels need.
  bool is_self_contained = false;

  std::vector<Key> all_keys() const;
  /// Throws std::logic_error if two parts have the same name, because a scenario could select only the first.
  void require_distinct_names() const;
};

}  // namespace lightloom::scenario
