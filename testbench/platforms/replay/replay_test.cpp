#include <algorithm>
#include <fstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "lightloom/models/core/random.hpp"
#include "lightloom/testbench/platforms/replay/recording.hpp"

BOOST_AUTO_TEST_SUITE(replay)

using namespace lightloom::testbench;

constexpr const char* on_pops =
    "fabric.kind=pops fabric.d=4 fabric.g=2 workload.kind=replay workload.input=in.csv";

/// Replays `content` with slots of 1000 ns. A message that makes its request in slot n leaves at the start of
/// slot n + 2.
std::map<std::string, RecordedRow> replayed(std::string_view content, const std::string& more = "") {
  write_file("in.csv", content);
  run_verified(on_pops + (" fabric.slot_ns=1000 --record out.csv " + more));
  std::map<std::string, RecordedRow> by_id;
  for (const RecordedRow& row : read_recording("out.csv")) by_id[row.at("note")] = row;
  return by_id;
}

void check_file_refused(std::string_view content, std::initializer_list<std::string_view> words) {
  write_file("in.csv", content);
  check_refused(std::string("run ") + on_pops, words);
}

BOOST_AUTO_TEST_CASE(times_match_a_hand_calculation) {
  constexpr std::string_view file =
      "id,time_ns,source,destination,bytes,after,follows,delay_ns\n"
      "ask,500,0,5,8\n"
      "reply,,5,0,64,ask,,100\n"
      "late,9000,5,1,8,ask\n"
      "beside,,2,3,8,,ask,0.25\n";
  auto rows = replayed(file);
  // The transfer takes 8 ns of guard time, 40 bytes at 2 Gb/s, and 2 m of fibre at a group index of 1.468.
  constexpr std::int64_t transfer_ps = 8'000 + 160'000 + 9'793;
  BOOST_TEST(rows["ask"].picoseconds("delivered_ns") == 2'000'000 + transfer_ps);
  BOOST_TEST(rows["reply"].picoseconds("time_ns") == 2'100'000 + transfer_ps);
  BOOST_TEST(rows["reply"].picoseconds("delivered_ns") == 5'000'000 + transfer_ps);
  BOOST_TEST(rows["late"].picoseconds("time_ns") == 9'000'000);
  BOOST_TEST(rows["beside"].picoseconds("time_ns") == 500'250);

  BOOST_TEST(replayed(file, "workload.pace=causal")["late"].picoseconds("time_ns") ==
             2'000'000 + transfer_ps);
  rows = replayed(file, "workload.time_scale=4");
  BOOST_TEST(rows["beside"].picoseconds("time_ns") == 2'001'000);
  BOOST_TEST(rows["late"].picoseconds("time_ns") == 36'000'000);
}

struct RandomMessage {
  std::int64_t time_ns;
  std::int64_t delay_ns;
  std::vector<std::size_t> after;
};

/// Writes messages that depend on lower ids. Each row is swapped with one up to `disorder` rows earlier.
std::vector<RandomMessage> write_random_graph(std::size_t count, std::size_t disorder) {
  lightloom::core::Random random(3, "graph");
  std::vector<RandomMessage> messages;
  std::vector<std::string> lines;
  for (std::size_t id = 0; id < count; ++id) {
    RandomMessage& message =
        messages.emplace_back(RandomMessage{static_cast<std::int64_t>(id * 300 + random.below(900)), 0, {}});
    std::string after;
    for (std::uint64_t waits = id > 0 ? random.below(3) : 0; waits > 0; --waits) {
      message.after.push_back(id - 1 - random.below(std::min<std::size_t>(id, 12)));
      message.delay_ns = static_cast<std::int64_t>(random.below(3) * 50);
      after += fmt::format(" {}", message.after.back());
    }
    lines.push_back(fmt::format("{},{},{},{},{},{},{}\n", id, message.time_ns, random.below(8),
                                random.below(8), random.below(70), after, message.delay_ns));
    std::swap(lines.back(), lines[id - random.below(std::min(id, disorder) + 1)]);
  }
  write_file("in.csv",
             "id,time_ns,source,destination,bytes,after,delay_ns\n" + lightloom::scenario::joined(lines, ""));
  return messages;
}

void check_departure_times(const std::string& fabric, const std::vector<RandomMessage>& messages) {
  run_verified(fabric + " workload.kind=replay workload.input=in.csv --record out.csv");
  const std::vector<RecordedRow> rows = read_recording("out.csv");
  BOOST_REQUIRE(rows.size() == messages.size());
  std::vector<const RecordedRow*> by_id(rows.size());
  for (const RecordedRow& row : rows) by_id.at(std::stoul(row.at("note"))) = &row;
  std::size_t held_back = 0;
  for (std::size_t id = 0; id < messages.size(); ++id) {
    std::int64_t expected = 1000 * messages[id].time_ns;
    for (const std::size_t other : messages[id].after)
      expected = std::max(expected, by_id[other]->picoseconds("delivered_ns") + 1000 * messages[id].delay_ns);
    BOOST_REQUIRE_MESSAGE(by_id[id]->picoseconds("time_ns") == expected, fabric << ": message " << id);
    held_back += expected > 1000 * messages[id].time_ns ? 1 : 0;
  }
  BOOST_TEST(held_back > 0U);
}

BOOST_AUTO_TEST_CASE(no_message_leaves_before_those_it_waits_for_arrive) {
  const std::vector<RandomMessage> messages = write_random_graph(300, 5);
  for (const std::string& fabric : small_fabrics()) check_departure_times(fabric, messages);
}

BOOST_AUTO_TEST_CASE(the_rows_of_a_long_file_may_be_in_any_order) {
  for (const std::size_t disorder : {0, 4, 3000})
    check_departure_times(small_fabrics().front(), write_random_graph(3000, disorder));
}

BOOST_AUTO_TEST_CASE(a_cycle_is_refused) {
  const std::string header = "id,time_ns,source,destination,bytes,after,follows\n";
  check_file_refused(
      header + "a,0,0,1,8\nbystander,0,0,1,8,c\nb,0,1,2,8,a d\nc,0,2,3,8,b\nd,0,3,0,8,,c\n",
      {"in.csv:5: dependency cycle: c waits for b (line 4), which waits for d (line 6), which waits for c"});
  check_file_refused(header + "7,0,0,1,8,7\n", {"in.csv:2: dependency cycle: 7 waits for 7"});
  std::string ring = header;
  for (int id = 0; id < 2000; ++id) ring += fmt::format("{},0,0,1,8,{}\n", id, (id + 1) % 2000);
  check_file_refused(ring, {"in.csv:2: dependency cycle", "1992 more"});
}

BOOST_AUTO_TEST_CASE(a_trace_of_16_nodes_is_refused_on_8) {
  run_verified(
      "fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=traffic workload.messages=2 --record in.csv");
  check_refused(std::string("run ") + on_pops,
                {"in.csv:", "the trace has 16 nodes", "POPS(4,2) has 8 nodes"});
  check_file_refused("time_ns,source,destination,bytes\n0,0,7,8\n0,8,1,8\n0,2,15,8\n",
                     {"in.csv:3: there is no node 8", "16 nodes", "8 nodes"});
  check_file_refused("# lightloom-messages version=1 nodes=16\ntime_ns,source,destination,bytes\n0,0,1,8\n",
                     {"16 nodes", "8 nodes"});
  run_verified("fabric.kind=pops fabric.d=2 fabric.g=2 workload.kind=sort --record in.csv");
  check_refused(std::string("run ") + on_pops, {"every barrier", "4 nodes", "8 nodes"});
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_named_by_file_and_line) {
  const std::string top =
      "# A comment\nid,time_ns,source,destination,bytes,after,kind,address\n\n1,0,0,1,8\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2,soon,0,1,8", "time_ns is \"soon\""},
      {"2,-1,0,1,8", "time_ns is \"-1\""},
      {"2,nan,0,1,8", "time_ns is \"nan\""},
      {"2,1e16,0,1,8", "from 0 to 1e15"},
      {"2,\"1,5\",0,1,8", "decimal point"},
      {"2,,0,1,8", "time_ns is missing"},
      {"2,0,1.5,1,8", "source is \"1.5\""},
      {"2,0,0,-1,8", "destination is \"-1\""},
      {"2,0,0,1", "bytes is missing"},
      {"2,0,0,1,4.000", "bytes is \"4.000\""},
      {"2,0,0,1,5e9", "from 0 to 1073741824"},
      {"2,0,0,1,8,3", "waits for 3, and no row has that id"},
      {"01,0,0,1,8", "an earlier row has the id 1"},
      {"Total,0,0,1,8", "row of totals"},
      {"#REF!,0,0,1,8", "id is \"#REF!\""},
      {"\"#N/A\",0,0,1,8", "id is \"#N/A\""},
      {"=A1,0,0,1,8", "id is \"=A1\""},
      {"2,0,0,1,8,,letter", "one of message, post"},
      {"2,0,0,1,8,,message,64", "address is \"64\""},
      {"2,0,0,,8,,stage", "address is missing"},
      {"2,0,0,1,8,1,,,1", "this row has 9 values, but the header has 8"},
      {"2,0,0,1,\"8", "quotation mark"}};
  for (const auto& [line, words] : cases)
    check_file_refused(top + line + "\n9,0,0,1,8\n", {"in.csv:5: ", words});
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_refused_with_its_cause) {
  check_file_refused("", {"in.csv has no header row"});
  check_file_refused("0 1 0.01\n", {"no header row", "workload.input_format=noxim"});
  check_file_refused(std::string_view("\x7f"
                                      "ELF\0\0",
                                      6),
                     {"in.csv is not a text file"});
  check_file_refused("time_ns,source,destination,bytes\n", {"in.csv has no messages"});
  check_file_refused("time,source,destination,bytes\n", {"in.csv:1", "\"time\"; did you mean time_ns"});
  check_file_refused("time_ns,source,destination\n", {"in.csv:1", "no column bytes"});
  check_file_refused("time_ns,source,src,bytes\n", {"two columns are named source"});
  check_file_refused("# lightloom-messages version=2\n", {"in.csv:1", "version 2", "up to version 1"});
  check_file_refused("id,time_ns,source,destination,bytes,after,delay_ns\n1,9e14,0,1,8\n2,,0,1,8,1,2e14\n",
                     {"in.csv:3", "after the limit"});
  const std::string run = std::string("run ") + on_pops;
  check_refused(run + " workload.input=absent.csv", {"absent.csv", "No such file"});
  check_refused(run + " workload.input=.", {"directory"});
  check_refused(run + " workload.input=/dev/null", {"ordinary file"});
  check_refused("run fabric.kind=pops fabric.d=4 fabric.g=2 workload.kind=replay",
                {"workload.input is missing"});
  write_file("in.csv", "time_ns,source,destination,bytes\n0,0,1,8\n");
  check_refused(run + " workload.pace=causal", {"workload.pace is not used"});
  check_refused(run + " workload.noxim.cycles=5", {"workload.noxim.cycles is not used"});
}

