#include "lightloom/platforms/workloads/collectives/summation.hpp"
#include "lightloom/platforms/workloads/collectives/totals.hpp"

namespace lightloom::workloads {
namespace {

std::vector<fixed::Narrowed> sequential_prefixes(const scenario::DataTable& table) {
  std::vector<fixed::Wide> sums(table.columns);
  std::vector<fixed::Narrowed> prefixes;
  prefixes.reserve(table.words.size());
  for (std::size_t index = 0; index < table.words.size(); ++index)
    prefixes.push_back(fixed::saturate(sums[index % table.columns] += table.words[index], table.format));
  return prefixes;
}

class PrefixSumWorkload final : public Summation {
 public:
  using Summation::Summation;

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    const std::vector<fixed::Narrowed> expected = sequential_prefixes(input());
    std::vector<fixed::Narrowed> found;
    for (std::size_t node = 0; node < memories.size(); ++node) {
      const std::span<const fixed::Narrowed> own = results(memories[node]);
      if (own.size() > expected.size() - found.size()) throw node::CorruptJob(memories[node]);
      const std::string wrong = first_difference(own, std::span(expected).subspan(found.size(), own.size()));
      if (!wrong.empty()) return fmt::format("on node {}, {}", node, wrong);
      found.insert(found.end(), own.begin(), own.end());
    }
    if (found.size() != expected.size())
      return fmt::format("the nodes hold {} sums of {}", found.size(), expected.size());
    report(found, result);
    return {};
  }

 private:
  void report(std::span<const fixed::Narrowed> prefixes, scenario::Result& result) const {
    report_totals(prefixes.last(input().columns), input().format, result);
    scenario::DataTable output{input().format, input().columns};
    std::size_t saturated = 0;
    for (const fixed::Narrowed prefix : prefixes) {
      output.words.push_back(prefix.raw);
      saturated += prefix.saturated ? 1 : 0;
    }
    result.output = std::move(output);
    result.own_fields.set("saturated_prefixes", saturated);
    result.remarks.push_back(
        {"prefixes", fmt::format("{} in total, {} saturated", prefixes.size(), saturated)});
  }
};

std::unique_ptr<scenario::Workload> plan_prefix_sum(scenario::Scenario& scenario,
                                                    scenario::FabricDesign& fabric) {
  constexpr auto operation = planning::Operation::prefix_sum;
  const AlgorithmChoice choice = choose_algorithm(scenario, fabric, operation, {"doubling"});
  return std::make_unique<PrefixSumWorkload>(scenario, fabric.nodes(), operation, choice,
                                             read_items(scenario, fabric.nodes()),
                                             Summation::Portable{"doubling"});
}

}  // namespace

void add_prefix_sum_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"prefix-sum",
        "Computes the running sum of the items. Any fabric: doubling. On POPS: chained, mirrored"},
       plan_prefix_sum});
}

}  // namespace lightloom::workloads
