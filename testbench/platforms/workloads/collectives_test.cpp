#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/kernels/sum/scheduled_sum.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(collectives)

using namespace lightloom;
using namespace lightloom::testbench;

struct Algorithm {
  std::string kind;
  std::string name;

  std::string settings() const { return fmt::format("workload.kind={} workload.algorithm={}", kind, name); }
};

const std::vector<Algorithm> portable{{"sum", "tree"},
                                      {"all-reduce", "tree"},
                                      {"all-reduce", "ring"},
                                      {"all-reduce", "halving-doubling"},
                                      {"prefix-sum", "doubling"},
                                      {"broadcast", "tree"},
                                      {"permute", "send"},
                                      {"all-to-all", "shifts"},
                                      {"broadcast", "ring"},
                                      {"broadcast", "binary-tree"}};
const std::vector<Algorithm> scheduled{
    {"sum", "pipelined"},       {"all-reduce", "sum-broadcast"}, {"prefix-sum", "chained"},
    {"prefix-sum", "mirrored"}, {"broadcast", "star"},           {"permute", "direct"},
    {"permute", "relayed"},     {"all-to-all", "frame"},         {"all-reduce", "euler-ring"}};

std::string pops(int d, int g, const std::string& more) {
  return fmt::format("fabric.kind=pops fabric.d={} fabric.g={} {}", d, g, more);
}

/// Checks that every algorithm of a workload writes the expected output.
void check_output(const std::string& kind, int d, int g, const std::string& more,
                  const std::string& expected) {
  int runs = 0;
  for (const std::vector<Algorithm>& algorithms : {portable, scheduled}) {
    for (const Algorithm& algorithm : algorithms) {
      if (algorithm.kind != kind) continue;
      run_verified(
          pops(d, g, fmt::format("{} {} workload.output={}.csv", algorithm.settings(), more, ++runs)));
      BOOST_TEST(read_file(fmt::format("{}.csv", runs)) == expected, algorithm.settings());
    }
  }
  BOOST_TEST(runs >= 2);
}

BOOST_AUTO_TEST_CASE(sums_of_a_file_match_those_worked_by_hand) {
  write_file("in.csv", "a,b\n1,0.5\n2,-1\n3,0.25\n4,8\n5,-2\n");
  for (const int g : {1, 4}) {  // There are more items than nodes, and then fewer.
    check_output("sum", 2, g, "workload.input=in.csv", "15,5.75\n");
    check_output("all-reduce", 2, g, "workload.input=in.csv", "15,5.75\n");
    check_output("prefix-sum", 2, g, "workload.input=in.csv", "1,0.5\n3,-0.5\n6,-0.25\n10,7.75\n15,5.75\n");
  }
}

BOOST_AUTO_TEST_CASE(partial_sums_stay_exact_beyond_the_range_of_the_format) {
  write_file("in.csv", "127,-128\n127,-128\n127,-128\n-128,127\n-128,127\n-100,127\n");
  const std::string input = "workload.input=in.csv workload.format=int8";
  check_output("all-reduce", 3, 2, input, "25,-3\n");
  check_output("prefix-sum", 2, 2, input, "127,-128\n127,-128\n127,-128\n127,-128\n125,-128\n25,-3\n");
  BOOST_TEST(run_verified(pops(2, 2, "workload.kind=prefix-sum " + input)).number("saturated_prefixes") == 7);
}

BOOST_AUTO_TEST_CASE(moved_items_end_where_they_should) {
  write_file("in.csv", "0\n1\n2\n10\n11\n12\n-20\n-21\n-22\n");
  write_file("to.csv", "destination\n2\n1\n0\n");
  write_file("round.csv", "1\n2\n0\n");
  check_output("broadcast", 2, 3, "workload.input=in.csv workload.root=5", read_file("in.csv"));
  check_output("all-to-all", 3, 1, "workload.input=in.csv workload.format=int8",
               "0\n10\n-20\n1\n11\n-21\n2\n12\n-22\n");
  check_output("permute", 1, 3, "workload.input=to.csv workload.payload=in.csv",
               "-20\n-21\n-22\n10\n11\n12\n0\n1\n2\n");
  check_output("permute", 3, 1, "workload.input=round.csv workload.payload=in.csv workload.format=int16",
               "-20\n-21\n-22\n0\n1\n2\n10\n11\n12\n");
}