BOOST_AUTO_TEST_CASE(common_file_variants_give_the_same_run) {
  const auto clean =
      replayed("id,time_ns,source,destination,bytes,after\n1,5.5,0,1,40\n2,0,2,3,8\n3,0,1,2,8,1 2\n");
  BOOST_TEST(clean.size() == 3U);
  std::string wide = "\xFF\xFE";
  // The padding is long enough that read blocks end in the middle of lines, and between CR and LF.
  std::string padding;
  for (int line = 0; line < 40000; ++line) padding += "#\r\n";
  for (const char letter : "id\ttime_ns\tsource\tdestination\tbytes\tafter\r\n1\t5.5\t0\t1\t40\r\n" +
                               padding + "2\t0\t2\t3\t8\r\n3\t0\t1\t2\t8\t1,2") {
    wide += {letter, '\0'};
  }
  for (const std::string& form :
       std::vector<std::string>{"\xEF\xBB\xBFMessages of 3 May;;\r\n;;\r\nID;Time "
                                "(ns);Src;Dst;Bytes;After\r\n1;5.5;0;1;40;\r\n;;;;;\r\n"
                                "2;0;2;3;8;\r\n3;0;1;2;8;\"1;2\"\r\n",
                                ",after,bytes,destination,source,time_ns,id,Remarks\r0,,40.0,1,0,5.5,1,\"one,"
                                " two\"\r1,,8,3,2,0,2\r"
                                "2,\"1.0, 2.0\", 8, 2, 1, 0e0, 3",
                                wide}) {
    BOOST_TEST((replayed(form) == clean), form.substr(0, 60));
  }
  check_file_refused("time_ns,source,destination,bytes\r\n" + padding + "x", {"in.csv:40002:"});
}

