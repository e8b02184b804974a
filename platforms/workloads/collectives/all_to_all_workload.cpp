#include "lightloom/kernels/route/portable_all_to_all.hpp"
#include "lightloom/platforms/workloads/collectives/row_movement.hpp"

namespace lightloom::workloads {
namespace {

/// The input's rows are ordered by source, then by destination.
class AllToAllWorkload final : public RowMovement {
 public:
  AllToAllWorkload(scenario::Scenario& scenario, const AlgorithmChoice& choice, Items items,
                   std::uint32_t items_per_pair, core::NodeId nodes)
      : RowMovement(scenario, choice, {.operation = planning::Operation::all_to_all}, std::move(items),
                    {.items_per_row = items_per_pair, .first_received_row = nodes, .received_rows = nodes},
                    {"shifts", {"portable_all_to_all", route::portable_all_to_all}}),
        nodes_(nodes) {}

 private:
  Role role_of(core::NodeId node) const override {
    return {.first_row = std::size_t{node} * nodes_, .rows = nodes_, .own_row = node};
  }
  std::size_t expected_row(core::NodeId node, std::uint32_t source) const override {
    return std::size_t{source} * nodes_ + node;
  }

  void report(scenario::Result& result) const override {
    result.remarks.push_back({"data", fmt::format("{} bytes from every node to every node", row_bytes())});
  }

  core::NodeId nodes_;
};

std::unique_ptr<scenario::Workload> plan_all_to_all(scenario::Scenario& scenario,
                                                    scenario::FabricDesign& fabric) {
  const AlgorithmChoice choice =
      choose_algorithm(scenario, fabric, planning::Operation::all_to_all, {"shifts"});
  const std::uint64_t pairs = std::uint64_t{fabric.nodes()} * fabric.nodes();
  Items items = read_items_to_move(scenario, pairs);
  const std::uint32_t items_per_pair = items_in_each(
      scenario, items, pairs, input_key, fmt::format("ordered pair of the {} nodes", fabric.nodes()));
  return std::make_unique<AllToAllWorkload>(scenario, choice, std::move(items), items_per_pair,
                                            fabric.nodes());
}

}  // namespace

void add_all_to_all_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"all-to-all",
        "Every node sends an item to every node. Any fabric: shifts. On POPS: frame. On the sparse "
        "torus: two-state, greedy, packed"},
       plan_all_to_all});
}

}  // namespace lightloom::workloads
