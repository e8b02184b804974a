#include <bit>

#include "lightloom/platforms/workloads/collectives/summation.hpp"
#include "lightloom/platforms/workloads/collectives/totals.hpp"

namespace lightloom::workloads {
namespace {

class AllReduceWorkload final : public Summation {
 public:
  using Summation::Summation;

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    report_totals(results(memories.front()), input().format, result);
    const std::vector<fixed::Narrowed> expected = sequential_totals(input());
    for (std::size_t node = 0; node < memories.size(); ++node) {
      const std::string wrong = first_difference(results(memories[node]), expected);
      if (!wrong.empty()) return fmt::format("on node {}, {}", node, wrong);
    }
    return {};
  }
};

/// A tree sends the fewest messages, but its root adds the whole row log n times. The ring and
/// halving-doubling divide the additions among the nodes. The ring's 2n steps pay off sooner if n is not a
/// power of two. The thresholds are the crossover points on POPS with the default costs.
Summation::Portable portable_all_reduce(std::string name, core::NodeId nodes, std::size_t row_words) {
  constexpr std::size_t min_halving_words = 8;
  const std::size_t min_ring_words = std::size_t{nodes} * (std::has_single_bit(nodes) ? 128 : 8);
  if (name == "auto")
    name = row_words < min_halving_words ? "tree" : row_words < min_ring_words ? "halving-doubling" : "ring";
  if (name == "ring") return {name, sum::Method::ring};
  return {name, name == "halving-doubling" ? sum::Method::halving_doubling : sum::Method::tree};
}

std::unique_ptr<scenario::Workload> plan_all_reduce(scenario::Scenario& scenario,
                                                    scenario::FabricDesign& fabric) {
  constexpr auto operation = planning::Operation::all_reduce;
  const AlgorithmChoice choice =
      choose_algorithm(scenario, fabric, operation, {"tree", "ring", "halving-doubling"});
  Items items = read_items(scenario, fabric.nodes());
  Summation::Portable portable = portable_all_reduce(choice.name, fabric.nodes(), items.table.columns);
  return std::make_unique<AllReduceWorkload>(scenario, fabric.nodes(), operation, choice, std::move(items),
                                             std::move(portable));
}

}  // namespace

void add_all_reduce_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"all-reduce",
        "Gives every node each problem's sum. Any fabric: tree, ring, halving-doubling. On "
        "POPS: sum-broadcast, euler-ring. On a sparse torus: lines, scatter-gather"},
       plan_all_reduce});
}

}  // namespace lightloom::workloads
