#include <algorithm>
#include <cmath>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/replay/recording.hpp"

BOOST_AUTO_TEST_SUITE(noxim_tables)

using namespace lightloom::testbench;

constexpr const char* on_mesh =
    "fabric.kind=packet fabric.topology=mesh:4x2 workload.kind=replay workload.input_format=noxim "
    "workload.input=table.txt ";

using Nanoseconds = std::vector<std::int64_t>;

/// Returns the creation times of each pair's packets, with keys such as "0>1".
std::map<std::string, Nanoseconds> packets_of(std::string_view table, const std::string& more = "") {
  write_file("table.txt", table);
  run_verified(on_mesh + more + " --record out.csv");
  std::map<std::string, Nanoseconds> times;
  for (const RecordedRow& row : read_recording("out.csv"))
    times[row.at("source") + ">" + row.at("destination")].push_back(row.picoseconds("time_ns") / 1000);
  return times;
}

void check_count(const Nanoseconds& packets, double chance, double cycles) {
  BOOST_TEST(std::abs(static_cast<double>(packets.size()) - chance * cycles) < 4 * std::sqrt(chance * cycles),
             packets.size() << " packets at a rate of " << chance);
}

BOOST_AUTO_TEST_CASE(windows_exclude_both_ends_and_count_from_the_reset) {
  const std::string cycles = "workload.noxim.cycles=20 workload.noxim.warmup_cycles=0";
  auto times = packets_of(
      "% src dst pir por t_on t_off t_period\n"
      "0 1 1 1 2 5 7\n"  // Cycle 1000 is at offset 6 in its period.
      "1 2 1 1 1003 1006\n"
      "2 3 1 1 1016\n"
      "3 4 1 1 10 900\n",  // This window closes during the reset.
      cycles);
  BOOST_TEST((times["0>1"] == Nanoseconds{4, 5, 11, 12, 18, 19}));
  BOOST_TEST((times["1>2"] == Nanoseconds{4, 5}));
  BOOST_TEST((times["2>3"] == Nanoseconds{17, 18, 19}));
  BOOST_TEST(times.size() == 3U);

  times = packets_of("0 1 1 1 2 5 7\n",
                     cycles + " workload.noxim.reset_cycles=0 workload.noxim.clock_period_ps=2000");
  BOOST_TEST((times["0>1"] == Nanoseconds{6, 8, 20, 22, 34, 36}));
}

BOOST_AUTO_TEST_CASE(a_source_makes_one_packet_per_cycle_and_uses_por_after_each) {
  auto times = packets_of("0 1 1 0\n2 3 1\n2 4 1\n5 6 1 0\n5 7 0 1\n",
                          "workload.noxim.cycles=6 workload.noxim.warmup_cycles=0");
  BOOST_TEST((times["0>1"] == Nanoseconds{0, 2, 4}));
  BOOST_TEST(times["2>3"].size() == 6U);
  BOOST_TEST(times["2>4"].empty());
  BOOST_TEST((times["5>6"] == Nanoseconds{0}));
  BOOST_TEST((times["5>7"] == Nanoseconds{1, 2, 3, 4, 5}));
}

BOOST_AUTO_TEST_CASE(rates_are_those_of_the_table) {
  constexpr std::string_view table = "0 1 0.02\n0 2 0.06\n3 4\n4 5 -1\n6 7 0.02 0.8\n7 0 0.1 0.1 0 26 100\n";
  const std::string settings =
      "workload.noxim.cycles=20000 workload.noxim.pir=0.03 workload.noxim.packet_bytes=8";
  auto times = packets_of(table, settings);
  check_count(times["0>1"], 0.02, 20000);
  check_count(times["0>2"], 0.06, 20000);
  check_count(times["3>4"], 0.03, 20000);
  check_count(times["4>5"], 0.03, 20000);
  check_count(times["7>0"], 0.1, 20000 * 0.25);
  // A burst starts with probability pir in each cycle that follows an idle cycle. A two-state Markov chain
  // gives the fraction of such cycles.
  Nanoseconds starts;
  const Nanoseconds& bursty = times["6>7"];
  std::ranges::copy_if(bursty, std::back_inserter(starts),
                       [&](std::int64_t time) { return !std::ranges::binary_search(bursty, time - 1); });
  check_count(starts, 0.02, 20000 * (1 - 0.02 / (0.02 + 0.2)));
  BOOST_TEST(static_cast<double>(bursty.size()) / static_cast<double>(starts.size()) == 1 / (1 - 0.8),
             boost::test_tools::tolerance(0.2));

  for (const RecordedRow& row : read_recording("out.csv")) {
    BOOST_REQUIRE(row.at("bytes") == "8");
    BOOST_REQUIRE((row.at("measured") == "0") == (row.picoseconds("time_ns") < 1'000'000));
  }
  BOOST_TEST((packets_of("3 4 0.03\n", "seed=1") != packets_of("3 4 0.03\n", "seed=2")));
}

BOOST_AUTO_TEST_CASE(titles_comments_and_line_ends_change_nothing) {
  BOOST_TEST((packets_of("\xEF\xBB\xBFVideo decoder, 2 flows\r\nsrc dst pir\r\n\r\n 0\t1  0.01 % to "
                         "memory\r\n# x\r\n2 3 2e-2") == packets_of("0 1 0.01\n2 3 0.02\n")));
}

BOOST_AUTO_TEST_CASE(a_bad_table_is_named_by_line) {
  const std::string run = std::string("run ") + on_mesh;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"15 0", "the table has 16 nodes, and Packet(mesh:4x2) has 8 nodes"},
      {"0", "a flow is src dst"},
      {"0,1,0.5", "a flow is src dst"},
      {"O 1 0.5", "src is \"O\""},
      {"#REF! 1 0.5", "src is \"#REF!\""},
      {"0 -1", "dst is \"-1\""},
      {"0 1 0,5", "pir is \"0,5\""},
      {"0 1 0.5 2", "por is \"2\""},
      {"0 1 0.5 0.5 1.5", "t_on is \"1.5\""},
      {"0 1 0.5 0.5 9 9", "t_off must be above t_on"},
      {"0 1 0.5 0.5 1 9 9", "t_period must be above t_off"}};
  for (const auto& [line, words] : cases) {
    write_file("table.txt", "% flows\n0 1 0.01\n" + line + "\n");
    check_refused(run, {"table.txt:3: ", words});
  }
  write_file("table.txt", "% nothing\n");
  check_refused(run, {"table.txt has no flows"});
  write_file("table.txt", "0 1 0.01\n");
  check_refused(run + "workload.noxim.pir=0.5", {"every flow gives its own"});
  check_refused(run + "workload.noxim.cycles=500", {"warmup_cycles = 1000", "which is 500"});
}

BOOST_AUTO_TEST_SUITE_END()
