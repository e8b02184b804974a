#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/workloads/size_only/transfer_plan.hpp"
#include "lightloom/testbench/platforms/replay/recording.hpp"
#include "lightloom/testbench/platforms/size_only/fast_fabrics.hpp"

BOOST_AUTO_TEST_SUITE(size_only_algorithms)

using namespace lightloom::testbench;
using namespace lightloom::workloads;
using Kind = CollectiveShape::Kind;

/// The lengths of the messages between each pair of nodes, in the order in which they were sent.
using PairMessages = std::map<std::pair<int, int>, std::vector<std::int64_t>>;

PairMessages messages_of(const std::string& settings) {
  run_delivered(settings + " --record sent.csv");
  PairMessages messages;
  for (const RecordedRow& row : read_recording("sent.csv")) {
    if (row.contains("kind") && !row.at("kind").empty() && row.at("kind") != "message") continue;
    messages[{std::stoi(row.at("source")), std::stoi(row.at("destination"))}].push_back(
        std::stoll(row.at("bytes")));
  }
  return messages;
}

BOOST_AUTO_TEST_CASE(kernels_and_size_only_collectives_send_the_same_messages) {
  struct Case {
    std::string kind, kernel, size_only, chunks;
  };
  for (const int nodes : {2, 6, 7, 8}) {
    // The words divide evenly among the nodes and among the largest power of two.
    const int words = 24 * nodes;
    const std::string fabric = packet_800g(fmt::format("crossbar:{}", nodes));
    for (const Case& each : {Case{"all-reduce", "ring", "ring"},
                             {"all-reduce", "tree", "tree"},
                             {"all-reduce", "halving-doubling", "halving-doubling"},
                             {"all-to-all", "shifts", "ring"},
                             {"broadcast", "tree", "tree"},
                             {"broadcast", "ring", "ring", "workload.chunks=5"},
                             {"broadcast", "binary-tree", "binary-tree", "workload.chunks=5"}}) {
      const PairMessages by_kernel = messages_of(fmt::format(
          "{} workload.kind={} workload.algorithm={} workload.format=int16 workload.vector_length={} {}",
          fabric, each.kind, each.kernel, words, each.chunks));
      // A partial sum of 16-bit words travels in 3 bytes.
      const int bytes = words * (each.kind == "all-reduce" ? 3 : each.kind == "all-to-all" ? 2 * nodes : 2);
      const PairMessages by_size = messages_of(fabric + collective_of(each.kind, each.size_only, bytes) +
                                               (each.chunks.empty() ? "workload.chunks=1" : each.chunks));
      BOOST_TEST(!by_kernel.empty());
      BOOST_TEST((by_kernel == by_size), each.kernel << " " << each.kind << " on " << nodes << " nodes");
    }
  }
}

/// What a plan moves, and whose data can have reached each rank through its steps.
struct PlanTotals {
  PlanTotals(const TransferPlan& plan, std::uint32_t ranks) : sent(ranks), received(ranks), heard(ranks) {
    for (std::uint32_t rank = 0; rank < ranks; ++rank) heard[rank] = {rank};
    for (const TransferPhase& phase : plan) {
      for (std::uint32_t step = 0; step < phase.steps; ++step) {
        const Transfers transfers = phase.transfers_of(step);
        BOOST_TEST(transfers.size() <= phase.max_step_transfers);
        add_step(transfers, phase.reduces);
      }
    }
  }

  void add_step(const Transfers& transfers, bool reduces) {
    const std::vector<std::set<std::uint32_t>> before = heard;
    for (const Transfer& each : transfers) {
      if (each.bytes == 0) continue;
      BOOST_TEST_REQUIRE((each.from != each.to && each.from < sent.size() && each.to < sent.size()));
      sent[each.from] += each.bytes;
      received[each.to] += each.bytes;
      reduced += reduces ? each.bytes : 0;
      heard[each.to].insert(before[each.from].begin(), before[each.from].end());
    }
  }

  std::vector<std::uint64_t> sent, received;
  std::uint64_t reduced = 0;
  std::vector<std::set<std::uint32_t>> heard;
};

/// Checks what any correct algorithm must do, whatever its steps.
void check_plan(const CollectiveShape& shape, const PlanTotals& totals) {
  const std::uint32_t ranks = shape.ranks;
  const std::uint64_t others = shape.bytes / ranks * (ranks - 1);
  // Adding n buffers takes exactly n - 1 additions of each byte.
  BOOST_TEST(totals.reduced == (shape.reduces() ? (ranks - 1) * shape.bytes : 0));
  const bool from_root = shape.kind == Kind::broadcast || shape.kind == Kind::scatter;
  const bool to_root = shape.kind == Kind::reduce || shape.kind == Kind::gather;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    if (from_root) BOOST_TEST(totals.heard[rank].contains(0));
    if (!from_root && (!to_root || rank == 0)) BOOST_TEST(totals.heard[rank].size() == ranks);
    if (shape.kind == Kind::broadcast && rank > 0) BOOST_TEST(totals.received[rank] >= shape.bytes);
    if (shape.kind == Kind::all_gather || shape.kind == Kind::all_to_all)
      BOOST_TEST(totals.received[rank] >= others);
    if (shape.reduces() && !to_root) BOOST_TEST(totals.sent[rank] >= others);
  }
}

