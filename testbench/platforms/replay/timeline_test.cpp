#include <algorithm>
#include <set>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "lightloom/testbench/platforms/replay/recording.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(timeline)

using namespace lightloom::testbench;

struct Slice {
  std::string process;
  std::string name;
  std::int64_t start;
  std::int64_t end;
  nlohmann::json args;
};

/// Returns the slices by category, in picoseconds, and checks the format's rules: a thread's slices do not
/// overlap, an asynchronous event begins and ends with the same id, and each process and thread has a name.
std::map<std::string, std::vector<Slice>> read_timeline() {
  const nlohmann::json file = nlohmann::json::parse(read_file("t.json"));
  std::map<int, std::string> processes;
  std::map<int, std::int64_t> thread_times;
  std::map<std::string, Slice> open;
  std::map<std::string, std::vector<Slice>> slices;
  for (const nlohmann::json& event : file.at("traceEvents")) {
    const std::string phase = event.at("ph");
    const std::string name = event.at("name");
    if (name == "process_name") processes[event.at("pid")] = event.at("args").at("name");
    if (name == "thread_name") BOOST_REQUIRE(thread_times.emplace(event.at("tid"), 0).second);
    if (phase == "M") continue;
    const std::int64_t time = std::llround(event.at("ts").get<double>() * 1e6);
    const bool on_thread = phase == "B" || phase == "E";
    if (on_thread) BOOST_REQUIRE(std::exchange(thread_times.at(event.at("tid")), time) <= time);
    const std::string key = event.at(on_thread ? "tid" : "id").dump();
    if (phase == "B" || phase == "b") {
      BOOST_REQUIRE(
          open.emplace(key, Slice{processes.at(event.at("pid")), name, time, 0, event.at("args")}).second);
      continue;
    }
    Slice& slice = slices[event.at("cat")].emplace_back(open.at(key));
    open.erase(key);
    slice.end = time;
    BOOST_REQUIRE((slice.name == name && slice.start <= time));
  }
  BOOST_REQUIRE(open.empty());
  return slices;
}

BOOST_AUTO_TEST_CASE(a_schedule_shows_its_slots_frames_and_tasks) {
  const Outcome outcome =
      run_verified("fabric.kind=pops fabric.d=4 fabric.g=4 --timeline t.json --trace hops.csv");
  auto slices = read_timeline();
  const std::vector<TraceRow> hops = read_trace("hops.csv");

  // A sum over 16 nodes takes 4 slots, and the number of senders halves in each.
  BOOST_REQUIRE(slices["slots"].size() == 4U);
  for (std::size_t slot = 0; slot < 4; ++slot) {
    const Slice& slice = slices["slots"][slot];
    BOOST_TEST(slice.process == "POPS(4,4)");
    BOOST_TEST(slice.name == "slot " + std::to_string(slot));
    BOOST_TEST(slice.args.at("hops").get<int>() == 8 >> slot);
    BOOST_TEST(slice.end - slice.start == std::llround(1e3 * outcome.number("slot_ns.total")));
  }
  BOOST_REQUIRE(slices["transfers"].size() == hops.size());
  for (std::size_t index = 0; index < hops.size(); ++index) {
    const Slice& slice = slices["transfers"][index];
    BOOST_TEST(slice.process == "node " + std::to_string(hops[index].from));
    BOOST_TEST(slice.args.at("to").get<int>() == hops[index].to);
    BOOST_TEST(slice.end == std::llround(1e3 * hops[index].time_ns));
    BOOST_TEST(slice.end == slices["slots"].at(hops[index].slot).end);
  }

  std::set<std::string> nodes;
  std::int64_t last = 0;
  for (const Slice& slice : slices["tasks"]) {
    BOOST_TEST(slice.name == "scheduled_sum");
    nodes.insert(slice.process);
    last = std::max(last, slice.end);
  }
  BOOST_TEST(nodes.size() == 16U);
  BOOST_TEST(last == std::llround(1e3 * outcome.number("time_ns")));
}

BOOST_AUTO_TEST_CASE(transfers_last_as_long_as_the_latency_on_every_fabric) {
  for (const std::string& fabric : small_fabrics()) {
    BOOST_TEST_INFO_SCOPE(fabric);
    const Outcome outcome = run_verified(
        fabric +
        " workload.kind=traffic workload.messages=10 workload.load=1 messages.queue=2 --timeline t.json");
    auto slices = read_timeline();
    double total = 0;
    for (const Slice& slice : slices["transfers"])
      total += static_cast<double>(slice.end - slice.start) / 1e3;
    BOOST_TEST(slices["transfers"].size() == 10 * outcome.number("nodes"));
    BOOST_TEST(total / outcome.number("messages.delivered") == outcome.number("latency_ns.mean"),
               boost::test_tools::tolerance(1e-9));
    BOOST_TEST(slices.contains("slots") == outcome.json.number("slots").has_value());
  }
}

BOOST_AUTO_TEST_CASE(no_node_leaves_a_barrier_before_all_have_entered) {
  run_verified("fabric.kind=highway fabric.nodes=4 workload.kind=sort workload.items=400 --timeline t.json");
  const std::vector<Slice> barriers = read_timeline()["barriers"];
  BOOST_REQUIRE((!barriers.empty() && barriers.size() % 4 == 0));
  const std::span first(barriers.data(), 4);
  BOOST_TEST(std::ranges::max(first, {}, &Slice::start).start < std::ranges::min(first, {}, &Slice::end).end);
}

BOOST_AUTO_TEST_CASE(a_failed_run_gives_a_complete_file_and_names_are_escaped) {
  write_file("a\"b\\<c>.edges", "0 1\n");
  write_file("in.csv", "id,time_ns,source,destination,bytes,held\nstuck,0,0,1,8,1\n");
  const Outcome outcome =
      run("fabric.kind=packet fabric.topology=a\"b\\<c>.edges workload.kind=replay workload.input=in.csv "
          "--timeline t.json");
  BOOST_TEST(outcome.text("status") == "stall");
  const Slice stuck = read_timeline()["transfers"].at(0);
  BOOST_TEST(stuck.args.at("outcome").get<std::string>() == "pending");
  BOOST_TEST(stuck.args.at("id").get<std::string>() == "stuck");
  BOOST_TEST(outcome.text("fabric").find("a\"b\\<c>") != std::string::npos);
  BOOST_TEST(
      nlohmann::json::parse(read_file("t.json"))["traceEvents"][0]["args"]["name"].get<std::string>() ==
      outcome.text("fabric"));
}

BOOST_AUTO_TEST_SUITE_END()
