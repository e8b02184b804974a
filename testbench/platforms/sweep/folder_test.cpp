#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/platforms/sweep/sweep_support.hpp"

BOOST_AUTO_TEST_SUITE(sweep_folder)

using namespace lightloom::testbench;
using namespace lightloom::testbench::sweeps;
namespace fs = std::filesystem;

const std::string sums = "fabric.kind=pops fabric.d=2 fabric.g=2 ";
/// The first two points of this sweep would take hours.
const std::string endless =
    sums + "workload.kind=traffic --vary workload.duration_ns=1e12,9e11,1000 --out a ";

std::size_t files_in(const std::string& folder, const std::string& extension) {
  std::error_code absent;
  std::size_t count = 0;
  for (const auto& entry : fs::directory_iterator(scratch() / folder, absent))
    count += entry.path().extension() == extension ? 1 : 0;
  return count;
}

/// A zombie counts as ended, because its new parent may be slow to reap it.
bool has_ended(pid_t id) {
  std::string state = "Z";
  std::string skipped;
  std::ifstream(fmt::format("/proc/{}/stat", id)) >> skipped >> skipped >> state;
  return state == "Z";
}

std::vector<pid_t> endless_runs_of(const Background& sweep) {
  BOOST_REQUIRE(wait_until([&] { return files_in("a/runs", ".json") == 1 && sweep.children().size() == 2; }));
  return sweep.children();
}

BOOST_AUTO_TEST_CASE(a_killed_sweep_resumes_to_the_same_file) {
  const std::string sweep =
      sums + "workload.kind=traffic --vary workload.load=0.02..0.1:0.02 --seeds 8 --out ";
  run_sweep(sweep + "unbroken");
  Background killed("exec lightloom sweep " + sweep + "a --jobs 1");
  BOOST_REQUIRE(wait_until([] { return files_in("a/runs", ".json") >= 2; }));
  kill(killed.id(), SIGKILL);
  BOOST_REQUIRE(killed.finish() == 128 + SIGKILL);
  BOOST_TEST(!exists(scratch() / "a/results.csv"));

  // These files imitate a kill in the middle of a write, and a power cut.
  write_file("a/runs/.3.json.99.0.draft", "{");
  write_file("a/runs/38.json", "");
  const auto saved_at = last_write_time(scratch() / "a/runs/39.json");
  run_sweep(sweep + "a");
  BOOST_TEST(read_file("a/results.csv") == read_file("unbroken/results.csv"));
  BOOST_TEST(read_file("a/seeds.csv") == read_file("unbroken/seeds.csv"));
  BOOST_TEST((last_write_time(scratch() / "a/runs/39.json") == saved_at));
  BOOST_TEST(files_in("a/runs", ".draft") == 0);
}

BOOST_AUTO_TEST_CASE(no_signal_leaves_a_run_going_or_a_file_half_written) {
  for (const int number : {SIGINT, SIGTERM, SIGKILL}) {
    Background sweep("exec lightloom sweep " + endless + "--jobs 2 --report page.html");
    const std::vector<pid_t> runs = endless_runs_of(sweep);
    // A terminal sends Ctrl-C to the whole process group.
    kill(number == SIGINT ? -sweep.id() : sweep.id(), number);
    BOOST_TEST(sweep.finish() == 128 + number);
    for (const pid_t id : runs) BOOST_TEST(wait_until([id] { return has_ended(id); }));
    BOOST_TEST(files_in("a/runs", ".json") == 1);
    BOOST_TEST(files_in("a/runs", ".draft") + files_in("a", ".draft") + files_in("", ".draft") == 0);
    BOOST_TEST(files_in("a", ".csv") + files_in("", ".html") == 0);
  }
  run_sweep("--out a --gather", 1);
  BOOST_TEST(column_of("a", "status") == "missing missing ok");
}

BOOST_AUTO_TEST_CASE(a_crashed_run_is_a_row_and_is_tried_again) {
  Background sweep("exec lightloom sweep " + endless + "--jobs 2");
  for (const pid_t id : endless_runs_of(sweep)) kill(id, SIGKILL);
  BOOST_TEST(sweep.finish() == 1);
  BOOST_TEST(column_of("a", "status") == "crashed crashed ok");
  BOOST_TEST(column_of("a", "reason").starts_with("its process was killed by signal 9"));
  run_sweep("--out a --timeout 0.1", 1);
  BOOST_TEST(column_of("a", "status") == "timed-out timed-out ok");
}

