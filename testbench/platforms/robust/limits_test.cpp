#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/testbench/platforms/robust/quick_refusal.hpp"

BOOST_AUTO_TEST_SUITE(limits)

using namespace lightloom::testbench;

const std::string small_pops = "run fabric.kind=pops fabric.d=2 fabric.g=2 ";
const std::string small_traffic = small_pops + "workload.kind=traffic ";

BOOST_AUTO_TEST_CASE(too_many_nodes) {
  check_refused_at_once("run fabric.kind=pops fabric.d=65536 fabric.g=17", "1048576 nodes");
  check_refused_at_once("run fabric.kind=sparse-torus fabric.side=1024 fabric.dims=16", "1048576 positions");
  check_refused_at_once("run fabric.kind=scopin fabric.cluster_size=4096 fabric.rows=256 fabric.cols=256",
                        "1048576 nodes");
  check_refused_at_once("run fabric.kind=highway fabric.nodes=1025", "from 1 to 1024");
  check_refused_at_once("run fabric.kind=packet fabric.topology=mesh:4000000000x4000000000", "1048576 nodes");
  check_refused_at_once("topology hypercube:64", "1048576 nodes");
  check_refused_at_once("synth mesh:2000x2000 torus:2000x2000 --radix 8", "1048576 nodes");
}

BOOST_AUTO_TEST_CASE(too_much_data) {
  check_refused_at_once(small_pops + "workload.items=268435457", "limit of 268435456 words");
  check_refused_at_once(small_pops + "workload.problems=65536 workload.vector_length=16777216",
                        "268435456 words");
  check_refused_at_once("run fabric.kind=pops fabric.d=256 fabric.g=256 workload.kind=all-to-all",
                        "268435456 words");
  check_refused_at_once(
      small_pops + "workload.kind=shared-memory workload.steps=1048576 workload.slackness=1048576",
      "67108864 accesses");
  check_refused_at_once(
      "run fabric.kind=pops fabric.d=64 fabric.g=64 workload.kind=shared-memory workload.steps=1000",
      "limit is 1e+10");
  write_file("big.csv", "1\n");
  std::filesystem::resize_file(scratch() / "big.csv", 512 * mib + 1);
  check_refused_at_once(small_pops + "workload.input=big.csv", "limit of 512 MiB");
}

BOOST_AUTO_TEST_CASE(too_much_traffic) {
  check_refused_at_once(small_traffic + "workload.message_bytes=1073741825", "from 1 to 1073741824");
  check_refused_at_once(small_traffic + "workload.message_bytes=1e9 workload.messages=251", "1e+12; lower");
  check_refused_at_once(small_traffic + "workload.duration_ns=1e12 workload.load=0.5",
                        "lower workload.duration_ns");
  check_refused_at_once(small_traffic + "workload.duration_ns=1.1e12", "to 1e+12");
}

BOOST_AUTO_TEST_CASE(too_many_samples_or_lanes) {
  check_refused_at_once("budget fabric.kind=link --samples 10000001", "from 1 to 10000000");
  check_refused_at_once(small_pops + "yield.samples=1e18", "from 1 to 10000000");
  check_refused_at_once(small_pops + "yield.samples=1 yield.system_samples=10000001", "from 1 to 10000000");
  check_refused_at_once(small_pops + "optics.lanes=257", "from 1 to 256");
}