BOOST_AUTO_TEST_CASE(a_quoted_cell_may_span_lines) {
  const std::string header = "id,time_ns,source,destination,bytes,after,note\n";
  const auto clean = replayed(header + "1,5,0,1,40\n2,0,2,3,8\n3,0,1,2,8,1 2\n");
  BOOST_TEST(clean.size() == 3U);
  const std::string rows =
      "1,5,0,1,40,,\"first\r\n\r\n# \"\"second\"\"\n9,0,0,1,8\"\n2,0,2,3,8,,a 5\" disk\n"
      "\"# a comment\nof two lines\"\n3,0,1,2,8,\"1\n2\"\n";
  for (const std::string& top :
       {header, "\"A title with a stray quote\n" + header,
        std::string("id,\"Time\n(ns)\",source,destination,bytes,after,\"Note\n(free text)\"\n")}) {
    BOOST_TEST((replayed(top + rows) == clean), top);
  }
  BOOST_TEST(replayed("\"note; any\",id,time_ns,source,destination,bytes\n\"a\nb\",1,0,0,1,8\n").size() ==
             1U);

  // An error message gives the line on which the row starts.
  check_file_refused(header + rows + "4,soon,0,1,8,,\"a\nb\"\n", {"in.csv:11: ", "time_ns is \"soon\""});
  check_file_refused(header + rows + "4,0,0,99,8,,\"a\nb\"\n", {"in.csv:11: ", "no node 99"});
}

