#include "lightloom/platforms/report/html/pages.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/support/program.hpp"

// These cases check the data in the HTML reports. scripts/test-reports checks how a browser renders it.
BOOST_AUTO_TEST_SUITE(pages)

using namespace lightloom::testbench;
using lightloom::scenario::split;
using lightloom::scenario::Value;
using Json = nlohmann::json;

Json data_in(const std::string& page) {
  const std::size_t start = page.find('>', page.find("id=\"data\"")) + 1;
  return Json::parse(page.substr(start, page.find("</script", start) - start));
}

struct Reported {
  explicit Reported(const std::string& settings)
      : outcome(run(settings + " --report page.html")), page(read_file("page.html")), data(data_in(page)) {}

  Outcome outcome;
  std::string page;
  Json data;
};

enum TraceColumn : std::uint8_t { slot, time_ns, packet, from, to, tag };
using TraceRow = std::vector<std::string>;
using Counts = std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t>;

std::vector<TraceRow> trace_rows() {
  std::vector<TraceRow> rows;
  for (const std::string& line : split(read_file("trace.csv"), "\n")) rows.push_back(split(line, ","));
  rows.erase(rows.begin());
  BOOST_REQUIRE(!rows.empty());
  return rows;
}

/// Checks a grid against the trace's rows, binned by the column `across` and by sender.
void check_tallies(const Json& grid, const std::vector<TraceRow>& rows, TraceColumn across) {
  const std::int64_t first = grid.value("first", 0);
  Counts traced;
  for (const TraceRow& row : rows) {
    ++traced[{(std::stoll(row[across]) - first) / grid["x_step"].get<std::int64_t>(),
              std::stoll(row[from]) / grid["y_step"].get<std::int64_t>()}];
  }
  Counts shown;
  const std::int64_t columns = grid["columns"];
  for (std::int64_t cell = 0; cell < std::ssize(grid["counts"]); ++cell) {
    if (grid["counts"][cell] != 0) shown[{cell % columns, cell / columns}] = grid["counts"][cell];
  }
  BOOST_TEST((shown == traced));
}

const Json& usage_of(const Json& data, const std::string& kind) {
  for (const Json& map : data["seen"]["usage"]) {
    if (map["kind"] == kind) return map;
  }
  throw std::out_of_range("no heat map of " + kind);
}

BOOST_AUTO_TEST_CASE(the_schedule_has_each_hop_of_the_trace_with_its_problem) {
  const Reported sums(
      "fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=sum workload.problems=3 --trace trace.csv");
  const Json& schedule = sums.data["seen"]["schedule"];
  BOOST_TEST(schedule["x_step"].get<int>() == 1);
  BOOST_TEST(schedule["columns"].get<double>() == sums.outcome.number("slots"));
  const std::vector<TraceRow> rows = trace_rows();
  check_tallies(schedule, rows, slot);
  check_tallies(sums.data["seen"]["matrix"], rows, to);
  for (const TraceRow& row : rows) {
    const int cell = std::stoi(row[from]) * schedule["columns"].get<int>() + std::stoi(row[slot]);
    BOOST_TEST(schedule["tags"][cell].get<int>() == std::stoi(row[tag]));
  }
}

BOOST_AUTO_TEST_CASE(a_long_wide_run_merges_cells_and_loses_no_hop) {
  const Reported traffic(
      "fabric.kind=pops fabric.d=20 fabric.g=15 workload.kind=traffic workload.load=0.01 "
      "workload.messages=10 "
      "--trace trace.csv");
  const Json& seen = traffic.data["seen"];
  BOOST_TEST(seen["schedule"]["x_step"].get<int>() > 1);
  BOOST_TEST(seen["schedule"]["y_step"].get<int>() == 2);
  BOOST_TEST(seen["schedule"]["columns"].get<int>() <= 256);
  std::vector<TraceRow> rows = trace_rows();
  check_tallies(seen["schedule"], rows, slot);
  check_tallies(seen["matrix"], rows, to);

  const int end = seen["opening"]["first"].get<int>() + 96;
  std::erase_if(rows, [end](const TraceRow& row) { return std::stoi(row[slot]) >= end; });
  BOOST_TEST(seen["opening"]["x_step"].get<int>() == 1);
  check_tallies(seen["opening"], rows, slot);
}

