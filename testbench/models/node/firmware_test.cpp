#include <algorithm>
#include <systemc>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/node/cortex_m/elf_image.hpp"
#include "lightloom/models/node/cortex_m/firmware_processor.hpp"
#include "lightloom/testbench/models/node/elf_builder.hpp"
#include "lightloom/testbench/models/node/firmware/preemption.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(firmware)

using namespace lightloom;
using namespace lightloom::testbench;

void check_same_as_native(const std::string& settings, bool counts_slots) {
  const Outcome native = run_verified(settings + " workload.output=native.csv");
  const Outcome emulated = run_verified(settings + " workload.output=emulated.csv node.cpu=cortex-m3");
  BOOST_TEST(!read_file("native.csv").empty());
  BOOST_TEST(read_file("emulated.csv") == read_file("native.csv"));
  BOOST_TEST(emulated.number("messages.delivered") == native.number("messages.delivered"));
  if (!counts_slots) return;
  BOOST_TEST(emulated.number("slots") == native.number("slots"));
  BOOST_TEST(emulated.number("slot_ns.total") == native.number("slot_ns.total"));
}

BOOST_AUTO_TEST_CASE(sum_on_pops_matches_the_native_run) {
  check_same_as_native("fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=sum", true);
  check_same_as_native("fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=sum node.offload=true", true);
}

BOOST_AUTO_TEST_CASE(all_to_all_on_the_sparse_torus_matches_the_native_run) {
  check_same_as_native("fabric.kind=sparse-torus fabric.side=3 fabric.dims=4 workload.kind=all-to-all", true);
}

BOOST_AUTO_TEST_CASE(sort_on_the_highway_matches_the_native_run) {
  check_same_as_native("fabric.kind=highway fabric.nodes=8 workload.kind=sort workload.items=8192", false);
}

/// Runs an ELF file on two nodes, and returns the data at the start of the second node's memory.
template <class Job>
Job job_after(const std::filesystem::path& elf) {
  BareSystem run(two_nodes + as_firmware(elf.string()));
  systems::simulate();
  run.require_passed();
  return run.job<Job>(1);
}

BOOST_AUTO_TEST_CASE(a_timer_preempts_tasks_two_deep) {
  using Log = PreemptionLog;
  const Log log = job_after<Log>(test_image("preemption"));
  BOOST_TEST_REQUIRE(std::string(log.marks.data(), log.count) == "LMHhHhHhml");
  BOOST_TEST(log.low_result == churn(Log::low_steps));
  BOOST_TEST(log.middle_result == churn(Log::middle_steps));

  constexpr std::uint32_t max_latency = 300;
  BOOST_TEST(log.cycles[1] - Log::middle_due < max_latency);
  for (std::uint32_t job = 0; job < Log::high_jobs; ++job)
    BOOST_TEST(log.cycles[2 + 2 * job] - (Log::high_due + job * Log::high_period) < max_latency);
}

// Their executive is several times slower than today's, so the default slot must be longer for them.
BOOST_AUTO_TEST_CASE(images_of_the_first_release_still_run) {
  const auto image = [](const std::string& name) {
    return as_firmware(source_path("testbench/compatibility/release-0.1.0/stored/" + name + ".elf").string());
  };
  const std::string pops = "fabric.kind=pops fabric.d=4 fabric.g=4 node.clock_mhz=1 ";
  BOOST_TEST(run_verified(pops + image("scheduled_sum")).number("slots") == 4);
  run_verified(pops + "workload.problems=3 workload.vector_length=6" + image("scheduled_sum"));
  run_verified(pops + "workload.kind=all-to-all workload.format=int8 workload.vector_length=32" +
               image("scheduled_route"));
  run_verified("fabric.kind=sparse-torus fabric.side=3 fabric.dims=4 workload.kind=all-to-all" +
               image("scheduled_route"));
  run_verified(pops + "workload.kind=all-reduce workload.algorithm=ring" + image("portable_sum"));
}

