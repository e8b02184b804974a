#include <algorithm>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/replay/recording.hpp"

BOOST_AUTO_TEST_SUITE(record)

using namespace lightloom::testbench;

constexpr const char* replay_settings = " workload.kind=replay workload.input=run.csv";

/// Checks that a replay reproduces the recorded run. The hops come from the fabric's own probes, and the
/// latencies from the message service.
void check_repeats(const std::string& hardware, const std::string& workload) {
  BOOST_TEST_CONTEXT(hardware << " " << workload) {
    const Outcome first = run_verified(hardware + " " + workload + " --record run.csv --trace first.csv");
    const Outcome second = run_verified(hardware + replay_settings + " --trace second.csv");
    BOOST_TEST(first.number("messages.delivered") > 0);
    BOOST_TEST((read_file("first.csv") == read_file("second.csv")));
    BOOST_TEST(second.number("replay.as_recorded") == first.number("messages.delivered"));
    for (const char* field :
         {"time_ns", "messages.created", "messages.delivered_bytes", "messages.retransmitted",
          "latency_ns.mean", "latency_ns.max", "latency_ns.queueing"}) {
      BOOST_TEST(second.number(field) == first.number(field), field);
    }
  }
}

std::set<std::string> kinds_recorded() {
  std::set<std::string> kinds;
  for (const RecordedRow& row : read_recording("run.csv")) kinds.insert(row.at("kind"));
  return kinds;
}

BOOST_AUTO_TEST_CASE(traffic_replays_with_the_same_delivery_times_on_every_fabric) {
  for (const std::string& fabric : small_fabrics()) {
    check_repeats(
        fabric,
        "workload.kind=traffic workload.load=0.03 workload.warmup_ns=9000 workload.duration_ns=30000");
    // The second phase starts at the instant of a delivery, and messages queue for the message service.
    check_repeats(fabric + " messages.queue=3",
                  "workload.kind=traffic workload.messages=12 workload.load=1 workload.message_bytes=100 "
                  "workload.pattern=uniform,tornado");
    // Every sender has a backlog, so the replay leaves rows unread in the file after they are due.
    check_repeats(fabric + " messages.queue=2", "workload.kind=traffic workload.messages=25 workload.load=8");
  }
}

BOOST_AUTO_TEST_CASE(kernels_replay_with_the_same_delivery_times_on_every_fabric) {
  for (const std::string& fabric : small_fabrics()) {
    // With a small window, a late receiver stalls its sender.
    check_repeats(fabric + " messages.window_packets=2",
                  "workload.kind=all-to-all workload.algorithm=shifts workload.vector_length=50");
    check_repeats(fabric, "workload.kind=all-reduce workload.algorithm=ring workload.vector_length=100");
    check_repeats(fabric, "workload.kind=sort workload.items=1000");
  }
}

BOOST_AUTO_TEST_CASE(streaming_on_the_highway_replays) {
  const std::string highway = "fabric.kind=highway fabric.nodes=6";
  check_repeats(highway, "workload.kind=sort workload.items=60000");
  const std::set<std::string> kinds = kinds_recorded();
  for (const char* kind : {"post", "sync", "stage", "unstage"}) BOOST_TEST(kinds.contains(kind), kind);
  // The arrays' buffers fill up, so staged and unstaged packets share the links.
  check_repeats(highway + " fabric.buffer_bytes=30000", "workload.kind=sort workload.items=60000");
  check_repeats(highway, "workload.kind=shared-memory");
}

BOOST_AUTO_TEST_CASE(bit_errors_replay) {
  const std::string noisy = small_fabrics().front() + " faults.ber=1e-3 seed=4";
  check_repeats(noisy, "workload.kind=traffic workload.messages=30");
  BOOST_TEST(run_verified(noisy + replay_settings).number("messages.retransmitted") > 0);
}

BOOST_AUTO_TEST_CASE(a_saturated_run_replays_and_then_drains) {
  const std::string pops = small_fabrics().front();
  const Outcome first =
      run(pops +
          " workload.kind=traffic workload.load=2 workload.warmup_ns=0 workload.duration_ns=9000 "
          "workload.drain_ns=0 --record run.csv");
  BOOST_TEST(first.number("messages.pending") > 0);
  const Outcome second = run_verified(pops + replay_settings);
  BOOST_TEST(second.number("replay.as_recorded") == first.number("messages.delivered"));
  BOOST_TEST(second.number("messages.delivered") == first.number("messages.created"));
}

