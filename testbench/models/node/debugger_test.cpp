#include <cstdlib>
#include <regex>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/testbench/models/node/elf_builder.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(debugger)

using namespace lightloom;
using namespace lightloom::testbench;

/// Runs the program under gdb-multiarch. The outcome's `err` is what GDB printed.
Outcome debug_run(const std::string& settings, const std::filesystem::path& image,
                  const std::string& commands) {
  write_file("commands.gdb", commands);
  write_file("session.sh", fmt::format(R"(cd '{}'
rm -f run.err
timeout 100 '{}/bin/lightloom' run {} node.cpu=cortex-m3 --json --gdb 0 >run.json 2>run.err &
until address=$(grep -so '127.0.0.1:[0-9]*' run.err); do kill -0 $! || exit 9; sleep 0.05; done
timeout 100 gdb-multiarch -nx -batch -ex "target remote $address" -x commands.gdb '{}' >gdb.txt 2>&1
wait $!
echo $? >status.txt
)",
                                       scratch().string(), LIGHTLOOM_BUILD_DIR, settings, image.string()));
  BOOST_TEST_REQUIRE(std::system(("sh " + (scratch() / "session.sh").string()).c_str()) == 0,
                     read_file("run.err"));
  const std::string result = read_file("run.json");
  return {std::stoi(read_file("status.txt")), result, read_file("gdb.txt"), report::from_json(result)};
}

void check_printed(const Outcome& outcome, std::initializer_list<const char*> patterns) {
  for (const char* pattern : patterns)
    BOOST_TEST(std::regex_search(outcome.err, std::regex(pattern)), pattern << " is not in " << outcome.err);
}

const std::string tree_sum = "fabric.kind=pops fabric.d=2 fabric.g=2 workload.algorithm=tree";

BOOST_AUTO_TEST_CASE(gdb_stops_in_a_kernel_and_reads_a_variable) {
  const Outcome outcome =
      debug_run(tree_sum + " workload.vector_length=3", built_in_images / "portable_sum.elf", R"(
info threads
break lightloom::sum::PartialSums::load thread 3
continue
printf "words=%u node=%u\n", words_, messenger_.node_
backtrace 2
monitor time
shell sleep 0.2
monitor time
set $before = $pc
stepi
printf "stepped=%d\n", $pc - $before
next
delete
continue
)");
  check_printed(outcome,
                {R"(4 +Thread 4 \(node 3\))", "Thread 3 hit Breakpoint 1", "words=3 node=2",
                 "#1 .*PartialSums::add", R"(([0-9.]+ ns\n)\1)", "stepped=[24]\n", "exited normally"});
  BOOST_TEST(outcome.exit_status == 0);
  BOOST_TEST(outcome.number("time_ns") ==
             run_verified(tree_sum + " workload.vector_length=3 node.cpu=cortex-m3").number("time_ns"));
}

BOOST_AUTO_TEST_CASE(gdb_stops_at_an_await_in_a_coroutine_and_reads_its_locals) {
  const std::string source = read_file(source_path("kernels/route/portable_all_to_all.cpp"));
  const auto line = 1 + std::ranges::count(source.substr(0, source.find("co_await messenger.flush()")), '\n');
  const Outcome outcome =
      debug_run("fabric.kind=pops fabric.d=2 fabric.g=2 workload.kind=all-to-all workload.algorithm=shifts",
                built_in_images / "portable_all_to_all.elf",
                fmt::format(R"(
break portable_all_to_all.cpp:{} thread 4
continue
printf "node=%u nodes=%u\n", node, nodes
)",
                            line));
  check_printed(outcome, {R"(co_await messenger\.flush\(\))", "node=3 nodes=4"});
  BOOST_TEST(outcome.flag("verified"));
}

BOOST_AUTO_TEST_CASE(gdb_steps_over_a_call_while_other_nodes_pass_its_breakpoint) {
  const Outcome outcome =
      debug_run("fabric.kind=pops fabric.d=2 fabric.g=2 workload.kind=periodic workload.periods=1",
                built_in_images / "periodic.elf", R"(
break lightloom::rt::spin thread 2
continue
next 12
)");
  BOOST_TEST(!outcome.says("SIGTRAP"), outcome.err);
  BOOST_TEST(outcome.flag("verified"));
}

BOOST_AUTO_TEST_CASE(every_node_hits_a_breakpoint_as_often_as_it_passes) {
  const Outcome outcome =
      debug_run(tree_sum + " workload.vector_length=3", built_in_images / "portable_sum.elf", R"(
break *'lightloom::sum::PartialSums::add'
ignore 1 1000
continue
info breakpoints
)");
  // Each of the four nodes adds its own three words, and three rows are added again on their way to node 0.
  check_printed(outcome, {"already hit 21 times"});
}

BOOST_AUTO_TEST_CASE(gdb_changes_memory_and_registers) {
  const Outcome changed = debug_run(tree_sum, built_in_images / "portable_sum.elf", R"(
set $job = (unsigned*)0x60000000
set *(int*)(0x60000000 + $job[0]) += 1
x/x 0x40000000
)");
  BOOST_TEST(changed.text("status") == "wrong-data");
  check_printed(changed, {"Cannot access memory at address 0x40000000"});

  // ldr r1, [r0]; b .
  write_file("own.elf", TinyElf({0x6801, 0xe7fe}).bytes());
  const Outcome faulted = debug_run(tree_sum + " node.firmware=own.elf", scratch() / "own.elf", R"(
thread 2
set $r0 = 0x10000000
continue
printf "pc=%x\n", $pc
continue
)");
  check_printed(faulted, {"node 1 stopped at 0x00000080: it read 0x10000000",
                          "Thread 2 received signal SIGSEGV", "pc=80", "exited with code 01"});
}

BOOST_AUTO_TEST_CASE(a_native_run_is_refused) {
  check_refused("run " + tree_sum + " --gdb 0", {"node.cpu=cortex-m3"});
  check_refused("run " + tree_sum + " node.cpu=cortex-m3 --gdb 70000", {"--gdb"});
}

BOOST_AUTO_TEST_SUITE_END()
