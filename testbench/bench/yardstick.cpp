// Baselines and inputs for scripts/bench:
//   yardstick sort KEYS                  prints the CPU seconds of std::sort on the sort workload's own keys
//   yardstick regular-graph NODES SEED   prints the edges of a random graph of degree 4

#include <algorithm>
#include <ctime>
#include <systemc>

#include <fmt/core.h>

#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/testbench/models/planning/sample_graphs.hpp"

namespace {

using namespace lightloom;

int time_std_sort(std::size_t count) {
  std::vector<std::int32_t> keys =
      workloads::random_table(1, {.bits = 32, .fraction_bits = 0}, count, 1).words;
  const std::clock_t start = std::clock();
  std::sort(keys.begin(), keys.end());  // NOLINT(modernize-use-ranges): std::sort is the baseline.
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return std::ranges::is_sorted(keys) ? 0 : 1;
}

int print_regular_graph(topology::Router nodes, std::uint64_t seed) {
  core::Random random(seed, "graph");
  const topology::Topology graph = testbench::random_regular(nodes, 4, random);
  for (const topology::Link link : graph.links) fmt::print("{} {}\n", link.low, link.high);
  return 0;
}

}  // namespace

int sc_main(int argc, char* argv[]) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "sort") return time_std_sort(std::stoul(words[1]));
  if (words.size() == 3 && words[0] == "regular-graph")
    return print_regular_graph(static_cast<topology::Router>(std::stoul(words[1])), std::stoul(words[2]));
  fmt::print(stderr, "usage: yardstick sort KEYS | regular-graph NODES SEED\n");
  return 2;
}