BOOST_AUTO_TEST_CASE(every_plan_moves_what_its_collective_needs) {
  int plans = 0;
  for (const auto& [ranks, local] : {std::pair{2U, 1U}, {3U, 3U}, {6U, 2U}, {7U, 1U}, {12U, 4U}, {16U, 4U}}) {
    for (std::size_t kind = 0; kind < CollectiveShape::kind_names.size(); ++kind) {
      const CollectiveShape shape{static_cast<Kind>(kind), ranks, std::uint64_t{48} * ranks};
      for (std::size_t index = 0; index < collective_algorithm_names.size(); ++index) {
        const auto algorithm = static_cast<CollectiveAlgorithm>(index);
        const std::optional<TransferPlan> plan = plan_transfers(shape, algorithm, local);
        if (!plan) continue;
        BOOST_TEST_CONTEXT(name_of(algorithm) << " " << shape.name() << " of " << ranks) {
          check_plan(shape, PlanTotals(*plan, ranks));
        }
        ++plans;
      }
    }
  }
  BOOST_TEST(plans > 200);
}

BOOST_AUTO_TEST_CASE(bandwidth_optimal_algorithms_send_no_more_than_the_bound) {
  using enum CollectiveAlgorithm;
  for (const CollectiveAlgorithm algorithm : {ring, halving_doubling, direct, hierarchical}) {
    for (const auto& [kind, bytes] :
         {std::pair{Kind::all_reduce, 3000U}, {Kind::reduce_scatter, 1500U}, {Kind::all_gather, 1500U}}) {
      const PlanTotals totals(plan_transfers({kind, 16, 1600}, algorithm, 4).value(), 16);
      BOOST_TEST(totals.sent == std::vector<std::uint64_t>(16, bytes), boost::test_tools::per_element());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_skewed_all_to_all_follows_zipfs_law) {
  // The weights 1, 1/2, 1/3 and 1/4 divide 2500 bytes into 1200, 600, 400 and 300.
  const std::string skewed = packet_800g("crossbar:4") + "workload.skew=1 ";
  for (const char* algorithm : {"direct", "ring"}) {
    const PairMessages messages = messages_of(skewed + collective_of("all-to-all", algorithm, 2500));
    BOOST_TEST(messages.size() == 12U);
    for (const auto& [pair, lengths] : messages)
      BOOST_TEST((lengths == std::vector{std::vector<std::int64_t>{1200, 600, 400, 300}[pair.second]}));
  }
  // The first rank's port must take 48% of the three other buffers.
  const double time = run_delivered(skewed + collective_of("all-to-all", "direct", 1e7)).number("time_ns");
  BOOST_TEST(time == 3 * 0.48 * 1e7 / 100, boost::test_tools::tolerance(0.03));
}

BOOST_AUTO_TEST_CASE(groups_run_at_once_and_keep_to_themselves) {
  const std::string ring = packet_800g("crossbar:12") + collective_of("all-reduce", "ring", 3e6);
  const double alone = run_delivered(ring + "workload.ranks=3").number("time_ns");
  const Outcome together = run_delivered(ring + "workload.group_ranks=3");
  BOOST_TEST(together.number("collective.groups") == 4);
  BOOST_TEST(together.number("collective.ranks") == 3);
  BOOST_TEST(together.number("time_ns") == alone);

  std::vector<int> next;
  for (const auto& [pair, lengths] : messages_of(ring + "workload.group_ranks=3 workload.group_stride=2"))
    next.push_back(pair.second);
  BOOST_TEST((next == std::vector{2, 3, 4, 5, 0, 1, 8, 9, 10, 11, 6, 7}));
}

BOOST_AUTO_TEST_CASE(a_hierarchical_all_reduce_sends_a_share_between_groups) {
  std::int64_t between_leaves = 0;
  for (const auto& [pair, lengths] :
       messages_of(packet_800g("leaf-spine:4x1x8") + collective_of("all-reduce", "hierarchical", 32000))) {
    if (pair.first / 8 != pair.second / 8) between_leaves += std::reduce(lengths.begin(), lengths.end());
  }
  // Each of 32 ranks does an all-reduce of an eighth of the buffer among four leaves.
  BOOST_TEST(between_leaves == 32 * 2 * 3 * 1000);
}

BOOST_AUTO_TEST_CASE(a_buffer_of_fewer_bytes_than_ranks_completes) {
  for (const std::string_view algorithm : collective_algorithm_names) {
    const Outcome outcome =
        run_delivered(packet_800g("mesh:3x2") + collective_of("all-reduce", std::string(algorithm), 1) +
                      "workload.chunks=3");
    BOOST_TEST(outcome.number("messages.delivered_bytes") == 10, algorithm);
    BOOST_TEST(!outcome.flag("verified"));
  }
}

BOOST_AUTO_TEST_CASE(settings_that_cannot_apply_are_refused) {
  const std::string run = "run " + packet_800g("crossbar:6") + "workload.kind=collective ";
  check_refused(run + "workload.ranks=7", {"workload.ranks", "only 6 nodes"});
  check_refused(run + "workload.group_ranks=4", {"workload.group_ranks", "divide the 6 ranks"});
  check_refused(run + "workload.group_ranks=2 workload.group_stride=2", {"divide the 3 groups"});
  check_refused(run + "workload.algorithm=hierarchical workload.local_ranks=4", {"workload.local_ranks"});
  check_refused(run + "workload.collective=all-to-all workload.algorithm=tree", {"ring, direct"});
  check_refused(run + "workload.skew=1", {"workload.skew", "not used"});
  check_refused(run + "workload.collective=all-gather workload.reduce_gbps=1", {"reduce_gbps", "not used"});
  check_refused("run " + packet_800g("crossbar:1") + "workload.kind=collective", {"at least 2 ranks"});
}

BOOST_AUTO_TEST_SUITE_END()
