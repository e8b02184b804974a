#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

BOOST_AUTO_TEST_SUITE(failure_scripts)

const std::string scripted_mesh =
    "fabric.kind=packet fabric.topology=mesh:3x3 fabric.links=optical faults.script=f.csv "
    "workload.kind=traffic workload.messages=20 ";

void check_script_refused(std::string_view script, std::initializer_list<std::string_view> words,
                          const std::string& settings = scripted_mesh) {
  write_file("f.csv", script);
  check_refused("run " + settings, words);
}

BOOST_AUTO_TEST_CASE(a_script_is_read_as_it_is_saved) {
  write_file(
      "f.csv",
      "time_ns,action,target,db\n900,fail,link:0-1,\n2000,degrade,laser:4,1.5\n5000,repair,link:0-1,\n");
  const scenario::Value clean = run_verified(scripted_mesh).field("faults");
  BOOST_TEST(clean.list("events").size() == 3U);
  for (const char* saved : {"900,fail,link:0-1\n2e3,degrade,laser:4,1.5\n5000,repair,link:0-1,0",
                            "\xEF\xBB\xBFRack 7, worst "
                            "case\r\n\r\nTime (ns);Action;Target;dB\r\n900;FAIL;Link:0-1;\r\n;;;\r\n2000;"
                            "Degrade;laser: 4;1,5\r\n5000;repair;link:0-1;\r\n",
                            "# out of "
                            "order\naction\tdb\tnote\ttarget\ttime_ns\nrepair\t\tmended\tlink:0-"
                            "1\t5000\nfail\t\t\t\"link:0-1\"\t900\ndegrade\t1.5\t\tlaser:4\t2000\n"}) {
    write_file("f.csv", saved);
    BOOST_TEST((run_verified(scripted_mesh).field("faults") == clean), saved);
  }
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_refused_by_file_and_line) {
  const std::string good = "time_ns,action,target,db\n5,fail,link:0-1,\n";
  check_script_refused(good + "soon,fail,link:1-2\n", {"f.csv:3", "\"soon\""});
  check_script_refused(good + "#DIV/0!,fail,link:1-2\n", {"f.csv:3", "\"#DIV/0!\""});
  check_script_refused(good + "-1,fail,link:1-2\n", {"f.csv:3", "from 0"});
  check_script_refused(good + "9,break,link:1-2\n", {"f.csv:3", "fail, repair or degrade"});
  check_script_refused(good + "9,fail\n", {"f.csv:3", "link:0-1, router:0"});
  check_script_refused(good + "9,fail,coupler:0-1\n", {"f.csv:3", "Packet(mesh:3x3)"});
  check_script_refused(good + "9,fail,link:0-4\n", {"f.csv:3", "no link joins routers 0 and 4"});
  check_script_refused(good + "9,fail,link:0-1/2\n", {"f.csv:3", "no such link"});
  check_script_refused(good + "9,fail,router:9\n", {"f.csv:3", "0 to 8"});
  check_script_refused(good + "9,degrade,link:1-2\n", {"f.csv:3", "db"});
  check_script_refused(good + "9,fail,link:1-2,3\n", {"f.csv:3", "only degrade"});
  check_script_refused(good + "9,degrade,router:1,3\n", {"f.csv:3", "electrical"});
  check_script_refused(good + "4,repair,link:0-1\n", {"f.csv:3", "neither failed nor degraded"});
  check_script_refused(good + "9,degrade,link:1-2,3\n", {"f.csv:3", "faults.ber"},
                       scripted_mesh + "faults.ber=0");
  check_script_refused("5;fail;link:0-1\n2.000;fail;link:1-2\n", {"f.csv:2", "thousands"});
  check_script_refused("time_us,action,target\n", {"f.csv:1", "no column time_ns"});
  check_script_refused("", {"f.csv", "no events"});
  std::string too_long;
  for (int line = 0; line <= 10'000; ++line) too_long += "1,fail,router:0\n";
  check_script_refused(too_long, {"f.csv:10001", "limit of 10000"});
}

BOOST_AUTO_TEST_CASE(routers_go_by_the_names_in_their_file) {
  write_file("net.dot",
             R"(graph { "new-york" -- "st-louis"; "new-york" -- "st-louis"; "st-louis" -- reno })");
  const std::string settings =
      "fabric.kind=packet fabric.topology=net.dot workload.kind=traffic workload.messages=50 "
      "faults.script=f.csv faults.unreachable=drop";
  write_file("f.csv", "100,fail,link:new-york-st-louis/2\n");
  BOOST_TEST(run_verified(settings).text("status") == "ok");
  write_file("f.csv", "100,fail,link:new-york-st-louis\n");
  BOOST_TEST(run_verified(settings).text("status") == "degraded");
}

BOOST_AUTO_TEST_CASE(a_late_event_neither_happens_nor_prolongs_the_run) {
  write_file("f.csv", "1e9,fail,router:4\n");
  const Outcome outcome = run_verified(scripted_mesh);
  BOOST_TEST(outcome.warns("the run ended before faults.script could fail router:4"));
  BOOST_TEST(outcome.number("time_ns") ==
             run_verified("fabric.kind=packet fabric.topology=mesh:3x3 fabric.links=optical "
                          "workload.kind=traffic workload.messages=20")
                 .number("time_ns"));
  BOOST_TEST(lightloom("budget " + scripted_mesh).exit_status == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
