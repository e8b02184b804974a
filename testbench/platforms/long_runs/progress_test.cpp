#include <array>
#include <cstdlib>
#include <regex>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <unistd.h>

#include "lightloom/platforms/explore/progress_line.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(progress)

using namespace lightloom;
using namespace lightloom::testbench;
using namespace std::chrono_literals;

const std::string endless_traffic =
    "fabric.kind=packet fabric.topology=mesh:4x4 workload.kind=traffic workload.warmup_ns=0 "
    "workload.duration_ns=2e9";

/// Runs a command with its standard error on a pseudo-terminal.
ConfinedOutcome on_a_terminal(const std::string& arguments) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  BOOST_TEST_REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
  setenv("TERM", "xterm", 1);
  ConfinedOutcome outcome = ConfinedRun(arguments, {}, ptsname(terminal)).wait();
  std::array<char, 4096> block{};
  for (ssize_t bytes = 0; (bytes = read(terminal, block.data(), block.size())) > 0;)
    outcome.err.append(block.data(), static_cast<std::size_t>(bytes));
  close(terminal);
  return outcome;
}

BOOST_AUTO_TEST_CASE(a_long_run_shows_its_phase_progress_and_time_left_on_a_terminal) {
  const ConfinedOutcome outcome = on_a_terminal("run --json --timeout 4 " + endless_traffic);
  const std::regex line(R"(simulating: \d+%, [\d.]+ us simulated, 0:00:0\d elapsed, about [\d:]+ left)");
  BOOST_TEST(std::regex_search(outcome.err, line), outcome.err);
  BOOST_TEST(outcome.err.find("0:00:01 elapsed") == std::string::npos);
  BOOST_TEST(outcome.says("\r\033[Klightloom: the run timed out"), "the line is not erased");
  BOOST_TEST(outcome.text("status") == "timed-out");
}

BOOST_AUTO_TEST_CASE(a_sweep_counts_its_runs) {
  const ConfinedOutcome outcome =
      on_a_terminal("sweep --vary seed=1..3 --jobs 1 --timeout 1.5 --out points " + endless_traffic);
  BOOST_TEST(std::regex_search(outcome.err, std::regex(R"(sweeping: [12] of 3 runs, [\d:]+ elapsed, about)")),
             outcome.err);
}

BOOST_AUTO_TEST_CASE(nothing_is_shown_for_a_short_command_or_in_a_file) {
  BOOST_TEST(on_a_terminal("topology mesh:2x2").err.empty());
  BOOST_TEST(ConfinedRun("run --timeout 2.6 " + endless_traffic).wait().err.empty());
}

BOOST_AUTO_TEST_CASE(the_line_is_left_out_while_a_trace_goes_to_the_terminal) {
  const ConfinedOutcome outcome = on_a_terminal(
      "run --timeout 2.6 --trace /dev/stderr fabric.kind=packet fabric.topology=crossbar:2 "
      "workload.kind=traffic "
      "workload.duration_ns=2e9");
  BOOST_TEST(outcome.err.starts_with("slot,time_ns"), outcome.err);
  BOOST_TEST(!outcome.says("elapsed"));
}

BOOST_AUTO_TEST_CASE(the_time_left_follows_the_phases_own_rate) {
  const std::chrono::steady_clock::time_point start;
  scenario::PhaseState phase{
      .name = "sweeping", .start = start + 50s, .done = 0.5, .done_at_start = 0.25, .runs = 40};
  BOOST_TEST(explore::progress_text(phase, start, start + 3650s, 80) ==
             "sweeping: 20 of 40 runs, 1:00:50 elapsed, about 2:00:00 left");
  BOOST_TEST(explore::progress_text(phase, start, start + 3650s, 50) ==
             "sweeping: 20 of 40 runs, about 2:00:00 left");
  phase = {.name = "planning"};
  BOOST_TEST(explore::progress_text(phase, start, start + 3s, 80) ==
             "planning, 0:00:03 elapsed, time left unknown");
}