BOOST_AUTO_TEST_CASE(a_fabric_without_slots_is_charted_by_time) {
  const Reported mesh(
      "fabric.kind=packet fabric.topology=mesh:3x3 workload.kind=traffic workload.messages=50 --trace "
      "trace.csv");
  check_tallies(mesh.data["seen"]["schedule"], trace_rows(), time_ns);
  const Json& quantiles = mesh.data["seen"]["latency_ns"];
  BOOST_TEST(quantiles[quantiles.size() / 2].get<double>() == mesh.outcome.number("latency_ns.p50"));
  BOOST_TEST(quantiles.back().get<double>() == mesh.outcome.number("latency_ns.max"),
             boost::test_tools::tolerance(0.004));
}

BOOST_AUTO_TEST_CASE(a_single_flow_shades_only_its_route_on_the_heat_map_of_a_mesh) {
  write_file("flow.csv", "time_ns,source,destination,bytes\n0,4,14,3200\n");
  const Reported flow(
      "fabric.kind=packet fabric.topology=mesh:4x4 workload.kind=replay workload.input=flow.csv");
  const auto shaded = [&flow](const std::string& kind) {
    const Json& map = usage_of(flow.data, kind);
    BOOST_TEST(map["columns"].get<int>() == 4);
    std::set<std::size_t> cells;
    for (std::size_t cell = 0; cell < 16; ++cell) {
      if (map["shares"][cell] == 0) continue;
      cells.insert(cell);
      // The flow is 400 flits of 1 ns each.
      BOOST_TEST(map["shares"][cell].get<double>() == 400 / flow.outcome.number("time_ns"),
                 boost::test_tools::tolerance(0.01));
    }
    return cells;
  };
  BOOST_TEST((shaded("link") == std::set<std::size_t>{4, 5, 6, 10}));
  BOOST_TEST((shaded("transmitter") == std::set<std::size_t>{4}));
  BOOST_TEST((shaded("receiver") == std::set<std::size_t>{14}));
}

