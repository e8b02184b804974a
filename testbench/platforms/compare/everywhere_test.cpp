#include <array>
#include <map>
#include <set>
#include <span>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

BOOST_AUTO_TEST_SUITE(everywhere)

using namespace lightloom;
using testbench::Outcome;

struct Sample {
  std::string_view kind;
  std::string_view settings;
};

// Each fabric but the link has 16 nodes.
constexpr std::array<Sample, 7> fabric_samples{
    {{"pops", "fabric.d=4 fabric.g=4"},
     {"sparse-torus", "fabric.side=4 fabric.dims=3"},
     {"scopin", "fabric.cluster_size=4 fabric.rows=2 fabric.cols=2"},
     {"highway", "fabric.nodes=16"},
     {"link", ""},
     {"cluster", "fabric.nodes=16"},
     {"packet", "fabric.topology=torus:4x4"}}};
constexpr std::array<Sample, 12> workload_samples{{{"sum", "workload.items=100 workload.problems=3"},
                                                   {"all-reduce", "workload.vector_length=20"},
                                                   {"prefix-sum", "workload.items=100"},
                                                   {"broadcast", "workload.vector_length=20"},
                                                   {"periodic", "workload.periods=2"},
                                                   {"permute", ""},
                                                   {"all-to-all", ""},
                                                   {"sort", "workload.items=5000"},
                                                   {"shared-memory", ""},
                                                   {"traffic", "workload.messages=20 workload.load=0.02"},
                                                   {"collective", "workload.bytes=5000"},
                                                   {"replay", "workload.input=messages.csv"}}};

std::string scenario_of(const Sample& fabric, const Sample& workload) {
  return fmt::format("fabric.kind={} {} workload.kind={} {}", fabric.kind, fabric.settings, workload.kind,
                     workload.settings);
}

void write_messages() {
  testbench::write_file("messages.csv",
                        "id,time_ns,source,destination,bytes,after\nask,0,0,1,8,\n,,1,0,300,ask\n");
}

void check_that_all_are_sampled(const std::string& topic, std::span<const Sample> samples) {
  std::set<std::string> listed;
  for (const std::string& line : scenario::split(testbench::lightloom("list " + topic).out, "\n")) {
    if (line.starts_with("  ")) listed.insert(scenario::split(line, " ").front());
  }
  std::set<std::string> sampled;
  for (const Sample& sample : samples) sampled.emplace(sample.kind);
  BOOST_TEST(listed == sampled, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_workload_runs_and_verifies_on_every_fabric) {
  check_that_all_are_sampled("fabrics", fabric_samples);
  check_that_all_are_sampled("workloads", workload_samples);
  write_messages();
  for (const Sample& fabric : fabric_samples) {
    for (const Sample& workload : workload_samples) {
      BOOST_TEST_CONTEXT(workload.kind << " on " << fabric.kind) {
        const Outcome outcome = testbench::run_delivered(scenario_of(fabric, workload));
        BOOST_TEST(outcome.flag("verified") == (workload.kind != "collective"));
        BOOST_TEST(outcome.text("status") == "ok");
        BOOST_TEST(outcome.number("messages.delivered") > 0);
      }
    }
  }
}

/// Returns whether any sample scenario runs with the assignment. The search starts at the sample that last
/// succeeded, because related keys are listed together.
bool works_somewhere(const std::string& assignment, std::size_t& last) {
  const std::size_t samples = fabric_samples.size() * workload_samples.size();
  for (std::size_t tried = 0; tried < samples; ++tried, last = (last + 1) % samples) {
    const std::string settings = scenario_of(fabric_samples.at(last % fabric_samples.size()),
                                             workload_samples.at(last / fabric_samples.size()));
    if (testbench::run(fmt::format("{} {}", settings, assignment)).exit_status == 0) return true;
  }
  return false;
}

BOOST_AUTO_TEST_CASE(at_scale_every_value_that_the_help_lists_works) {
  const std::map<std::string, std::string> companions{
      {"workload.input_format=noxim", "workload.input=table.txt"},
      {"workload.input_format=netrace", "workload.input=app.tra"},
      {"workload.input_format=chakra", "workload.input=job"},
      {"fabric.schedule=two-state", "fabric.dims=2"},
      {"fabric.link_unit", "fabric.topology=pair.edges"},
      {"fabric.reconfigure_pause",
       "fabric.topology=mesh:4 fabric.reconfigure_to=torus:4 fabric.reconfigure_at_ns=9"}};
  testbench::write_file("pair.edges", "0 1 1\n");
  write_messages();
  testbench::write_file("table.txt", "0 9 0.01\n");
  testbench::write_file("app.tra", testbench::netrace_bytes(2, {{1, {{.destination = 1}}}}));
  testbench::write_chakra_trace("job", {{testbench::chakra_compute(0, 1)}});
  constexpr std::string_view marker = "Takes one of ";
  std::string key;
  std::size_t sample = 0;
  int values = 0;
  for (const std::string& line : scenario::split(testbench::lightloom("list keys").out, "\n")) {
    if (!line.starts_with("    ")) key = scenario::split(line, " ").front();
    const std::size_t start = line.find(marker);
    if (start == std::string::npos || key.ends_with(".kind")) continue;
    for (const std::string& value : scenario::split(line.substr(start + marker.size()), " ,.")) {
      std::string assignment = fmt::format("{}={}", key, value);
      const auto companion = companions.find(companions.contains(key) ? key : assignment);
      if (companion != companions.end()) assignment += " " + companion->second;
      BOOST_TEST(works_somewhere(assignment, sample), assignment);
      ++values;
    }
  }
  BOOST_TEST(values > 30);
}

BOOST_AUTO_TEST_SUITE_END()