BOOST_AUTO_TEST_CASE(a_stray_quotation_mark_hides_no_rows) {
  const std::string top = "time_ns,source,destination,bytes,note\n0,0,1,8,\"open\n";
  check_file_refused(top + "1,0,1,8\n2,0,1,8,\"closed\"\n",
                     {"in.csv:2: ", "not closed at the end of its cell"});
  std::string endless = top;
  for (int line = 0; line < 17; ++line) endless += std::string(1 << 20, 'x') + '\n';
  check_file_refused(endless, {"in.csv:2: ", "not closed within the limit of 16 MiB"});
}

BOOST_AUTO_TEST_CASE(a_held_message_waits_for_its_receive_and_a_stall_says_so) {
  const std::string held = "id,time_ns,source,destination,bytes,held,kind\nletter,0,0,1,8,1\n";
  BOOST_TEST(replayed(held + ",7000,0,1,,,receive\n")["letter"].picoseconds("delivered_ns") == 7'000'000);
  write_file("in.csv", held);
  const Outcome stalled = run(on_pops);
  BOOST_TEST(stalled.exit_status == 1);
  BOOST_TEST(stalled.text("status") == "stall");
  BOOST_TEST(stalled.says("at line 2 a message from node 0 to node 1 waits for a receive row"));
  BOOST_TEST(stalled.number("messages.pending") == 1);
}

BOOST_AUTO_TEST_CASE(a_barrier_ends_after_its_last_node_enters) {
  std::string file = "id,time_ns,source,destination,bytes,kind,after\nnext,,0,1,8,,b0\n";
  for (int node = 0; node < 8; ++node)
    file += fmt::format("b{0},{1},{0},,,barrier\n", node, node == 5 ? 50000 : 0);
  BOOST_TEST(replayed(file)["next"].picoseconds("time_ns") > 50'000'000);
}

BOOST_AUTO_TEST_CASE(a_dead_link_is_reported_with_the_messages_conserved) {
  write_file("in.csv", "time_ns,source,destination,bytes\n0,0,1,8\n0,0,1,8\n0,0,1,8\n");
  const Outcome outcome = run(std::string(on_pops) + " faults.ber=0.3 messages.queue=1");
  BOOST_TEST(outcome.text("status") == "link-down");
  BOOST_TEST(outcome.number("messages.created") == 3);
  BOOST_TEST(outcome.number("messages.dropped") == 1);
  BOOST_TEST(outcome.number("messages.pending") == 2);
}

/// Returns the peak memory of the largest child process so far, including this replay.
long peak_kib_after_replaying(int messages, bool all_at_once) {
  {
    std::ofstream file(scratch() / "in.csv");
    file << "id,time_ns,source,destination,bytes,after\n";
    for (int id = 0; id < messages; ++id) {
      file << fmt::format("{},{},{},{},8,{}\n", id, all_at_once ? 0 : id * 400, id % 8, id / 8 % 8,
                          !all_at_once && id % 3 == 2 ? std::to_string(id - 2) : "");
    }
  }
  BOOST_TEST(run_verified(std::string(on_pops) +
                          (all_at_once ? " fabric.access=tdma" : " --record out.csv --timeline /dev/null"))
                 .number("messages.delivered") == messages);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_maxrss;
}

BOOST_AUTO_TEST_CASE(at_scale_a_long_file_takes_no_more_memory) {
  const long at_first =
      std::max(peak_kib_after_replaying(10'000, false), peak_kib_after_replaying(10'000, true));
  // The limit is less than 8 bytes per additional message.
  for (const bool all_at_once : {false, true})
    BOOST_TEST(peak_kib_after_replaying(140'000, all_at_once) - at_first < 1000);
}

BOOST_AUTO_TEST_SUITE_END()