/// Compares a system's estimate with the share of its hops that it has made.
struct ProgressLog final : core::Probe {
  explicit ProgressLog(const systems::System& watched) : system(watched) {}
  void hopped(const core::Hop& /*hop*/) override { shares.push_back(system.progress().value_or(0)); }

  const systems::System& system;
  std::vector<double> shares;
};

BOOST_AUTO_TEST_CASE(each_workload_estimates_how_much_of_it_is_done) {
  const std::string mesh = "fabric.kind=packet fabric.topology=mesh:4x4 workload.kind=";
  std::string messages = "time_ns,source,destination,bytes\n";
  for (int row = 0; row < 200; ++row) messages += std::to_string(100 * row) + ",0,5,32\n";
  write_file("messages.csv", messages);
  const std::vector<std::string> scenarios{
      mesh + "traffic workload.warmup_ns=1000 workload.duration_ns=9000 workload.drain_ns=200",
      mesh + "traffic workload.messages=200",
      mesh + "all-to-all",
      mesh + "sort workload.items=20000",
      mesh + "shared-memory",
      mesh + "collective workload.bytes=65536",
      mesh + "replay workload.input=" + (scratch() / "messages.csv").string(),
      "fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=all-to-all"};
  const scenario::Registry registry = systems::built_in_registry();
  std::deque<systems::System> built;
  std::deque<ProgressLog> logs;
  for (const std::string& settings : scenarios) {
    systems::System& system = built.emplace_back(
        sc_core::sc_gen_unique_name("system"),
        systems::plan_run(registry, scenario::Settings::from_arguments(scenario::split(settings, " "))));
    system.context().probes.push_back(&logs.emplace_back(system));
  }
  systems::simulate();
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    BOOST_TEST_INFO_SCOPE(scenarios[index]);
    const std::vector<double>& shares = logs[index].shares;
    BOOST_CHECK_SMALL(shares.at(shares.size() / 2) - 0.5, 0.2);
    BOOST_CHECK_SMALL(shares.back() - 1, 0.15);
  }
}

BOOST_AUTO_TEST_CASE(a_timeout_ends_the_simulation_with_its_result_so_far) {
  const Outcome outcome = run("--timeout 2 --report page.html expect.max_time_ns=1 " + endless_traffic);
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == "timed-out");
  BOOST_TEST(!outcome.flag("verified"));
  BOOST_TEST(outcome.list("failures").size() == 1U);
  const double delivered = outcome.number("messages.delivered");
  BOOST_TEST(delivered > 0);
  BOOST_TEST(outcome.number("messages.created") == delivered + outcome.number("messages.pending"));
  BOOST_TEST(
      outcome.says(fmt::format("timed out after {:.1f} ns of simulated time", outcome.number("time_ns"))));
  BOOST_TEST(outcome.says(fmt::format("with {:.0f} messages delivered", delivered)));
  BOOST_TEST(read_file("page.html").find("the run timed out") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_timeout_before_the_simulation_names_the_phase_and_writes_nothing) {
  write_file("earlier.csv", "earlier");
  const ConfinedOutcome outcome = ConfinedRun(
                                      "run --json --timeout 1 --trace earlier.csv fabric.kind=pops "
                                      "fabric.d=65535 fabric.g=1 faults.ber=0 "
                                      "workload.algorithm=pipelined",
                                      {.cpu_seconds = 5})
                                      .wait();
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == "timed-out");
  BOOST_TEST(outcome.says("timed out after 1 s while planning"));
  BOOST_TEST(read_file("earlier.csv") == "earlier");
}

BOOST_AUTO_TEST_CASE(a_timeout_that_is_not_reached_changes_nothing) {
  const std::string sum = "fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=sum";
  BOOST_TEST(run_verified("--timeout 1e6 " + sum).out == run_verified(sum).out);
  for (const char* seconds : {"0", "-1", "nan", "inf", "soon"})
    check_refused(fmt::format("run {} --timeout={}", sum, seconds), {"--timeout"});
}

BOOST_AUTO_TEST_SUITE_END()
