#include "lightloom/platforms/workloads/size_only/size_only_keys.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {
namespace size_only_key {

constexpr Key placement = Key::text(
    "workload.placement", "identity",
    "Each rank's node: identity, auto for the fastest of several orders, or a CSV file with a row per rank");
constexpr Key local_ranks = Key::integer(
    "workload.local_ranks", "auto", 1, 1 << 24,
    "With hierarchical: consecutive ranks that work together first; auto follows the fabric's groups",
    "auto");
constexpr Key overhead = Key::number("workload.overhead_ns", "0", 0, 1e9,
                                     "Time that a node spends on each message before it is sent");
constexpr Key reduce_rate =
    Key::number("workload.reduce_gbps", "unlimited", 0.001, 1e9,
                "With a reduction: rate at which a node adds the data that it has received", "unlimited");
constexpr Key coarsening = Key::integer(
    "workload.coarsening", "auto", 1, 1 << 24,
    "Packets that each simulated packet stands for; 1 simulates all, and auto coarsens only long transfers",
    "auto");

}  // namespace size_only_key

namespace {

std::optional<std::uint32_t> count_or_auto(scenario::Scenario& scenario, const Key& key) {
  return scenario.is_unset(key) ? std::nullopt : std::optional(scenario.count(key));
}

/// Offers the algorithms that apply to any of the collectives.
std::optional<CollectiveAlgorithm> read_collective_algorithm(scenario::Scenario& scenario,
                                                             const Demand& demand) {
  std::vector<std::string> names{"auto"};
  for (std::size_t index = 0; index < collective_algorithm_names.size(); ++index) {
    const auto applies = [index](const CollectiveCall& call) {
      return plan_transfers({call.shape.kind}, static_cast<CollectiveAlgorithm>(index)).has_value();
    };
    if (std::ranges::any_of(demand.calls, applies)) names.emplace_back(collective_algorithm_names.at(index));
  }
  const auto* const chosen =
      std::ranges::find(collective_algorithm_names, scenario.choice(algorithm_key, names));
  if (chosen == collective_algorithm_names.end()) return std::nullopt;
  return static_cast<CollectiveAlgorithm>(chosen - collective_algorithm_names.begin());
}

void read_collective_options(scenario::Scenario& scenario, const Demand& demand, SizeOnlyOptions& options) {
  options.algorithm = read_collective_algorithm(scenario, demand);
  options.chunks = count_or_auto(scenario, chunks_key);
  if (options.algorithm.value_or(CollectiveAlgorithm::hierarchical) == CollectiveAlgorithm::hierarchical)
    options.local_ranks = count_or_auto(scenario, size_only_key::local_ranks);
  const auto is_divided = [&](const CollectiveCall& call) {
    return call.shape.ranks % *options.local_ranks == 0;
  };
  if (options.local_ranks && std::ranges::none_of(demand.calls, is_divided)) {
    scenario.reject(size_only_key::local_ranks,
                    fmt::format("it must divide the {} ranks of a group", demand.calls.front().shape.ranks));
  }
  if (std::ranges::any_of(demand.calls, &CollectiveShape::reduces, &CollectiveCall::shape))
    options.endpoint.reduce_gbps = scenario.optional_number(size_only_key::reduce_rate);
}

}  // namespace

scenario::KeyGroup size_only_keys() {
  using namespace size_only_key;
  return {"size-only",
          "Collectives without data, and Chakra traces",
          {placement, local_ranks, overhead, reduce_rate, coarsening}};
}

std::vector<Placement> read_placements(scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
  const std::string text = scenario.text(size_only_key::placement);
  const std::string word = scenario::lower_case(text);
  if (word == "identity" || word == "auto") {
    scenario.resolve(size_only_key::placement, word);
    return word == "auto" ? candidate_placements(fabric) : std::vector{identity_placement(fabric.nodes())};
  }
  const std::filesystem::path file = scenario.input_named_in(size_only_key::placement, text);
  if (std::error_code absent; text.empty() || !exists(file, absent))
    scenario.reject(size_only_key::placement,
                    "it must be identity, auto or a file, and there is no such file");
  return {read_placement(file, fabric.nodes())};
}

SizeOnlyOptions read_size_only_options(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                                       const Demand& demand, std::vector<Placement> placements) {
  if (const std::size_t placed = placements.front().nodes.size(); placed < demand.ranks) {
    scenario.reject(size_only_key::placement,
                    fmt::format("it places {} ranks, but the workload has {}", placed, demand.ranks));
  }
  SizeOnlyOptions options{.placements = std::move(placements),
                          .coarsening = count_or_auto(scenario, size_only_key::coarsening),
                          .endpoint = {core::from_ns(scenario.number(size_only_key::overhead))},
                          .group_nodes = fabric.group_nodes(),
                          .line_rate_gbps = fabric.line_rate_gbps()};
  if (!demand.calls.empty()) read_collective_options(scenario, demand, options);
  return options;
}

}  // namespace lightloom::workloads
