#include <algorithm>
#include <cstdlib>
#include <set>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/kernels/route/address_hash.hpp"
#include "lightloom/models/planning/analytic/network_capacity.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(shared_memory)

using namespace lightloom;
using namespace lightloom::testbench;

Outcome on_torus(int side, const std::string& more, int dims = 2) {
  return run_verified(
      fmt::format("fabric.kind=sparse-torus fabric.side={} fabric.dims={} workload.kind=shared-memory {}",
                  side, dims, more));
}

BOOST_AUTO_TEST_CASE(the_cost_of_an_access_falls_with_slackness_and_levels_off) {
  std::vector<double> costs;
  for (const int slackness : {1, 4, 16, 64, 256, 1024, 4096, 16384}) {
    const Outcome outcome = on_torus(8, fmt::format("workload.slackness={}", slackness));
    costs.push_back(outcome.number("shared_memory.ns_per_access"));
    BOOST_TEST(costs.back() * 4 * slackness == outcome.number("time_ns"), boost::test_tools::tolerance(1e-6));
  }
  BOOST_TEST(std::ranges::is_sorted(costs, std::greater()));
  BOOST_TEST(costs[1] < costs[0] / 2);
  BOOST_TEST(costs[7] > 0.9 * costs[6]);
}

BOOST_AUTO_TEST_CASE(contended_addresses_match_a_sequential_run_with_the_smallest_buffers) {
  for (const int nodes : {1, 2, 5, 12}) {
    for (const char* more :
         {"workload.address_bits=0", "workload.address_bits=4", "workload.write_fraction=0",
          "workload.write_fraction=1", "workload.slackness=1"}) {
      const Outcome outcome = run_verified(
          fmt::format("fabric.kind=pops fabric.d={} fabric.g=1 workload.kind=shared-memory messages.queue=1 "
                      "messages.window_packets=1 {}",
                      nodes, more));
      BOOST_TEST(outcome.number("messages.pending") == 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_key_has_its_effect) {
  const Outcome plain = on_torus(8, "");
  BOOST_TEST(plain.number("shared_memory.accesses") == 8 * 16 * 4);
  BOOST_TEST(std::abs(plain.number("shared_memory.remote") - 512 * 7 / 8.0) < 30);
  BOOST_TEST(on_torus(8, "workload.steps=1").number("shared_memory.accesses") == 8 * 16);
  BOOST_TEST(on_torus(8, "workload.write_fraction=1").number("shared_memory.writes") == 512);
  BOOST_TEST(on_torus(8, "workload.address_bits=0").number("shared_memory.busiest_module") == 8 * 16);
  const Outcome leisurely = on_torus(8, "workload.access_interval=100");
  BOOST_TEST(leisurely.number("time_ns") > plain.number("time_ns"));
  BOOST_TEST(leisurely.number("capacity.sparse_torus.demand") == 0.64, boost::test_tools::tolerance(1e-9));
  check_refused(
      "run fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=shared-memory workload.steps=1000 "
      "workload.slackness=100000",
      {"workload.slackness", "accesses"});
}

BOOST_AUTO_TEST_CASE(the_hash_spreads_a_stride_that_would_hit_one_node) {
  for (const int seed : {1, 2, 3}) {
    for (const int stride : {8, 64}) {
      const Outcome outcome =
          on_torus(8, fmt::format("workload.slackness=128 workload.stride={} seed={}", stride, seed));
      BOOST_TEST(outcome.number("shared_memory.busiest_module") < 1.5 * 128);
    }
  }
}

BOOST_AUTO_TEST_CASE(no_two_addresses_share_a_cell) {
  for (std::uint32_t bits = 0; bits <= 11; ++bits) {
    std::set<std::uint32_t> places;
    for (std::uint32_t address = 0; address < 1U << bits; ++address) {
      const auto place = route::AddressHash{bits, 0xc0ffee00 + bits}.place_of(address, 7);
      places.insert(place.cell * 7 + place.node);
    }
    BOOST_TEST(places.size() == 1U << bits);
    BOOST_TEST(*places.rbegin() == (1U << bits) - 1);
  }
}

BOOST_AUTO_TEST_CASE(sparse_networks_have_the_capacity_and_dense_ones_lack_it) {
  const Outcome flat = on_torus(16, "workload.steps=1");
  BOOST_TEST(flat.number("capacity.sparse_torus.demand") == 16 * 16);
  BOOST_TEST(flat.number("capacity.sparse_torus.links") == 2 * 16 * 16);
  BOOST_TEST(flat.number("capacity.dense_mesh.demand") == 16 * 6);
  BOOST_TEST(flat.number("capacity.dense_mesh.links") == 24);
  BOOST_TEST((flat.flag("capacity.sparse_torus.holds") && flat.flag("capacity.sparse_mesh.holds")));
  BOOST_TEST((!flat.flag("capacity.dense_torus.holds") && !flat.flag("capacity.dense_mesh.holds")));
  BOOST_TEST(on_torus(3, "workload.steps=1", 4).number("capacity.sparse_torus.diameter") == 6);
}

std::vector<std::vector<int>> sparse_processors(int side, int dims) {
  std::vector<std::vector<int>> processors{{0}};
  for (int dim = 1; dim < dims; ++dim) {
    std::vector<std::vector<int>> longer;
    for (const std::vector<int>& point : processors) {
      for (int x = 0; x < side; ++x) {
        longer.push_back(point);
        longer.back().push_back(x);
        longer.back().front() = (point.front() + side - x) % side;
      }
    }
    processors = longer;
  }
  return processors;
}

BOOST_AUTO_TEST_CASE(sparse_diameters_match_a_search_over_all_pairs) {
  for (const auto& [side, dims] :
       {std::pair{2, 2}, {3, 2}, {9, 2}, {2, 3}, {3, 3}, {7, 3}, {2, 4}, {3, 4}, {5, 4}, {2, 7}, {3, 5}}) {
    const std::vector<std::vector<int>> processors = sparse_processors(side, dims);
    int on_torus = 0;
    int on_mesh = 0;
    for (const std::vector<int>& from : processors) {
      for (const std::vector<int>& to : processors) {
        int forwards = 0;
        int either_way = 0;
        for (int dim = 0; dim < dims; ++dim) {
          forwards += (to[dim] - from[dim] + side) % side;
          either_way += std::abs(to[dim] - from[dim]);
        }
        on_torus = std::max(on_torus, forwards);
        on_mesh = std::max(on_mesh, either_way);
      }
    }
    const auto conditions = planning::capacity_conditions(processors.size(), dims, 1);
    BOOST_TEST(conditions[0].diameter == static_cast<std::uint64_t>(on_torus));
    BOOST_TEST(conditions[1].diameter == static_cast<std::uint64_t>(on_mesh));
  }
}

BOOST_AUTO_TEST_SUITE_END()