BOOST_AUTO_TEST_CASE(a_folder_in_use_is_refused) {
  {
    const Background sweep("exec lightloom sweep " + endless + "--jobs 2");
    endless_runs_of(sweep);
    check_refused("sweep " + endless, {"another sweep is using a"});
  }
  const Background worker("exec lightloom sweep --out a --jobs 2 --run 0 1");
  endless_runs_of(worker);
  check_refused("sweep " + endless, {"another sweep is using a"});
}

BOOST_AUTO_TEST_CASE(a_folder_that_holds_a_different_sweep_is_refused_and_kept) {
  const std::string file =
      "[fabric]\nkind = 'packet'\ntopology = 'net.edges'\n[workload]\ninput = 'data.csv'\n";
  const std::map<std::string, std::string> inputs{
      {"in/s.toml", file}, {"in/net.edges", "0 1\n1 2\n"}, {"in/data.csv", "1\n2\n3\n"}};
  for (const auto& [name, content] : inputs) write_file(name, content);
  const std::string sweep = "in/s.toml --out a --vary fabric.vcs=2,4 ";
  run_sweep(sweep);
  const std::string results = read_file("a/results.csv");

  check_refused("sweep in/s.toml --out a --vary fabric.vcs=2,3",
                {"different sweep", "2,4 in the folder and 2,3 in this command"});
  check_refused("sweep " + sweep + "seed=2", {"seed is not given in the folder and 2 in this command"});
  check_refused("sweep " + sweep + "--seeds 2", {"--seeds is 1 in the folder and 2 in this command"});
  check_refused("sweep " + sweep + "--report in/data.csv", {"is an input"});
  check_refused("sweep " + sweep + "--report a/results.csv", {"two outputs"});
  const std::map<std::string, std::pair<std::string, std::string>> changes{
      {"in/s.toml", {"seed = 3\n" + file, "seed"}},
      {"in/net.edges", {"0 1\n0 2\n", "the content of net.edges"}},
      {"in/data.csv", {"1\n2\n4\n", "the content of data.csv"}}};
  for (const auto& [name, change] : changes) {
    write_file(name, change.first);
    check_refused("sweep " + sweep, {change.second});
    check_refused("sweep --out a --run 0", {change.second});
    write_file(name, inputs.at(name));
  }
  BOOST_TEST(read_file("a/results.csv") == results);

  write_file("in/s.toml", "# Neither this nor the spelling of the list makes it another.\n" + file);
  run_sweep("in/s.toml --out a --vary fabric.vcs=2..4:2 --jobs 1 --report a/page.html");
  BOOST_TEST(read_file("a/results.csv") == results);
  BOOST_TEST(read_file("a/page.html").find("fabric.vcs") != std::string::npos);

  write_file("mine/results.csv", "precious");
  check_refused("sweep in/s.toml --vary seed=1,2 --out mine", {"results.csv would be overwritten"});
  check_refused("sweep in/s.toml --vary seed=1,2 --out mine/results.csv", {"cannot create the folder"});
  BOOST_TEST(read_file("mine/results.csv") == "precious");
}

BOOST_AUTO_TEST_CASE(an_input_that_changes_meanwhile_stops_the_sweep) {
  write_file("net.edges", "0 1\n");
  Background sweep(
      "exec lightloom sweep fabric.kind=packet fabric.topology=net.edges workload.kind=traffic "
      "--vary workload.duration_ns=1e11,9e10,1000 --out a --jobs 2 2>err");
  const std::vector<pid_t> runs = endless_runs_of(sweep);
  last_write_time(scratch() / "net.edges", fs::file_time_type::clock::now() + std::chrono::hours(1));
  kill(runs.front(), SIGKILL);
  BOOST_TEST(sweep.finish() == 2);
  BOOST_TEST(read_file("err").find("net.edges changed while the sweep ran") != std::string::npos);
  BOOST_TEST(files_in("a/runs", ".json") == 1);
  BOOST_TEST(has_ended(runs.back()));
}

