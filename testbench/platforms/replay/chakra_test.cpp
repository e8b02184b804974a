#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/replay/recording.hpp"
#include "lightloom/testbench/platforms/size_only/fast_fabrics.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

BOOST_AUTO_TEST_SUITE(chakra_traces)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

const std::string chakra_input = " workload.kind=replay workload.input_format=chakra workload.input=job ";
/// A port sends 100,000 bytes per microsecond.
const std::string on_crossbar = packet_800g("crossbar:8") + chakra_input;

Outcome replay_of(const std::vector<ChakraRank>& ranks, const std::string& more = "") {
  write_chakra_trace("job", ranks);
  return run_delivered(on_crossbar + more);
}

void check_trace_refused(const std::vector<ChakraRank>& ranks,
                         std::initializer_list<std::string_view> words) {
  write_chakra_trace("job", ranks);
  check_refused("run " + on_crossbar, words);
}

/// Each of eight ranks sends to the next, and then adds for 5 us in the first seven of 14 steps.
std::vector<ChakraRank> ring_steps(std::int64_t bytes) {
  std::vector<ChakraRank> ranks(8);
  for (std::int64_t rank = 0; rank < 8; ++rank) {
    ChakraRecord::Ids previous;
    for (std::uint64_t id = 0; id < 42; id += 3) {
      ranks[rank].push_back(chakra_send(id, (rank + 1) % 8, bytes, previous));
      ranks[rank].push_back(chakra_receive(id + 1, (rank + 7) % 8, bytes, previous));
      if (id < 21) ranks[rank].push_back(chakra_compute(id + 2, 5, {id + 1}));
      previous = {ranks[rank].back().id};
    }
  }
  return ranks;
}

BOOST_AUTO_TEST_CASE(a_trace_gives_the_same_counts_on_every_fabric) {
  for (const std::string& fabric : small_fabrics()) {
    write_chakra_trace("job", ring_steps(1024));
    const Outcome steps = run_delivered(fabric + chakra_input);
    BOOST_TEST(steps.number("trace.ranks") == 8);
    BOOST_TEST(steps.number("trace.sends") == 112);
    BOOST_TEST(steps.number("trace.compute_nodes") == 56);
    BOOST_TEST(steps.number("messages.delivered_bytes") == 112 * 1024);

    write_chakra_trace("job",
                       std::vector<ChakraRank>(8, {chakra_collective(0, ChakraRecord::all_reduce, 8192)}));
    const Outcome collective = run_delivered(fabric + chakra_input);
    BOOST_TEST(collective.number("trace.collectives") == 1);
    BOOST_TEST(collective.number("messages.delivered_bytes") == 14 * 8192);
  }
}