BOOST_AUTO_TEST_CASE(results_give_each_nodes_cycles_stack_and_frames) {
  const Outcome outcome = run_verified("fabric.kind=pops fabric.d=2 fabric.g=2 node.cpu=cortex-m3");
  double cycles = 0;
  for (const scenario::Value& node : outcome.list("processors.nodes")) {
    cycles += *node.number("cycles");
    BOOST_TEST((*node.number("stack_bytes") > 0 && *node.number("frame_bytes") > 0));
  }
  BOOST_TEST(outcome.list("processors.nodes").size() == 4U);
  BOOST_TEST(cycles == outcome.number("processors.cycles"));
  // Traces of such code take 1.4 to 2 cycles per instruction by the manual's table.
  const double per_instruction = cycles / outcome.number("processors.instructions");
  BOOST_TEST((per_instruction > 1.4 && per_instruction < 2));
}

BOOST_AUTO_TEST_CASE(a_register_access_happens_once_at_its_own_cycle) {
  const TinyElf elf({
      0xf241, 0x0000, 0xf2c4, 0x0000,  // movw r0, #0x1000; movt r0, #0x4000: the board registers
      0xf850, 0x1b10,                  // ldr r1, [r0], #16: reads the cycle counter in cycle 2
      0x2400, 0x2c00,                  // movs r4, #0; cmp r4, #0
      0xbf04,                          // itt eq
      0xf850, 0x2c10,                  // ldreq r2, [r0, #-16]: reads the cycle counter in cycle 7
      0x3405,                          // addeq r4, #5
      0x2503, 0x076d,                  // movs r5, #3; lsls r5, r5, #29: the node's memory
      0xc517,                          // stmia r5!, {r0, r1, r2, r4}
      0x2100, 0x6081,                  // movs r1, #0; str r1, [r0, #8]: exit
  });
  write_file("own.elf", elf.bytes());
  using Registers = std::array<std::uint32_t, 4>;
  const Registers expected{0x4000'1010, 2, 7, 5};
  BOOST_TEST(job_after<Registers>(scratch() / "own.elf") == expected, boost::test_tools::per_element());
}

struct Sample {
  std::string settings;
  std::unique_ptr<systems::System> system;
  std::vector<const cortex_m::FirmwareProcessor*> processors;
};

// With --log_level=message, this case prints the sizes behind docs/datasheets/cortex-m3.md.
BOOST_AUTO_TEST_CASE(every_kernel_runs_in_small_memory) {
  std::vector<Sample> samples;
  for (const std::string workload :
       {"sum", "prefix-sum", "all-to-all", "sum workload.algorithm=tree",
        "prefix-sum workload.algorithm=doubling", "all-to-all workload.algorithm=shifts",
        "broadcast workload.algorithm=tree", "permute workload.algorithm=send", "shared-memory", "sort",
        "periodic workload.periods=2"})
    samples.push_back(
        {"fabric.kind=pops fabric.d=2 fabric.g=2 node.cpu=cortex-m3 workload.kind=" + workload});
  for (Sample& sample : samples) {
    systems::RunPlan plan = plan_of(sample.settings, registry_with_unicorn());
    plan.make_processor = [&sample, make = plan.make_processor](auto&... parts) {
      std::unique_ptr<node::Processor> processor = make(parts...);
      sample.processors.push_back(&dynamic_cast<cortex_m::FirmwareProcessor&>(*processor));
      return processor;
    };
    sample.system = std::make_unique<systems::System>(sc_core::sc_gen_unique_name("system"), std::move(plan));
  }
  systems::simulate();

  for (const Sample& sample : samples) {
    const std::string kernel = sample.system->plan().kernels()->program().name;
    BOOST_TEST(sample.system->result().passed(), sample.settings);
    std::size_t stack = 0;
    std::size_t frames = 0;
    for (const cortex_m::FirmwareProcessor* processor : sample.processors) {
      stack = std::max(stack, processor->stack_bytes());
      frames = std::max(frames, processor->frame_bytes());
    }
    const std::size_t flash = cortex_m::read_flash_image(built_in_images / (kernel + ".elf")).size();
    BOOST_TEST_MESSAGE("| `" << kernel << "` | " << flash << " | " << stack << " | " << frames << " |");
    BOOST_TEST(flash <= (kernel.ends_with("sum") ? 16U : 32U) * 1024);
    BOOST_TEST((stack > 0 && frames > 0 && stack + frames <= 4096));
  }
}

BOOST_AUTO_TEST_SUITE_END()
