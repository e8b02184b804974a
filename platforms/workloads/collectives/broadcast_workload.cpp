#include "lightloom/kernels/route/portable_broadcast.hpp"
#include "lightloom/platforms/workloads/collectives/row_movement.hpp"

namespace lightloom::workloads {
namespace broadcast_key {

constexpr Key root = Key::integer("workload.root", "0", 0, 1 << 24, "The node that holds the items");

}  // namespace broadcast_key

namespace {

class BroadcastWorkload final : public RowMovement {
 public:
  BroadcastWorkload(scenario::Scenario& scenario, const AlgorithmChoice& choice, Items items,
                    std::uint32_t count, core::NodeId root)
      : RowMovement(scenario, choice, {.operation = planning::Operation::broadcast, .root = root},
                    std::move(items), {.items_per_row = count},
                    {"tree", {"portable_broadcast", route::portable_broadcast}}),
        root_(root) {}

 private:
  Role role_of(core::NodeId node) const override { return {.rows = node == root_ ? 1U : 0U, .peer = root_}; }
  std::size_t expected_row(core::NodeId /*node*/, std::uint32_t /*index*/) const override { return 0; }
  bool all_receive_the_same() const override { return true; }

  void report(scenario::Result& result) const override {
    result.remarks.push_back(
        {"data", fmt::format("{} bytes from node {} to every node", row_bytes(), root_)});
  }

  core::NodeId root_;
};

std::unique_ptr<scenario::Workload> plan_broadcast(scenario::Scenario& scenario,
                                                   scenario::FabricDesign& fabric) {
  const AlgorithmChoice choice = choose_algorithm(scenario, fabric, planning::Operation::broadcast, {"tree"});
  const core::NodeId root = scenario.count(broadcast_key::root);
  if (root >= fabric.nodes())
    scenario.reject(broadcast_key::root,
                    fmt::format("{} has nodes 0 to {}", fabric.title(), fabric.nodes() - 1));
  Items items = read_items_to_move(scenario, 1);
  check_words_held(fabric.nodes(), items.table.words.size());
  const auto count = static_cast<std::uint32_t>(items.table.rows());
  return std::make_unique<BroadcastWorkload>(scenario, choice, std::move(items), count, root);
}

}  // namespace

void add_broadcast_workload(scenario::Registry& all) {
  all.workloads.push_back({{"broadcast",
                            "Copies the root's items to every node. Any fabric: tree. On POPS: star",
                            {broadcast_key::root}},
                           plan_broadcast});
}

}  // namespace lightloom::workloads
