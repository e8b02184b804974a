#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(output_failures)

using namespace lightloom::testbench;

/// A command that reads `input` and writes more than 1 KiB to the file `{}`.
struct Writer {
  std::string command;
  std::string input;
};

const std::vector<Writer> writers{{"run s.toml workload.output={}", "s.toml"},
                                  {"run s.toml --trace {}", "data.csv"},
                                  {"run s.toml --vcd {}", "data.csv"},
                                  {"run s.toml --record {}", "data.csv"},
                                  {"run s.toml --timeline {}", "data.csv"},
                                  {"run s.toml --report {}", "s.toml"},
                                  {"compare s.toml --report {}", "s.toml"},
                                  {"compare s.toml workload.output={}", "data.csv"},
                                  {"topology ring.edges --edges {}", "ring.edges"},
                                  {"topology mesh.edges --svg {}", "mesh.edges"},
                                  {"synth mesh.edges torus:4 --radix 4 --svg {}", "mesh.edges"}};

std::set<std::filesystem::path> files_present() {
  return {std::filesystem::recursive_directory_iterator(scratch()), {}};
}

struct Inputs {
  Inputs() {
    std::string numbers;
    std::string ring;
    for (int row = 0; row < 400; ++row) {
      numbers += fmt::format("{}\n", row);
      ring += fmt::format("{} {}\n", row, (row + 1) % 400);
    }
    write_file("data.csv", numbers);
    write_file("ring.edges", ring);
    write_file("mesh.edges", "0 1\n1 2\n2 3\n");
    write_file("s.toml",
               "fabric = {kind = 'pops', d = 4, g = 4}\nworkload = {kind = 'sort', input = 'data.csv'}\n");
    for (const char* name : {"earlier", ".out", ".err"}) write_file(name, "an earlier result");
    before = files_present();
  }

  void check_nothing_changed() const {
    BOOST_TEST((files_present() == before));
    BOOST_TEST(read_file("earlier") == "an earlier result");
  }

  void check_refusal(const Writer& writer, const std::string& output, std::string_view words,
                     Caps caps = {}) const {
    const std::string command = fmt::format(fmt::runtime(writer.command), output);
    const ConfinedOutcome outcome = ConfinedRun(command, caps).wait();
    BOOST_TEST_CONTEXT(command << " says: " << outcome.err) {
      BOOST_TEST((outcome.exited_normally() && outcome.exit_status == 2));
      BOOST_TEST(outcome.says(words));
      check_nothing_changed();
    }
  }

  std::set<std::filesystem::path> before;
};

BOOST_FIXTURE_TEST_CASE(each_command_writes_when_it_can, Inputs) {
  for (const Writer& writer : writers) {
    write_file("earlier", "");
    const ConfinedOutcome outcome = ConfinedRun(fmt::format(fmt::runtime(writer.command), "earlier")).wait();
    BOOST_TEST(outcome.exit_status == 0, writer.command << outcome.err);
    BOOST_TEST(read_file("earlier").size() > 1024U, writer.command);
    BOOST_TEST((files_present() == before));
  }
}

BOOST_FIXTURE_TEST_CASE(a_disk_that_fills_keeps_the_earlier_result, Inputs) {
  for (const Writer& writer : writers) check_refusal(writer, "earlier", "cannot write", {.file_bytes = 1024});
}

BOOST_FIXTURE_TEST_CASE(a_path_that_cannot_be_written_is_named, Inputs) {
  for (const Writer& writer : writers) {
    for (const std::string path : {"absent/out", "earlier/out", "."})
      check_refusal(writer, path, "cannot write " + path);
  }
}

BOOST_FIXTURE_TEST_CASE(an_input_is_not_overwritten_by_any_name, Inputs) {
  for (const Writer& writer : writers) {
    const std::string content = read_file(writer.input);
    std::filesystem::remove(scratch() / "alias");
    std::filesystem::create_symlink(writer.input, scratch() / "alias");
    before = files_present();
    for (const std::string& path : {writer.input, std::string("alias")})
      check_refusal(writer, path, "is an input");
    BOOST_TEST(read_file(writer.input) == content);
  }
}

BOOST_FIXTURE_TEST_CASE(a_sweep_refuses_its_outputs_before_it_makes_its_folder, Inputs) {
  const Writer report{"sweep s.toml --vary seed=1,2 --out points --report {}"};
  check_refusal(report, "data.csv", "is an input");
  check_refusal(report, "absent/out", "cannot write");
  check_refusal({"sweep s.toml --vary seed=1,2 --out {}"}, "earlier", "earlier");
  check_refusal({"sweep s.toml --vary seed=1,2 --out {}"}, "earlier/points", "earlier/points");
}

BOOST_AUTO_TEST_CASE(a_fault_before_the_simulation_starts_leaves_the_json_clean) {
  BOOST_TEST(run("fabric.kind=cluster fabric.nodes=2 node.frame_bytes=64").text("status") ==
             "firmware-fault");
}

BOOST_FIXTURE_TEST_CASE(a_full_standard_output_is_an_error, Inputs) {
  for (const char* command : {"list keys", "run s.toml --json", "compare s.toml --json"})
    check_refusal({command}, "", "cannot write to standard output", {.file_bytes = 1024});
}

BOOST_FIXTURE_TEST_CASE(a_signal_stops_a_run_promptly_and_leaves_no_temporary_file, Inputs) {
  const std::string endless =
      "run fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=traffic workload.duration_ns=1e10 ";
  for (const auto& [number, options] : {std::pair{SIGINT, "--trace earlier --vcd new"},
                                        {SIGTERM, "--vcd earlier"},
                                        {SIGHUP, "--trace new"}}) {
    const ConfinedRun running(endless + options, {.cpu_seconds = 5});
    for (int waits = 0; waits < 5000 && files_present() == before; ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    BOOST_TEST((files_present() != before), "the run created no temporary file");
    running.send(number);
    const ConfinedOutcome outcome = running.wait();
    BOOST_TEST(outcome.signal == number);
    BOOST_TEST(outcome.out.empty());
    check_nothing_changed();
  }
}

BOOST_AUTO_TEST_SUITE_END()