BOOST_AUTO_TEST_CASE(a_pops_schedule_replays_slot_for_slot_under_instant_reservation) {
  const std::string pops = "fabric.kind=pops fabric.d=4 fabric.g=4 fabric.slot_ns=6000";
  for (const char* workload : {" workload.problems=5", " node.offload=true", " workload.kind=all-to-all"}) {
    const Outcome first = run_verified(pops + workload + " --record run.csv");
    const Outcome second = run_verified(pops + replay_settings + " fabric.request_slots=0");
    BOOST_TEST(second.number("slots") == first.number("slots"));
    BOOST_TEST(second.number("replay.as_recorded") == first.number("messages.delivered"));
  }
}

BOOST_AUTO_TEST_CASE(a_broadcast_frame_is_a_message_for_each_listener) {
  run_verified("fabric.kind=pops fabric.d=4 fabric.g=2 workload.kind=broadcast --record run.csv");
  std::set<std::string> listeners;
  for (const RecordedRow& row : read_recording("run.csv")) {
    if (row.at("kind") == "message") listeners.insert(row.at("destination"));
  }
  BOOST_TEST((listeners == std::set<std::string>{"1", "2", "3", "4", "5", "6", "7"}));
  BOOST_TEST(run_verified(small_fabrics().back() + replay_settings).number("messages.delivered") == 7);
}

BOOST_AUTO_TEST_CASE(a_recording_runs_on_every_other_fabric) {
  for (const std::string recorded :
       {"fabric.kind=sparse-torus fabric.side=4 fabric.dims=3 workload.kind=all-to-all",
        "fabric.kind=highway fabric.nodes=16 workload.kind=sort workload.items=2000"}) {
    const Outcome first = run_verified(recorded + " --record run.csv");
    for (const char* fabric :
         {"fabric.kind=pops fabric.d=4 fabric.g=4", "fabric.kind=sparse-torus fabric.side=4 fabric.dims=3",
          "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2",
          "fabric.kind=highway fabric.nodes=16", "fabric.kind=packet fabric.topology=torus:4x4"}) {
      const Outcome second = run_verified(fabric + std::string(replay_settings) + " workload.pace=causal");
      BOOST_TEST(second.number("messages.delivered_bytes") == first.number("messages.delivered_bytes"));
    }
  }
}

BOOST_AUTO_TEST_CASE(at_a_causal_pace_a_faster_fabric_ends_sooner) {
  const std::string slow = small_fabrics()[1];
  const std::string fast = small_fabrics().back();
  const std::string kernel = " workload.kind=all-reduce workload.algorithm=ring workload.vector_length=1000";
  const double on_fast = run_verified(fast + kernel).number("time_ns");
  const Outcome first = run_verified(slow + kernel + " --record run.csv");
  const Outcome same = run_verified(slow + replay_settings + " workload.pace=causal");
  BOOST_TEST(same.number("replay.as_recorded") == first.number("messages.delivered"));

  const double timed = run_verified(fast + replay_settings).number("time_ns");
  const double causal = run_verified(fast + replay_settings + " workload.pace=causal").number("time_ns");
  BOOST_TEST(on_fast < 0.9 * first.number("time_ns"));
  BOOST_TEST(timed == first.number("time_ns"));
  BOOST_TEST(causal == on_fast, boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(recording_changes_no_result_and_overwrites_no_input) {
  const std::string sort = small_fabrics()[5] + " workload.kind=sort workload.items=500";
  BOOST_TEST(run(sort).out == run(sort + " --record run.csv --timeline run.json").out);
  check_refused("run " + small_fabrics()[5] + replay_settings + " --record run.csv", {"run.csv is an input"});
}

BOOST_AUTO_TEST_CASE(runs_that_fail_or_send_nothing_are_recorded_too) {
  const std::string pops = small_fabrics().front();
  BOOST_TEST(run(pops + " faults.ber=0.2 --record run.csv").text("status") == "corruption");
  BOOST_TEST(kinds_recorded().contains("wait"));
  const auto run_idle = [](const std::string& settings) {
    Outcome outcome = run(settings);
    BOOST_TEST((outcome.exit_status == 0 && !outcome.flag("verified")), settings);
    return outcome;
  };
  BOOST_TEST(run_idle(pops + replay_settings).number("messages.created") == 0);
  run_idle(pops + " workload.kind=traffic workload.load=0 --record run.csv");
  BOOST_TEST(run_idle(pops + replay_settings).number("time_ns") == 0);
}

BOOST_AUTO_TEST_SUITE_END()
