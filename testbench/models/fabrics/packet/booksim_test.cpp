#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace {

using namespace lightloom;

struct CurvePoint {
  double load;
  double latency;
};

/// Returns BookSim's latency curve. The first point approximates zero load, and the last is at saturation.
std::vector<CurvePoint> booksim_curve(const std::string& topology, const std::string& pattern) {
  std::vector<CurvePoint> curve;
  scenario::read_csv_file(testbench::source_path("testbench/models/fabrics/packet/booksim_latency.csv"),
                          [&](const scenario::CsvRow& row) {
                            if (row.cells[0] == topology && row.cells[1] == pattern)
                              curve.push_back({std::stod(row.cells[2]), std::stod(row.cells[3])});
                          });
  return curve;
}

void compare_with_booksim(const std::string& topology, const std::string& pattern) {
  const std::vector<CurvePoint> curve = booksim_curve(topology, pattern);
  BOOST_TEST_REQUIRE(curve.size() == 10U);
  const auto latency_at = [&](double load, std::string_view times = "") {
    return testbench::run_verified(fmt::format("fabric.kind=packet fabric.topology={} workload.kind=traffic "
                                               "workload.pattern={} workload.load={} {}",
                                               topology, pattern, load, times))
        .number("latency_ns.mean");
  };
  const double saturation = curve.back().load;
  const double zero_load = latency_at(curve.front().load);
  BOOST_TEST(std::abs(zero_load / curve.front().latency - 1) < 0.03);
  for (const CurvePoint& point : curve) {
    if (point.load > 0.701 * saturation) break;
    BOOST_TEST(std::abs(latency_at(point.load) / point.latency - 1) < 0.10, "at load " << point.load);
  }
  // Saturation is the load at which the latency exceeds three times the zero-load latency. Beyond it, latency
  // grows with the measurement window, so a short window is the stricter test.
  BOOST_TEST(latency_at(0.85 * saturation) < 3 * zero_load);
  BOOST_TEST(latency_at(1.15 * saturation, "workload.duration_ns=3000") > 3 * zero_load);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(packet_against_booksim)

BOOST_AUTO_TEST_CASE(at_scale_mesh_uniform) { compare_with_booksim("mesh:8x8", "uniform"); }
BOOST_AUTO_TEST_CASE(at_scale_mesh_transpose) { compare_with_booksim("mesh:8x8", "transpose"); }
BOOST_AUTO_TEST_CASE(at_scale_torus_uniform) { compare_with_booksim("torus:8x8", "uniform"); }
BOOST_AUTO_TEST_CASE(at_scale_hypercube_uniform) { compare_with_booksim("hypercube:6", "uniform"); }

BOOST_AUTO_TEST_SUITE_END()
