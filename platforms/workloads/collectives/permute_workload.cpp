#include "lightloom/kernels/route/portable_permute.hpp"
#include "lightloom/platforms/workloads/collectives/destinations.hpp"
#include "lightloom/platforms/workloads/collectives/row_movement.hpp"
#include "lightloom/platforms/workloads/traffic/traffic_pattern.hpp"

namespace lightloom::workloads {
namespace permute_key {

constexpr Key payload =
    Key::file("workload.payload", "CSV file of the items to move; workload.input holds the destinations");
constexpr Key permutation = Key::choice(
    "workload.permutation", "random", "random transpose bit-reverse bit-complement shuffle tornado neighbour",
    "Destinations if there is no input file: random from the seed, or a traffic pattern");

}  // namespace permute_key

namespace {

class PermuteWorkload final : public RowMovement {
 public:
  PermuteWorkload(scenario::Scenario& scenario, const AlgorithmChoice& choice, Items items,
                  std::uint32_t items_per_node, const std::vector<core::NodeId>& destinations)
      : RowMovement(scenario, choice,
                    {.operation = planning::Operation::permute, .destinations = destinations},
                    std::move(items), {.items_per_row = items_per_node, .first_received_row = 1},
                    {"send", {"portable_permute", route::portable_permute}}),
        destinations_(destinations),
        sources_(destinations.size()) {
    for (core::NodeId node = 0; node < destinations.size(); ++node) sources_[destinations[node]] = node;
  }

 private:
  Role role_of(core::NodeId node) const override {
    Role role{.first_row = node, .rows = 1, .peer = destinations_[node]};
    if (role.peer == node) role.own_row = 0;
    return role;
  }
  std::size_t expected_row(core::NodeId node, std::uint32_t /*index*/) const override {
    return sources_[node];
  }

  void report(scenario::Result& result) const override {
    std::size_t senders = 0;
    for (core::NodeId node = 0; node < destinations_.size(); ++node) senders += destinations_[node] != node;
    result.own_fields.set("destinations", scenario::Value::List(destinations_.begin(), destinations_.end()));
    result.remarks.push_back({"data", fmt::format("{} bytes per node; {} of {} go to another node",
                                                  row_bytes(), senders, destinations_.size())});
  }

  std::vector<core::NodeId> destinations_;
  std::vector<core::NodeId> sources_;
};

std::vector<core::NodeId> choose_destinations(scenario::Scenario& scenario, core::NodeId nodes) {
  if (const auto file = scenario.input_file(input_key)) return read_destinations(*file, nodes);
  const std::string name = scenario.choice(permute_key::permutation);
  core::Random random(scenario.integer(scenario::seed_key), "permutation");
  if (name == "random") return random_destinations(random, nodes);

  const std::vector<TrafficPattern> patterns = built_in_patterns();
  DestinationRule rule;
  try {
    rule = std::ranges::find(patterns, name, &TrafficPattern::name)->fit(scenario, nodes);
  } catch (const BadInput& error) {
    scenario.reject(permute_key::permutation,
                    fmt::format("it does not fit {} nodes: {}", nodes, error.what()));
  }
  std::vector<core::NodeId> destinations(nodes);
  for (core::NodeId node = 0; node < nodes; ++node) destinations[node] = rule(node, random);
  return destinations;
}

std::unique_ptr<scenario::Workload> plan_permute(scenario::Scenario& scenario,
                                                 scenario::FabricDesign& fabric) {
  const AlgorithmChoice choice = choose_algorithm(scenario, fabric, planning::Operation::permute, {"send"});
  const core::NodeId nodes = fabric.nodes();
  const std::vector<core::NodeId> destinations = choose_destinations(scenario, nodes);
  Items items = read_items_to_move(scenario, nodes, permute_key::payload);
  const std::uint32_t items_per_node = items_in_each(scenario, items, nodes, permute_key::payload, "node");
  return std::make_unique<PermuteWorkload>(scenario, choice, std::move(items), items_per_node, destinations);
}

}  // namespace

void add_permute_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"permute",
        "Moves each node's item to a distinct destination. Any fabric: send. On POPS: direct, relayed",
        {permute_key::permutation, permute_key::payload}},
       plan_permute});
}

}  // namespace lightloom::workloads
