#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(pasted_text)

using namespace lightloom::testbench;
namespace scenario = lightloom::scenario;

const std::string pasted_on_mesh = "fabric.kind=packet fabric.topology=mesh:2x2 ";
const std::string pasted_placement =
    pasted_on_mesh + "workload.kind=collective workload.bytes=600 workload.placement=f.csv";

scenario::Value result_with(const std::string& settings, const char* name, std::string_view text) {
  write_file(name, text);
  const Outcome outcome = run(settings);
  BOOST_TEST_REQUIRE(outcome.exit_status == 0, text << " gives: " << outcome.err);
  return outcome.json;
}

BOOST_AUTO_TEST_CASE(every_kind_of_space_reads_as_a_plain_one) {
  const std::string traffic = " workload.kind=traffic workload.messages=5";
  const std::string replay = pasted_on_mesh + "workload.kind=replay ";
  const auto check = [](const std::string& settings, const char* name, const std::string& text) {
    const scenario::Value clean = result_with(settings, name, text);
    for (const char* space : {"\u00A0", "\u202F", "\u3000", " \u200B"}) {
      const std::string pasted = boost::algorithm::replace_all_copy(text, " ", space);
      BOOST_TEST((result_with(settings, name, pasted) == clean), pasted);
    }
  };
  check("fabric.kind=packet fabric.topology=f.anynet" + traffic, "f.anynet",
        "router 0 router 1 10\nrouter 0 node 0\n \nrouter 1 node 1 \n");
  check("fabric.kind=packet fabric.topology=f.edges" + traffic, "f.edges", "0 1\n1 2 \n2 0\n");
  check(replay + "workload.input_format=noxim workload.noxim.cycles=2000 workload.input=f.txt", "f.txt",
        " 0 1 0.02\n2 3 0.05 % display\n");
  check(replay + "workload.input=f.csv", "f.csv", "Time (ns), source, destination, bytes\n0, 1, 2, 8 \n \n");
  check(pasted_on_mesh + "faults.script=f.csv" + traffic, "f.csv",
        "Time (ns), action, target\n1, fail, link: 0-1 \n");
  check(pasted_placement, "f.csv", "rank, node \n0, 3\n1, 1 \n");
}

BOOST_AUTO_TEST_CASE(a_name_keeps_the_spaces_inside_it) {
  const scenario::Value result =
      result_with(pasted_on_mesh + "workload.kind=replay workload.input=a\u00A0b.csv", "a\u00A0b.csv",
                  "id,time_ns,source,destination,bytes,after\nstep\u00A01\u00A0,0,0,1,8\nb,0,0,1,8\n"
                  "c,,1,0,8,step\u00A01\u00A0 b\n");
  BOOST_TEST((result.number("messages.delivered") == 3));
}

BOOST_AUTO_TEST_CASE(a_number_with_a_space_in_it_is_refused_for_that) {
  write_file("f.csv", "10\u00A0000,fail,link:0-1\n");
  check_refused("run " + pasted_on_mesh + "faults.script=f.csv", {"f.csv:1", "without spaces"});
}

BOOST_AUTO_TEST_CASE(a_placement_may_have_a_column_of_remarks) {
  const scenario::Value clean = result_with(pasted_placement, "f.csv", "3\n0\n2\n");
  for (const char* text : {"node,Remarks\n3,spare\n0\n2,7\n", "Note;Node;Rank\nx;0;1\n;3;0\n;2;2\n",
                           "Notes, first draft\n0,3\n1,0\n2,2\n", "Pod\n\"\"\nnode\n3\n0\n2\n\"\"\n"})
    BOOST_TEST((result_with(pasted_placement, "f.csv", text) == clean), text);
}

BOOST_AUTO_TEST_CASE(a_rank_without_a_node_does_not_move_the_others) {
  write_file("f.csv", "node\n3\n\"\"\n2\n");
  check_refused("run " + pasted_placement, {"f.csv:3", "has no node"});
  write_file("f.csv", "node,note\n3\n,broken\n2\n");
  check_refused("run " + pasted_placement, {"f.csv:3", "is not a number"});
}

BOOST_AUTO_TEST_SUITE_END()
