#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/replay/recording.hpp"
#include "lightloom/testbench/platforms/size_only/fast_fabrics.hpp"

BOOST_AUTO_TEST_SUITE(rank_placement)

using namespace lightloom::testbench;

const std::string placed_chain = packet_800g("crossbar:6") + collective_of("broadcast", "ring", 100) +
                                 "workload.chunks=1 workload.placement=nodes.csv";

/// The nodes that a broadcast along a chain visits, in order.
std::string chain_placed_by(std::string_view file) {
  write_file("nodes.csv", file);
  run_delivered(placed_chain + " --record chain.csv");
  const std::vector<RecordedRow> rows = read_recording("chain.csv");
  std::string nodes = rows.front().at("source");
  for (const RecordedRow& row : rows) nodes += row.at("destination");
  return nodes;
}

BOOST_AUTO_TEST_CASE(a_file_gives_each_ranks_node) {
  for (const char* file :
       {"5\n0\n3\n1\n", "node\r\n5\r\n0\r\n\r\n3\r\n1", "rank,node\n3,1\n0,5\n1,0\n2,3\n",
        "Pod layout\n\nRank;Node\n0;5\n1;0\n2;3\n3;1\n", "Node\tRank\n5\t0\n0\t1\n1\t3\n3\t2\n"})
    BOOST_TEST(chain_placed_by(file) == "5031", file);
}

BOOST_AUTO_TEST_CASE(a_wrong_file_is_refused_with_its_line) {
  const auto check = [](const char* file, std::initializer_list<std::string_view> words) {
    write_file("nodes.csv", file);
    check_refused("run " + placed_chain, words);
  };
  check("1\n2\n1\n", {"nodes.csv:3", "ranks 0 and 2 are both on node 1"});
  check("1\n6\n", {"nodes.csv:2", "nodes are 0 to 5"});
  check("rank,node\n1,0\n2,1\n", {"nodes.csv:3", "no rank 2"});
  check("rank,node\n0,0\n0,1\n", {"nodes.csv:3", "listed twice"});
  check("0,1,2\n", {"nodes.csv:1", "3 values"});
  check("rank,node\n0,\n1,\n", {"nodes.csv", "only one column"});
  check("node\nabout 5\n0\n1\n", {"about 5", "title or rank 0's node"});
  check("0\n1.5\n", {"nodes.csv:2", "whole number"});
  write_file("nodes.csv", "0\n1\n");
  check_refused("run " + placed_chain + " workload.ranks=3", {"places 2 ranks", "has 3"});
  check_refused("run " + placed_chain + " workload.placement=atuo", {"identity, auto or a file"});
}

BOOST_AUTO_TEST_CASE(at_scale_auto_brings_pops_to_three_quarters_of_the_line_rate) {
  const std::string pops =
      "fabric.kind=pops fabric.d=8 fabric.g=8 fabric.pipelined_slots=true workload.kind=collective "
      "workload.bytes=16777216 ";
  const Outcome placed = run_delivered(pops + "workload.placement=auto");
  BOOST_TEST(placed.number("collective.busbw_gbps") >= 0.75 * placed.number("line_rate_gbps"));

  // The ring crosses each of the 64 couplers once.
  const lightloom::scenario::Value::List& nodes = placed.list("placement.nodes");
  std::set<std::pair<std::int64_t, std::int64_t>> couplers;
  const auto group_of = [&](std::size_t rank) {
    return std::get<std::int64_t>(nodes[rank % nodes.size()].content()) / 8;
  };
  for (std::size_t rank = 0; rank < nodes.size(); ++rank)
    couplers.emplace(group_of(rank), group_of(rank + 1));
  BOOST_TEST(couplers.size() == 64U);
}

BOOST_AUTO_TEST_CASE(auto_reorders_a_ring_where_that_helps) {
  const std::string ring = collective_of("all-reduce", "ring", 0x1p20);
  const auto speed_up_on = [&ring](const std::string& fabric) {
    return run_delivered(fabric + ring).number("time_ns") /
           run_delivered(fabric + ring + "workload.placement=auto").number("time_ns");
  };
  // In order, three of a group's four hops share the coupler from that group to itself.
  BOOST_TEST(speed_up_on(fast_fabrics().front()) > 2.5);
  for (const std::string& fabric : fast_fabrics()) BOOST_TEST(speed_up_on(fabric) > 0.97, fabric);
}

BOOST_AUTO_TEST_SUITE_END()