BOOST_AUTO_TEST_CASE(a_failed_write_keeps_the_earlier_results) {
  const std::string sweep = sums + "--vary workload.problems=1..30 --out a";
  run_sweep(sweep);
  const std::string results = read_file("a/results.csv");
  BOOST_TEST(Background("ulimit -f 16; exec lightloom sweep " + sweep + " --pareto slots 2>err").finish() ==
             2);
  BOOST_TEST(read_file("err").find("results.csv") != std::string::npos);
  BOOST_TEST(read_file("a/results.csv") == results);
  BOOST_TEST(files_in("a", ".draft") == 0);
}

/// Later releases must pass this case unchanged.
BOOST_AUTO_TEST_CASE(a_folder_of_format_1_opens) {
  write_file("a/sweep.json", R"({"sweep_format": 1, "version": "0.0.1", "command": [], "directory": "/",
    "arguments": ["fabric.kind=pops"], "scenario": {"fabric": {"kind": "pops"}}, "budget": false,
    "saturation": false, "seeds": 1, "timeout_s": 0.0, "sources": [{"name": "fabric.kind", "is": "pops"}],
    "varied": [{"key": "fabric.d", "numeric": true, "paired": false, "values": ["2", "4"]},
               {"key": "fabric.g", "numeric": true, "paired": true, "values": ["4", "2"]}]})");
  write_file("a/runs/0.json", R"({"status": "ok", "energy": {"mean_w": 0.5}, "failures": []})");
  write_file("a/runs/1.json", R"({"status": "stall", "slots": 3, "failures": ["one", "two"]})");
  run_sweep("--out a --gather", 1);
  BOOST_TEST(
      read_file("a/results.csv") ==
      "fabric.d,fabric.g,status,reason,slots,energy.mean_w\n2,4,ok,,,0.5\n4,2,stall,\"one; two\",3,\n");
  check_refused("sweep --out a", {"version is 0.0.1 in the folder"});

  write_file("a/sweep.json", R"({"sweep_format": 2})");
  check_refused("sweep --out a --gather", {"later Lightloom"});
  for (const std::string& damaged :
       {std::string(), std::string(100'000, '['),
        std::string(R"({"sweep_format": 1, "seeds": 1, "varied": [{"key": "seed"}]})")}) {
    write_file("a/sweep.json", damaged);
    check_refused("sweep --out a --gather", {"sweep.json is damaged"});
  }
}

BOOST_AUTO_TEST_CASE(names_that_are_not_utf8_resume_from_the_folder_alone) {
  // These Latin-1 names would become identical in JSON.
  write_file("d\xE9/s\xE9.toml", "fabric = {kind = 'pops', d = 2, g = 2}\n");
  write_file("d\xE9/Z\xFCr.csv", "1\n2\n3\n4\n");
  write_file("d\xE9/Z\xE4r.csv", "1\n2\n3\n4\n5\n");
  const auto sweep_over = [](const std::string& inputs) {
    return Background(
               "cd d\xE9 && lightloom sweep s\xE9.toml optics.losses.\xE9=1 --out ../o\xFC --vary "
               "workload.input=" +
               inputs + " >../out 2>../err")
        .finish();
  };
  BOOST_REQUIRE(sweep_over("Z\xFCr.csv,Z\xE4r.csv") == 0);
  const std::string results = read_file("o\xFC/results.csv");
  for (const char* record : {"0.json", "1.json"}) remove(scratch() / "o\xFC/runs" / record);
  run_sweep("--out o\xFC --run 0");
  run_sweep("--out o\xFC");
  BOOST_TEST(read_file("o\xFC/results.csv") == results);
  BOOST_TEST(read_file("o\xFC/runs/1.json").find("\"items\": 5") != std::string::npos);
  BOOST_TEST(read_file("o\xFC/sweep.json").find("\"sweep_format\": 1") != std::string::npos);

  BOOST_TEST(sweep_over("Z\xE4r.csv,Z\xFCr.csv") == 2);
  BOOST_TEST(read_file("err").find("different sweep") != std::string::npos);
  write_file("o\xFC/sweep.json",
             R"({"sweep_format": 1, "seeds": 1, "hex": {"seeds": 1, "directory": "2G"}})");
  check_refused("sweep --out o\xFC", {"sweep.json is damaged"});
}

BOOST_AUTO_TEST_CASE(a_folder_of_format_1_without_exact_names_resumes_with_its_command) {
  const std::string version =
      lightloom::scenario::split(lightloom::testbench::lightloom("--version").out, " \n").at(1);
  write_file("Z\xFCr.csv", "1\n2\n3\n4\n");
  write_file("a/sweep.json", R"json({"sweep_format": 1, "command": [], "directory": "/", "scenario": {},
    "arguments": ["fabric.kind=pops", "fabric.d=2", "fabric.g=2", "workload.input=Z\ufffdr.csv"],
    "budget": false, "saturation": false, "seeds": 1, "timeout_s": 0.0,
    "sources": [{"name": "fabric.d", "is": "2"}, {"name": "fabric.g", "is": "2"},
      {"name": "fabric.kind", "is": "pops"}, {"name": "workload.input", "is": "Z\ufffdr.csv"},
      {"name": "the content of Z\ufffdr.csv (workload.input)", "is": "8 bytes with CRC cc05c67282a13c00"}],
    "varied": [{"key": "seed", "numeric": true, "paired": false, "values": ["1", "2"]}],
    "version": ")json" + version +
                                 "\"}");
  write_file("a/runs/0.json", R"({"status": "ok", "slots": 77, "failures": []})");
  run_sweep(sums + "workload.input=Z\xFCr.csv --vary seed=1,2 --out a");
  BOOST_TEST(column_of("a", "slots") == "77 2");
  remove(scratch() / "a/runs/0.json");
  run_sweep("--out a");
  BOOST_TEST(column_of("a", "slots") == "2 2");
}

BOOST_AUTO_TEST_CASE(a_report_cannot_replace_a_file_of_the_sweep_by_any_path) {
  const std::string sweep = "sweep " + sums + "--vary seed=1,2 --out new/a --report ";
  fs::create_symlink("new/a/runs/0.json", scratch() / "link");
  fs::create_symlink("link", scratch() / "link_to_link");
  const auto check_each_refused = [&sweep] {
    for (const char* path : {"new/a/runs/0.json", "./new/../new/a/runs/1.json", "new/a/runs/page.html",
                             "new/a/slurm/job", "link", "link_to_link"})
      check_refused(sweep + path, {"is inside new/a/", "the sweep's own files"});
    for (const char* path : {"new/a/.lock", "new/a/sweep.json"}) check_refused(sweep + path, {"two outputs"});
    for (const char* path : {"new/a", "new/a/", "new"}) check_refused(sweep + path, {"needs it as a folder"});
  };
  check_each_refused();
  BOOST_TEST(!exists(scratch() / "new"));

  run_sweep(sums + "--vary seed=1,2 --out new/a");
  const std::string record = read_file("new/a/runs/0.json");
  check_each_refused();
  fs::create_directory_symlink("new/a/runs", scratch() / "records");
  check_refused("sweep --out new/a --gather --report records/0.json", {"the sweep's own files"});
  BOOST_TEST(read_file("new/a/runs/0.json") == record);
  run_sweep("--out new/a --report new/a/runs.html");
}

BOOST_AUTO_TEST_CASE(gathering_does_not_overwrite_the_inputs) {
  write_file("in/s.toml", "fabric.kind = 'packet'\nworkload.input = 'data.csv'\n");
  write_file("in/data.csv", "1\n2\n3\n");
  write_file("net.edges", "0 1\n1 2\n");
  run_sweep("in/s.toml --vary fabric.topology=net.edges,mesh:3 --out a");
  for (const std::string input : {"in/s.toml", "in/data.csv", "net.edges"}) {
    check_refused("sweep --out a --gather --report " + input, {"is an input"});
    remove(scratch() / input);
  }
  run_sweep("--out a --gather --report page.html");
}

BOOST_AUTO_TEST_CASE(printed_commands_run_the_sweep_and_names_are_quoted) {
  const std::string name = "=$(touch ran) `touch ran` <script>\"it's\"";
  write_file(name, "1\n2\n3\n4\n");
  std::vector<std::string> sweep = lightloom::scenario::split("sweep --vary seed=1,2 " + sums, " ");
  sweep.insert(sweep.end(), {"--vary", "workload.input=" + name + ",\"@a,b\"", "--out", "here"});
  BOOST_TEST(lightloom::testbench::lightloom(sweep).exit_status == 1);
  const std::vector<Row> rows = rows_of("here/results.csv");
  BOOST_TEST(rows.at(0).at("workload.input") == "'" + name);
  BOOST_TEST(rows.at(0).at("status") == "ok");
  BOOST_TEST(rows.at(1).at("workload.input") == "'@a,b");

  sweep.back() = name + " folder";
  sweep.emplace_back("--commands");
  const std::string commands = lightloom::testbench::lightloom(sweep).out;
  BOOST_TEST(std::ranges::count(commands, '\n') == 4);
  write_file("elsewhere/commands", commands);
  BOOST_TEST(Background("cd elsewhere && xargs -d '\\n' -n 1 -P 4 sh -c <commands").finish() == 0);
  BOOST_TEST(lightloom::testbench::lightloom(sweep).out == "");
  sweep.back() = "--gather";
  BOOST_TEST(lightloom::testbench::lightloom(sweep).exit_status == 1);
  BOOST_TEST(read_file(name + " folder/results.csv") == read_file("here/results.csv"));
  BOOST_TEST(!exists(scratch() / "elsewhere/ran"));
}

/// scripts/test-slurm uses a real cluster. These mocks have the limits that its cluster lacks.
BOOST_AUTO_TEST_CASE(an_array_keeps_to_each_limit_of_the_cluster) {
  const std::map<std::string, std::string> scripts{
      {"scontrol", "cat config"}, {"squeue", "true"}, {"sbatch", R"(echo "$@" >asked; last=0
         for word; do case $word in --array=*) last=${word#--array=0-};; esac; done
         for task in $(seq 0 $last); do SLURM_ARRAY_TASK_ID=$task sh "$word"; done; echo 17)"}};
  for (const auto& [name, script] : scripts) {
    write_file("mock/" + name, "#!/bin/sh\n" + script + "\n");
    permissions(scratch() / "mock" / name, fs::perms::owner_all);
  }
  const auto submit_with = [](const std::string& config) {
    write_file("config", "Configuration data\n" + config);
    remove_all(scratch() / "a");
    return Background("PATH=$PWD/mock:$PATH lightloom sweep " + sums + "--vary seed=1..5 --out a --slurm")
        .finish();
  };
  BOOST_TEST(submit_with("MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=2\n") == 0);
  BOOST_TEST(read_file("asked").find(" --array=0-1 ") != std::string::npos);
  BOOST_TEST(submit_with("MaxArraySize = 0\n") == 0);
  BOOST_TEST(read_file("asked").find("--array") == std::string::npos);
  BOOST_TEST(column_of("a", "status") == "ok ok ok ok ok");
  BOOST_TEST(submit_with("") == 2);
}

BOOST_AUTO_TEST_CASE(progress_shows_only_on_a_terminal) {
  // The last run is endless, so each sweep lasts long enough to show its progress, and leaves that run to do.
  const std::string traffic = "fabric.kind=pops fabric.d=2 fabric.g=2 workload.kind=traffic --timeout 3 ";
  BOOST_TEST(run_sweep(traffic + "--vary workload.duration_ns=1e4,2e4,1e11 --out a", 1).err == "");
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  BOOST_REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
  Background sweep(fmt::format("exec env TERM=xterm lightloom sweep --out a 2>{}", ptsname(terminal)));
  BOOST_TEST(sweep.finish() == 1);
  std::string shown(200, ' ');
  BOOST_TEST(read(terminal, shown.data(), shown.size()) > 0);
  BOOST_TEST(shown.find("sweeping: 2 of 3 runs,") != std::string::npos, shown);
  close(terminal);
}

BOOST_AUTO_TEST_SUITE_END()