BOOST_AUTO_TEST_CASE(dependent_steps_add_up) {
  const Outcome outcome = replay_of(ring_steps(1'000'000));
  BOOST_TEST(outcome.number("time_ns") == 14 * 10e3 + 7 * 5e3, tolerance(0.01));
  BOOST_TEST(outcome.number("trace.compute_ns") == 7 * 5e3, tolerance(1e-9));
  BOOST_TEST(outcome.number("trace.exposed_communication_ns") == 14 * 10e3, tolerance(0.01));
  BOOST_TEST(run_delivered(on_crossbar + "workload.time_scale=3").number("time_ns") == 14 * 10e3 + 21 * 5e3,
             tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(compute_hides_the_communication_that_it_overlaps) {
  // Between two ranks, this all-reduce takes 40 us.
  const auto overlapped_by = [](std::uint64_t compute_us) {
    return replay_of(std::vector<ChakraRank>(
        2, {chakra_compute(1, 10), chakra_collective(2, ChakraRecord::all_reduce, 4'000'000, {1}),
            chakra_compute(3, compute_us, {1}), chakra_compute(4, 10, {2, 3})}));
  };
  const Outcome partly = overlapped_by(25);
  BOOST_TEST(partly.number("time_ns") == 60e3, tolerance(0.01));
  BOOST_TEST(partly.number("trace.exposed_communication_ns") == 15e3, tolerance(0.01));
  const Outcome wholly = overlapped_by(50);
  BOOST_TEST(wholly.number("time_ns") == 70e3);
  BOOST_TEST(wholly.number("trace.exposed_communication_ns") == 0);
}

BOOST_AUTO_TEST_CASE(an_accelerator_runs_one_node_at_a_time_beside_its_host) {
  ChakraRecord on_host = chakra_compute(3, 25);
  on_host.integers["is_cpu_op"] = 1;
  const Outcome outcome = replay_of({{chakra_compute(1, 10), chakra_compute(2, 20), on_host}});
  BOOST_TEST(outcome.number("time_ns") == 30e3);
  BOOST_TEST(outcome.number("trace.compute_ns") == 30e3);
}

BOOST_AUTO_TEST_CASE(a_collective_waits_for_its_last_rank) {
  const auto after_computing = [](std::uint64_t us) {
    return ChakraRank{chakra_compute(1, us), chakra_collective(2, ChakraRecord::barrier, 0, {1})};
  };
  const Outcome outcome = replay_of({after_computing(10), after_computing(100)});
  BOOST_TEST(outcome.number("time_ns") == 100e3, tolerance(0.01));
  BOOST_TEST(outcome.number("trace.max_exposed_communication_ns") == 90e3, tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(dependencies_may_point_forwards_and_be_of_either_kind) {
  ChakraRecord send = chakra_send(1, 1, 1'000'000);
  send.control_dependencies = {7};
  const ChakraRank receiver{chakra_compute(5, 1, {6}), chakra_receive(6, 0, 1'000'000)};
  BOOST_TEST(replay_of({{send, chakra_compute(7, 20)}, receiver}).number("time_ns") == 31e3, tolerance(0.01));
  send.control_dependencies = {99};
  const Outcome outcome = replay_of({{send, chakra_compute(7, 20)}, receiver});
  BOOST_TEST(outcome.number("time_ns") == 20e3);
  BOOST_TEST(outcome.warns("control dependencies"));
}

BOOST_AUTO_TEST_CASE(a_receive_matches_by_tag) {
  const auto tagged = [](ChakraRecord node, std::int64_t tag) {
    node.integers["comm_tag"] = tag;
    return node;
  };
  const Outcome outcome = replay_of(
      {{tagged(chakra_send(1, 1, 8), 1), chakra_compute(2, 50), tagged(chakra_send(3, 1, 8, {2}), 2)},
       {tagged(chakra_receive(1, 0, 8), 2), chakra_compute(2, 50, {1}), tagged(chakra_receive(3, 0, 8), 1)}});
  BOOST_TEST(outcome.number("time_ns") == 100e3, tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(process_groups_keep_to_their_ranks) {
  for (const bool declared : {false, true}) {
    std::vector<ChakraRank> ranks(4);
    for (std::size_t rank = 0; rank < 4; ++rank) {
      const ChakraRecord groups{
          .id = 1,
          .type = ChakraRecord::metadata,
          .inputs = R"(['[{"pg_name": "g0", "ranks": [2, 0]}, {"pg_name": "g1", "ranks": [3, 1]}]'])"};
      if (declared) ranks[rank].push_back(groups);
      ranks[rank].push_back(chakra_collective(2, ChakraRecord::all_gather, 500));
      ranks[rank].back().group = fmt::format("g{}", rank % 2);
    }
    BOOST_TEST(replay_of(ranks, "workload.algorithm=ring --record sent.csv").number("trace.collectives") ==
               2);
    std::multiset<std::string> sent;
    for (const RecordedRow& row : read_recording("sent.csv"))
      sent.insert(fmt::format("{}>{} {}", row.at("source"), row.at("destination"), row.at("bytes")));
    BOOST_TEST((sent == std::multiset<std::string>{"0>2 500", "1>3 500", "2>0 500", "3>1 500"}));
  }
}

BOOST_AUTO_TEST_CASE(files_are_found_by_folder_or_prefix_and_may_be_compressed) {
  const double time = replay_of(ring_steps(100)).number("time_ns");
  write_file("job/trace.1.et.gz", gzip_of(read_file("job/trace.1.et")));
  write_file("job/trace.2.ET.bz2", bzip2_of(read_file("job/trace.2.et")));
  for (const char* replaced : {"job/trace.1.et", "job/trace.2.et"}) remove(scratch() / replaced);
  write_file("job/README.txt", "notes");
  write_file("job/._trace.0.et", "left by macOS");
  BOOST_TEST(run_delivered(on_crossbar).number("time_ns") == time);

  write_file("job/other.0.et", chakra_bytes({chakra_compute(1, 1)}));
  check_refused("run " + on_crossbar, {"both of rank 0"});
  BOOST_TEST(run_delivered(on_crossbar + "workload.input=job/trace").number("time_ns") == time);
}

BOOST_AUTO_TEST_CASE(a_missing_rank_is_refused_by_name) {
  for (const int rank : {3, 7}) {
    write_chakra_trace("job", ring_steps(100));
    remove(scratch() / fmt::format("job/trace.{}.et", rank));
    check_refused("run " + on_crossbar, {fmt::format("the file of rank {} is missing", rank)});
  }
  check_trace_refused(std::vector<ChakraRank>(9, {chakra_compute(1, 1)}), {"9 ranks", "only 8 nodes"});
}

BOOST_AUTO_TEST_CASE(what_does_not_match_is_refused_by_name) {
  const ChakraRank idle{chakra_compute(1, 1)};
  check_trace_refused({idle, {chakra_receive(4, 0, 8)}},
                      {"trace.1.et: node 4", "unmatched receive from rank 0"});
  check_trace_refused({{chakra_send(4, 1, 8)}, idle}, {"trace.0.et: node 4", "unmatched send to rank 1"});
  check_trace_refused({{chakra_send(4, 1, 9)}, {chakra_receive(5, 0, 8)}}, {"receives 8 bytes", "has 9"});
  const ChakraRank reduces{chakra_collective(2, ChakraRecord::all_reduce, 8)};
  check_trace_refused({reduces, idle}, {"node 2", "rank 1 never joins"});
  check_trace_refused({reduces, {chakra_collective(3, ChakraRecord::broadcast, 8)}},
                      {"node 3 is broadcast", "is all-reduce"});
}

BOOST_AUTO_TEST_CASE(a_malformed_node_is_refused_by_name) {
  check_trace_refused({{{.id = 6, .type = 42}}}, {"node 6 (op6)", "unknown node type 42"});
  check_trace_refused({{{.id = 6, .type = ChakraRecord::send}}}, {"node 6", "comm_dst"});
  check_trace_refused({{chakra_collective(6, 77, 8)}}, {"node 6", "comm_type = 77"});
  check_trace_refused({{chakra_send(6, 0, -1)}}, {"node 6", "comm_size = -1"});
  check_trace_refused({{chakra_compute(6, 1), chakra_compute(6, 1)}}, {"node 6", "same id"});
  check_trace_refused({{chakra_compute(6, 1, {8})}}, {"node 6 depends on node 8"});
}

BOOST_AUTO_TEST_CASE(a_cycle_is_refused_with_its_nodes) {
  check_trace_refused({{chakra_compute(1, 1, {2}), chakra_compute(2, 1, {1})}},
                      {"dependency cycle", "node 1 of rank 0", "node 2 of rank 0"});
  check_trace_refused({{chakra_receive(1, 1, 8), chakra_send(2, 1, 8, {1})},
                       {chakra_receive(3, 0, 8), chakra_send(4, 0, 8, {3})}},
                      {"dependency cycle", "node 2 of rank 0", "node 4 of rank 1"});
  check_trace_refused({{chakra_collective(1, ChakraRecord::all_reduce, 8), chakra_send(2, 1, 8, {1})},
                       {chakra_receive(3, 0, 8), chakra_collective(4, ChakraRecord::all_reduce, 8, {3})}},
                      {"dependency cycle", "node 1 of rank 0", "node 3 of rank 1"});
}

BOOST_AUTO_TEST_CASE(a_file_cut_at_any_byte_is_refused) {
  const ChakraRank rank{chakra_compute(1, 5), chakra_collective(2, ChakraRecord::all_reduce, 8, {1})};
  write_chakra_trace("job", {rank, rank});
  const std::string whole = chakra_bytes(rank);
  for (std::size_t length = 0; length < whole.size(); ++length) {
    write_file("job/trace.1.et", whole.substr(0, length));
    const bool is_between_nodes =
        length == chakra_bytes({}).size() || length == chakra_bytes({rank[0]}).size();
    check_refused("run " + on_crossbar, {length == 0        ? "trace.1.et is empty"
                                         : is_between_nodes ? "rank 1 never joins"
                                                            : "trace.1.et is truncated"});
  }
}

BOOST_AUTO_TEST_CASE(the_example_trace_is_four_layers_whose_gradients_overlap_the_next_layer) {
  ChakraRank rank;
  ChakraRecord::Ids previous;
  for (std::uint64_t id = 0; id < 8; previous = {id}, id += 2) {
    rank.push_back(chakra_compute(id, 20, previous));
    rank.push_back(chakra_collective(id + 1, ChakraRecord::all_reduce, 1 << 20, {id}));
  }
  const std::filesystem::path folder = source_path("platforms/examples/traces/training");
  for (int number = 0; number < 8; ++number)
    BOOST_TEST((read_file(folder / fmt::format("trace.{}.et", number)) == chakra_bytes(rank)));
  // Only the last all-reduce is exposed.
  BOOST_TEST(run_delivered(on_crossbar + "workload.input=" + folder.string())
                     .number("trace.exposed_communication_ns") == 1.75 * (1 << 20) / 100,
             tolerance(0.03));
}

BOOST_AUTO_TEST_SUITE_END()