BOOST_AUTO_TEST_CASE(routers_with_spaces_in_their_names_get_a_cell_each) {
  write_file("nets/ring.dot", R"(graph { "core 1" -- "core 2" -- "core 3" -- "core 4" -- "core 1" })");
  write_file("nets/ring.toml",
             "fabric = {kind = 'packet', topology = 'ring.dot'}\nworkload.kind = 'all-to-all'\n");
  const Reported ring("nets/ring.toml");
  const Json& names = usage_of(ring.data, "link")["names"];
  BOOST_REQUIRE(names.size() == 4U);
  BOOST_TEST(names[2].get<std::string>().starts_with("link core 3 to "));
  BOOST_TEST(ring.data["design"]["drawing"]["svg"].get<std::string>().find("core 4") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_ber_curve_meets_the_target_at_the_sensitivity_of_each_path) {
  const std::string design =
      "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2 optics.target_ber=1e-9";
  const Reported scopin(design + " workload.kind=sum");
  const Outcome budget = lightloom::testbench::lightloom("budget --json " + design);
  BOOST_REQUIRE(scopin.data["design"]["paths"].size() == 2U);
  for (const Json& path : scopin.data["design"]["paths"]) {
    const std::string name = "paths." + path["path"].get<std::string>();
    BOOST_TEST(path["losses"].size() == budget.list(name + ".losses").size());
    const double sensitivity = budget.number(name + ".sensitivity_dbm");
    BOOST_TEST(path["curve"].front()[0].get<double>() < sensitivity);
    BOOST_TEST(path["curve"].back()[0].get<double>() > budget.number(name + ".received_dbm"));
    for (const Json& point : path["curve"]) {
      const double above = point[0].get<double>() - sensitivity;
      if (std::abs(above) > 1e-3) BOOST_TEST((above > 0) == (point[1].get<double>() < 1e-9));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_scenario_on_the_page_runs_again_to_the_same_result) {
  for (const std::string example :
       {"pops_sum.toml fabric.d=4", "pops_testbench.toml workload.messages=2",
        "scopin_testbench.toml workload.messages=2", "highway_sort.toml fabric.nodes=4 workload.items=999",
        "cluster_sort.toml fabric.nodes=4 workload.items=999", "packet_two_phases.toml workload.messages=5",
        "torus_all_to_all.toml fabric.dims=2", "all_reduce.toml workload.vector_length=8"}) {
    const std::string file = example.substr(0, example.find(' '));
    write_file(file, read_file(source_path("platforms/examples") / file));
    const Reported first(example);
    write_file("again.toml", first.data["scenario_file"].get<std::string>());
    const Outcome again = run("again.toml");
    BOOST_TEST((again.out == first.outcome.out), example << ": " << again.err);
  }
}

BOOST_AUTO_TEST_CASE(a_page_is_repeatable_and_carries_the_chart_librarys_licence) {
  const std::string settings =
      "fabric.kind=sparse-torus fabric.side=3 fabric.dims=2 workload.kind=all-to-all";
  const Reported first(settings);
  BOOST_TEST((Reported(settings).page == first.page));
  BOOST_TEST(first.page.find("Chart.js Contributors") != std::string::npos);
  BOOST_TEST(first.page.find("Permission is hereby granted") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_comparison_page_has_each_runs_design_and_overwrites_no_input) {
  const std::string star = "fabric = {kind = 'pops', d = 2, g = 2}\nworkload.kind = 'sum'\n";
  write_file("star.toml", star);
  write_file("mesh.toml", "fabric = {kind = 'packet', topology = 'mesh:3x2'}\nworkload.kind = 'sum'\n");
  BOOST_TEST(lightloom::testbench::lightloom("compare star.toml mesh.toml --report both.html").exit_status ==
             0);
  const Json data = data_in(read_file("both.html"));
  BOOST_TEST(data["runs"][0]["design"]["paths"].size() == 1U);
  BOOST_TEST(data["runs"][1]["design"]["drawing"]["caption"].get<std::string>().starts_with(
      "6 routers and 7 links"));
  BOOST_TEST(data["runs"][1]["time_ns"].get<double>() == run("mesh.toml").number("time_ns"));
  BOOST_TEST(data["warnings"][0].get<std::string>().starts_with("node counts differ"));

  for (const std::string command : {"run star.toml", "compare star.toml mesh.toml"}) {
    check_refused(command + " --report star.toml", {"star.toml"});
    check_refused(command + " --report absent/page.html", {"absent/page.html"});
  }
  BOOST_TEST(read_file("star.toml") == star);
}

BOOST_AUTO_TEST_CASE(at_scale_a_large_fabrics_page_stays_small_and_keeps_the_busiest_resource) {
  const Reported large("fabric.kind=pops fabric.d=128 fabric.g=128 workload.kind=sum");
  BOOST_TEST(large.page.size() < 1'500'000U);
  const Json& receivers = usage_of(large.data, "receiver");
  BOOST_TEST(receivers["shares"].size() == 64U * 64U);
  const std::vector<double> shares = receivers["shares"];
  BOOST_TEST(std::ranges::max(shares) == large.outcome.number("utilisation.peak"),
             boost::test_tools::tolerance(1e-5));
}

BOOST_AUTO_TEST_CASE(at_scale_a_large_sweep_keeps_its_pareto_front_counts_and_key_values) {
  constexpr int points = 100'000;
  Value::List rows;
  for (int point = 0; point < points; ++point) {
    rows.emplace_back(Value::List{point % 10, point % 4 == 1 ? "invalid" : "ok", point % 1000 == 2,
                                  point * 1.5, point * 0.1, point});
  }
  const std::string page = lightloom::report::sweep_page(
      Value()
          .set("varied", Value::List{"fabric.d"})
          .set("pareto", Value::List{Value().set("field", "time_ns").set("goal", "min")})
          .set("columns", Value::List{"fabric.d", "status", "pareto", "time_ns", "time_ns.ci95", "hops"})
          .set("rows", std::move(rows)));
  BOOST_TEST(page.size() < 1'000'000U);
  const Json data = data_in(page);
  BOOST_TEST(data["columns"].dump() == R"(["fabric.d","status","pareto","time_ns","time_ns.ci95"])");
  BOOST_TEST(data["statuses"].dump() ==
             R"([{"points":25000,"status":"invalid"},{"points":75000,"status":"ok"}])");
  BOOST_TEST(data["rows"].size() < 5200U);
  std::set<int> sizes;
  int on_front = 0;
  for (const Json& row : data["rows"]) {
    sizes.insert(row[0].get<int>());
    on_front += row[2].get<bool>() ? 1 : 0;
  }
  BOOST_TEST(sizes.size() == 10U);
  BOOST_TEST(on_front == 100);
}

BOOST_AUTO_TEST_SUITE_END()
