#include <algorithm>
#include <cmath>
#include <limits>

#include "lightloom/kernels/route/portable_broadcast.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/workloads/collectives/row_movement.hpp"

namespace lightloom::workloads {
namespace broadcast_key {

constexpr Key root = Key::integer("workload.root", "0", 0, 1 << 24, "The node that holds the items");

}  // namespace broadcast_key

namespace {

constexpr scenario::Program broadcast_program{"portable_broadcast", route::portable_broadcast};

/// What the user has fixed about a portable broadcast.
struct BroadcastChoice {
  std::string algorithm;
  std::optional<std::uint32_t> chunks;
};

/// Estimates each algorithm's time in bytes at the line rate. A message costs `startup` besides its length,
/// and a node sends to its children in turn.
RowMovement::Portable fastest_broadcast(const BroadcastChoice& choice, core::NodeId nodes, double bytes,
                                        double startup) {
  const auto levels = static_cast<double>(planning::ceil_log2(nodes));
  RowMovement::Portable best{"tree", broadcast_program};
  double shortest = choice.chunks ? std::numeric_limits<double>::infinity() : levels * (startup + bytes);
  for (const auto& [name, children] : {std::pair{"binary-tree", 2U}, {"ring", 1U}}) {
    const double depth = children == 1 ? nodes - 1 : levels;
    const double best_chunks = std::round(std::sqrt(depth * children * bytes / startup));
    const auto chunks =
        choice.chunks.value_or(static_cast<std::uint32_t>(std::clamp(best_chunks, 1.0, chunks_key.max)));
    const double time = (depth + chunks - 1) * (startup + children * bytes / chunks);
    if (choice.algorithm != name && (choice.algorithm != "auto" || time >= shortest)) continue;
    best = {name, broadcast_program, children, chunks};
    shortest = time;
  }
  return best;
}

class BroadcastWorkload final : public RowMovement {
 public:
  BroadcastWorkload(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                    const AlgorithmChoice& choice, Items items, std::uint32_t count, core::NodeId root)
      : RowMovement(scenario, choice, {.operation = planning::Operation::broadcast, .root = root},
                    std::move(items), {.items_per_row = count}, {"tree", broadcast_program}),
        root_(root),
        nodes_(fabric.nodes()),
        line_rate_gbps_(fabric.line_rate_gbps()),
        choice_{choice.name} {
    if (choice.scheduler == nullptr && choice.name != "tree" && scenario.given(chunks_key) &&
        !scenario.is_unset(chunks_key))
      choice_.chunks = scenario.count(chunks_key);
  }

  void set_processor(const node::ProcessorConfig& processor) override {
    // Roughly what the kernel spends on receiving and forwarding a message, and a short packet and flight.
    constexpr double message_cycles = 1200;
    constexpr double min_startup_bytes = 256;
    const double startup =
        min_startup_bytes + message_cycles * core::to_ns(processor.cycle) * line_rate_gbps_ / 8;
    portable() = fastest_broadcast(choice_, nodes_, row_bytes(), startup);
    chunks_ = plan() == nullptr ? portable().chunks : 1;
  }

 private:
  Role role_of(core::NodeId node) const override { return {.rows = node == root_ ? 1U : 0U, .peer = root_}; }
  std::size_t expected_row(core::NodeId /*node*/, std::uint32_t /*index*/) const override { return 0; }
  bool all_receive_the_same() const override { return true; }

  void report(scenario::Result& result) const override {
    result.remarks.push_back(
        {"data", fmt::format("{} bytes from node {} to every node{}", row_bytes(), root_,
                             chunks_ > 1 ? fmt::format(", in {} chunks", chunks_) : "")});
  }

  core::NodeId root_;
  core::NodeId nodes_;
  double line_rate_gbps_;
  BroadcastChoice choice_;
  std::uint32_t chunks_ = 1;
};

std::unique_ptr<scenario::Workload> plan_broadcast(scenario::Scenario& scenario,
                                                   scenario::FabricDesign& fabric) {
  AlgorithmChoice choice =
      choose_algorithm(scenario, fabric, planning::Operation::broadcast, {"tree", "binary-tree", "ring"});
  const core::NodeId root = scenario.count(broadcast_key::root);
  if (root >= fabric.nodes())
    scenario.reject(broadcast_key::root,
                    fmt::format("{} has nodes 0 to {}", fabric.title(), fabric.nodes() - 1));
  Items items = read_items_to_move(scenario, 1);
  check_words_held(fabric.nodes(), items.table.words.size());
  const auto count = static_cast<std::uint32_t>(items.table.rows());
  drop_unfit_schedule(scenario, choice, planning::Operation::broadcast, items, items.table.format.bits / 8U,
                      count);
  return std::make_unique<BroadcastWorkload>(scenario, fabric, choice, std::move(items), count, root);
}

}  // namespace

void add_broadcast_workload(scenario::Registry& all) {
  all.workloads.push_back({{"broadcast",
                            "Copies the root's items to every node. Any fabric: tree, binary-tree, ring. On "
                            "POPS: star. On a sparse torus: lines, scatter-gather",
                            {broadcast_key::root}},
                           plan_broadcast});
}

}  // namespace lightloom::workloads