BOOST_AUTO_TEST_CASE(portable_kernels_need_only_the_smallest_buffers_on_any_node_count) {
  for (const Algorithm& algorithm : portable) {
    for (const auto& [d, g] : {std::pair{1, 1}, {1, 2}, {3, 1}, {2, 3}, {1, 7}, {4, 2}, {5, 3}}) {
      for (const char* length : {"1", "37"}) {
        const Outcome outcome = run_verified(
            pops(d, g,
                 fmt::format("{} messages.queue=1 messages.window_packets=1 workload.vector_length={}",
                             algorithm.settings(), length)));
        BOOST_TEST(outcome.text("algorithm") == algorithm.name);
        BOOST_TEST(outcome.number("messages.delivered") == outcome.number("messages.created"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(portable_kernels_run_on_every_fabric_and_through_bit_errors) {
  for (const Algorithm& algorithm : portable) {
    for (const char* fabric :
         {"fabric.kind=pops fabric.d=3 fabric.g=2 fabric.access=tdma",
          "fabric.kind=sparse-torus fabric.side=3 fabric.dims=3",
          "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=1 fabric.cols=2",
          "fabric.kind=highway fabric.nodes=6", "fabric.kind=packet fabric.topology=mesh:3x2"})
      run_verified(fmt::format("{} {} workload.vector_length=20", fabric, algorithm.settings()));
    const Outcome noisy =
        run_verified(pops(3, 2, algorithm.settings() + " workload.vector_length=200 faults.ber=5e-4"));
    BOOST_TEST(noisy.number("messages.retransmitted") > 0);
  }
}

BOOST_AUTO_TEST_CASE(portable_kernels_send_the_messages_of_their_textbook_forms) {
  const std::vector<int> on_eight_nodes{7, 14, 8 * 14, 8 * 6, 7 + 6 + 4, 7, 8, 56, 7, 7};
  for (std::size_t index = 0; index < portable.size(); ++index) {
    const char* more = portable[index].kind == "permute" ? " workload.permutation=neighbour" : "";
    const Outcome outcome =
        run_verified(pops(4, 2, portable[index].settings() + " workload.vector_length=16" + more));
    BOOST_TEST(outcome.number("messages.created") == on_eight_nodes[index], portable[index].settings());
  }
}

BOOST_AUTO_TEST_CASE(auto_prefers_the_fabrics_schedule_or_chooses_by_vector_length) {
  BOOST_TEST(run_verified(pops(4, 4, "workload.kind=all-reduce")).text("algorithm") == "sum-broadcast");
  const std::string mesh = "fabric.kind=packet fabric.topology=mesh:4x4 workload.kind=all-reduce ";
  BOOST_TEST(run_verified(mesh).text("algorithm") == "tree");
  for (const auto& [length, name] : {std::pair{"128", "halving-doubling"}, {"2048", "ring"}}) {
    const std::string vector = mesh + "workload.vector_length=" + length;
    const Outcome chosen = run_verified(vector);
    BOOST_TEST(chosen.text("algorithm") == name);
    BOOST_TEST(chosen.number("time_ns") <
               run_verified(vector + " workload.algorithm=tree").number("time_ns"));
  }
}

int traced_slots(int d, int g, const std::string& more) {
  const Outcome outcome = run_verified(pops(d, g, more + " --trace t.csv"));
  const std::vector<TraceRow> trace = read_trace("t.csv");
  BOOST_TEST(obeys_pops_rules(trace, d));
  BOOST_TEST(slots_in(trace) == outcome.number("slots"));
  return static_cast<int>(slots_in(trace));
}

BOOST_AUTO_TEST_CASE(the_hardware_counts_the_promised_slots) {
  BOOST_TEST(traced_slots(5, 7, "workload.kind=broadcast workload.root=33") == 1);
  BOOST_TEST(read_trace("t.csv").size() == 34U);
  BOOST_TEST(traced_slots(4, 4, "workload.kind=broadcast workload.vector_length=8") == 1);
  BOOST_TEST(traced_slots(4, 4, "workload.kind=broadcast workload.vector_length=9") == 2);
  BOOST_TEST(traced_slots(16, 16, "workload.kind=prefix-sum") <= 16);
  BOOST_TEST(traced_slots(16, 16, "workload.kind=all-reduce") == 9);
  BOOST_TEST(traced_slots(7, 3, "workload.kind=all-to-all") <= 49);
  BOOST_TEST(traced_slots(3, 7, "workload.kind=all-to-all") <= 21);
  BOOST_TEST(traced_slots(1, 9, "workload.kind=permute") == 1);
  BOOST_TEST(traced_slots(8, 8, "workload.kind=permute workload.permutation=transpose") == 1);
  BOOST_TEST(traced_slots(4, 8, "workload.kind=permute workload.permutation=bit-complement") == 2);
  BOOST_TEST(traced_slots(10, 4, "workload.kind=permute workload.permutation=tornado") <= 6);
}

BOOST_AUTO_TEST_CASE(a_relayed_packet_keeps_its_label_from_source_to_destination) {
  BOOST_TEST(
      traced_slots(7, 3, "workload.kind=permute workload.permutation=neighbour workload.algorithm=relayed") <=
      6);
  std::map<std::int64_t, std::pair<std::int64_t, std::int64_t>> paths;
  const std::vector<TraceRow> trace = read_trace("t.csv");
  for (const TraceRow& hop : trace) {
    auto& [source, reached] = paths.try_emplace(hop.packet, hop.from, hop.from).first->second;
    BOOST_TEST(reached == hop.from);
    reached = hop.to;
  }
  BOOST_TEST(paths.size() == 21U);
  BOOST_TEST(trace.size() > paths.size());
  for (const auto& [packet, path] : paths) BOOST_TEST(path.second == (path.first + 1) % 21);
}

BOOST_AUTO_TEST_CASE(offload_moves_the_same_words_in_shorter_slots) {
  for (const Algorithm& algorithm : scheduled) {
    const std::string common =
        pops(7, 3, algorithm.settings() + " workload.problems=2 workload.vector_length=11");
    const Outcome by_processor = run_verified(common + " workload.output=a.csv --trace ta.csv");
    const Outcome offloaded =
        run_verified(common + " workload.output=b.csv --trace tb.csv node.offload=true");
    BOOST_TEST(read_file("a.csv") == read_file("b.csv"));
    BOOST_TEST(offloaded.number("slot_ns.work") == 0);
    BOOST_TEST(offloaded.number("time_ns") < by_processor.number("time_ns"));

    const auto hops_in = [](const char* file) {
      std::map<std::array<std::int64_t, 4>, std::int64_t> hops;
      for (const TraceRow& hop : read_trace(file)) hops[{hop.slot, hop.packet, hop.from, hop.to}] = hop.value;
      return hops;
    };
    BOOST_TEST((hops_in("ta.csv") == hops_in("tb.csv")));
  }
}

BOOST_AUTO_TEST_CASE(what_is_not_a_permutation_is_refused_with_its_line) {
  const auto check = [](const char* rows, std::initializer_list<std::string_view> words) {
    write_file("p.csv", rows);
    check_refused("run " + pops(2, 2, "workload.kind=permute workload.input=p.csv"), words);
  };
  check("to\n1\n\n2\n1\n0\n", {"p.csv:5", "not a permutation", "nodes 0 and 2 both send to node 1"});
  check("1\n2\n3\n4\n", {"p.csv:4", "not a permutation", "0 to 3"});
  check("1\n-1\n3\n0\n", {"p.csv:2", "sends to -1"});
  check("1\n0\n2\n", {"3 rows", "4 nodes"});
  check("1\n0.5\n2\n3\n", {"p.csv:2", "whole number"});
  check("0,1\n1,0\n2,3\n3,2\n", {"p.csv:1", "2 values"});
}

BOOST_AUTO_TEST_CASE(data_that_does_not_fit_the_nodes_is_refused) {
  const std::string run = "run " + pops(3, 2, "workload.kind=");
  check_refused(run + "permute workload.permutation=bit-reverse",
                {"workload.permutation", "6 nodes", "power of two"});
  check_refused(run + "permute workload.items=7", {"workload.items", "multiple of 6"});
  check_refused(run + "all-to-all workload.items=6", {"workload.items", "multiple of 36"});
  check_refused(run + "broadcast workload.root=6", {"workload.root", "0 to 5"});
  check_refused(run + "broadcast workload.algorithm=shifts", {"star, tree"});
  check_refused(run + "broadcast workload.algorithm=tree node.offload=true", {"node.offload", "not used"});
  check_refused("run " + pops(256, 256, "workload.kind=all-to-all"), {"limit"});
  check_refused("run " + pops(256, 256, "workload.kind=broadcast workload.vector_length=100000"), {"limit"});
}

std::vector<node::NodeMemory> memories_before(const systems::RunPlan& plan) {
  std::vector<node::NodeMemory> memories;
  memories.reserve(plan.fabric->nodes());
  for (core::NodeId node = 0; node < plan.fabric->nodes(); ++node)
    memories.push_back(plan.kernels()->load(node));
  return memories;
}

BOOST_AUTO_TEST_CASE(work_that_was_not_done_does_not_verify) {
  for (const std::vector<Algorithm>& algorithms : {portable, scheduled, {{"shared-memory", "batched"}}}) {
    for (const Algorithm& algorithm : algorithms) {
      const systems::RunPlan plan = plan_of(pops(3, 2, algorithm.settings()));
      std::vector<node::NodeMemory> memories = memories_before(plan);
      scenario::Result result;
      BOOST_TEST(!plan.kernels()->verify(memories, result).empty(), algorithm.settings());
    }
  }
}

BOOST_AUTO_TEST_CASE(one_wrong_node_fails_an_all_reduce) {
  write_file("in.csv", "3\n4\n");
  const systems::RunPlan plan = plan_of(pops(
      3, 2,
      "workload.kind=all-reduce workload.format=int8 workload.input=" + (scratch() / "in.csv").string()));
  std::vector<node::NodeMemory> memories = memories_before(plan);
  const auto total_on = [&memories](std::size_t node) -> std::int32_t& {
    const hal::Memory memory = memories[node].view();
    return memory[memory.job<sum::ScheduledSumJob>().totals][0].raw;
  };
  scenario::Result result;
  for (std::size_t node = 0; node < memories.size(); ++node) total_on(node) = 7;
  BOOST_TEST(plan.kernels()->verify(memories, result).empty());
  total_on(5) = 8;
  BOOST_TEST(plan.kernels()->verify(memories, result).starts_with("on node 5"));
}

BOOST_AUTO_TEST_SUITE_END()