BOOST_AUTO_TEST_CASE(too_many_failures) {
  std::string script;
  for (int event = 0; event < 500'000; ++event) script += "1,fail,router:0\n";
  write_file("f.csv", script);
  const std::string scripted = "run workload.kind=traffic faults.script=f.csv ";
  check_refused_at_once(scripted + "fabric.kind=packet fabric.topology=mesh:2x2",
                        "f.csv:10001: a script has a limit of 10000 events");
  check_refused_at_once(scripted + "fabric.kind=packet fabric.topology=mesh:129x128",
                        "at most 16384 routers");
  check_refused_at_once(scripted + "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=65 fabric.cols=64",
                        "at most 4096 clusters");
}

BOOST_AUTO_TEST_CASE(too_long_a_simulated_time) {
  const std::string slow_adds = "node.clock_mhz=0.01 node.add_cycles=1000000 node.move_cycles=1000000 ";
  // Each item takes 100 s. A million items on one node would overflow a 64-bit picosecond count five times.
  for (const char* items : {"22000", "2000000"}) {
    check_refused_at_once("run fabric.kind=cluster fabric.nodes=2 " + slow_adds + "workload.items=" + items,
                          "limit of 1000000 s");
  }
  const Outcome within = run_verified("fabric.kind=cluster fabric.nodes=2 workload.items=19000 " + slow_adds);
  BOOST_TEST(within.number("time_ns") > 0.94e15);
  for (const std::string time : {"1e15", "999999999999999"}) {
    write_file("late.csv", "time_ns,source,destination,bytes\n" + time + ",0,1,8\n");
    check_refused_at_once(small_pops + "workload.kind=replay workload.input=late.csv", "limit of 1000000 s");
  }
  check_refused_at_once(small_pops + slow_adds + "workload.problems=20000", "slots would last longer");
  check_refused_at_once(
      "run fabric.kind=pops fabric.d=1001 fabric.g=1 workload.kind=traffic fabric.access=tdma "
      "fabric.slot_ns=1e9",
      "one frame of 1002001 slots");
}

BOOST_AUTO_TEST_CASE(too_much_memory) {
  write_file("big.csv", "1\n");
  std::filesystem::resize_file(scratch() / "big.csv", 400 * mib);
  write_file(
      "a.toml",
      "fabric = {kind = 'pops', d = 4, g = 4}\nnode.frame_bytes = 16777216\nworkload.algorithm = 'tree'\n");
  write_file("b.toml", read_file("a.toml"));
  for (const std::string& arguments : std::vector<std::string>{
           "run fabric.kind=pops fabric.d=1024 fabric.g=1024",
           "run fabric.kind=sparse-torus fabric.side=100 fabric.dims=3 workload.kind=traffic",
           "run fabric.kind=scopin fabric.cluster_size=16 fabric.rows=256 fabric.cols=256",
           "run fabric.kind=packet fabric.topology=hypercube:15 fabric.vcs=64 workload.kind=traffic",
           "run fabric.kind=pops fabric.d=64 fabric.g=64 workload.problems=2000",
           "run fabric.kind=pops fabric.d=16 fabric.g=16 node.frame_bytes=16777216 workload.algorithm=tree",
           "run fabric.kind=cluster fabric.nodes=600 workload.kind=sort",
           small_pops + "workload.items=268435456", small_pops + "workload.input=big.csv",
           small_pops + "workload.kind=shared-memory workload.steps=1024 workload.slackness=16384",
           small_traffic + "workload.load=64 workload.duration_ns=1e9", "compare a.toml b.toml"}) {
    check_refused_at_once(arguments, "of memory, and ulimit -m allows 512 MiB");
  }
}

BOOST_AUTO_TEST_CASE(unforeseen_memory_growth_ends_with_an_error_message) {
  write_file("kept.csv", "earlier");
  // Each sender queues every packet of its long messages.
  const ConfinedOutcome outcome =
      ConfinedRun(small_traffic +
                      "workload.messages=1 workload.message_bytes=1e9 fabric.slot_bytes=32768 "
                      "messages.window_packets=1048576 --trace kept.csv",
                  {.resident_bytes = 128 * mib, .mapped_bytes = small_machine().mapped_bytes})
          .wait();
  BOOST_TEST(outcome.exit_status == 2);
  BOOST_TEST(outcome.says("nearly all of the 128 MiB of memory that ulimit -m allows"), outcome.err);
  BOOST_TEST(read_file("kept.csv") == "earlier");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(scratch()), {}) == 3);
}

BOOST_AUTO_TEST_CASE(at_scale_an_address_space_limit_is_respected) {
  const Caps caps{.mapped_bytes = 512 * mib};
  check_refused_at_once("run fabric.kind=pops fabric.d=1024 fabric.g=256", "ulimit -v allows 512 MiB", caps);
  check_refused_at_once(small_pops + "node.cpu=cortex-m3", "node.cpu", caps);
  const ConfinedOutcome outcome = ConfinedRun(small_traffic +
                                                  "workload.messages=1 workload.message_bytes=1e9 "
                                                  "fabric.slot_bytes=32768 messages.window_packets=1048576",
                                              {.mapped_bytes = 256 * mib})
                                      .wait();
  BOOST_TEST((outcome.exit_status == 2 && outcome.says("out of memory")), outcome.err);
}

BOOST_AUTO_TEST_CASE(at_scale_a_run_is_accepted_at_its_peak_memory_and_refused_at_a_third) {
  const std::string one_message =
      " workload.kind=traffic workload.messages=1 workload.senders=0 faults.ber=0";
  for (const std::string& settings : std::vector<std::string>{
           "fabric.kind=pops fabric.d=128 fabric.g=64",
           "fabric.kind=pops fabric.d=16 fabric.g=32 workload.kind=all-to-all",
           "fabric.kind=sparse-torus fabric.side=48 fabric.dims=3" + one_message,
           "fabric.kind=scopin fabric.cluster_size=16 fabric.rows=24 fabric.cols=24" + one_message,
           "fabric.kind=packet fabric.topology=torus:128x128" + one_message,
           "fabric.kind=highway fabric.nodes=8 workload.items=8000000"}) {
    const ConfinedOutcome free = ConfinedRun("run " + settings).wait();
    BOOST_TEST_CONTEXT(settings) {
      BOOST_TEST(free.exit_status == 0);
      // `tables` plans the run, and then refuses one that has no schedule.
      BOOST_TEST(
          !ConfinedRun("tables " + settings, {.resident_bytes = free.peak_bytes}).wait().says("at least"));
      BOOST_TEST(ConfinedRun("run " + settings, {.resident_bytes = free.peak_bytes / 3})
                     .wait()
                     .says("needs at least"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_control_group_inherits_the_limits_of_its_ancestors) {
  using lightloom::scenario::control_group_limit;
  write_file("v2/proc/self/cgroup", "0::/slurm/job_7/task_0\n");
  write_file("v2/sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n");
  BOOST_TEST(!control_group_limit(scratch() / "v2"));
  write_file("v2/sys/fs/cgroup/slurm/memory.max", "9000\n");
  write_file("v2/sys/fs/cgroup/slurm/job_7/memory.max", "4000\n");
  BOOST_TEST(control_group_limit(scratch() / "v2").value() == 4000U);

  write_file("v1/proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n");
  write_file("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  write_file("v1/sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  BOOST_TEST(control_group_limit(scratch() / "v1").value() == 7000U);
}

BOOST_AUTO_TEST_SUITE_END()
