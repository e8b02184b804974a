#include "lightloom/testbench/platforms/robust/value_draws.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {
namespace {

/// The maximum values for keys that make a run longer. Add any new key of that kind here.
const std::map<std::string_view, double> max_sizes{{"fabric.d", 6},
                                                   {"fabric.g", 5},
                                                   {"fabric.side", 4},
                                                   {"fabric.dims", 3},
                                                   {"fabric.cluster_size", 8},
                                                   {"fabric.rows", 3},
                                                   {"fabric.cols", 3},
                                                   {"fabric.nodes", 16},
                                                   {"optics.lanes", 9},
                                                   {"yield.samples", 300},
                                                   {"yield.system_samples", 50},
                                                   {"node.frame_bytes", 16384},
                                                   {"messages.retries", 40},
                                                   {"fabric.attempts", 300},
                                                   {"fabric.slot_bytes", 300},
                                                   {"workload.items", 150},
                                                   {"workload.problems", 5},
                                                   {"workload.vector_length", 10},
                                                   {"workload.slackness", 16},
                                                   {"workload.steps", 3},
                                                   {"workload.group_nodes", 4},
                                                   {"workload.periods", 3},
                                                   {"workload.sensor_words", 10},
                                                   {"workload.bulk_bytes", 3000},
                                                   {"workload.address_bits", 12},
                                                   {"workload.access_interval", 100},
                                                   {"workload.message_bytes", 300},
                                                   {"workload.messages", 12},
                                                   {"workload.bytes", 3000},
                                                   {"workload.chunks", 6},
                                                   {"workload.coarsening", 4},
                                                   {"workload.ranks", 6},
                                                   {"workload.group_ranks", 4},
                                                   {"workload.group_stride", 3},
                                                   {"workload.local_ranks", 4},
                                                   {"workload.netrace.region", 1},
                                                   {"workload.noxim.cycles", 4000},
                                                   {"workload.noxim.packet_bytes", 300},
                                                   {"workload.noxim.pir", 0.03}};

/// Sample values for text and list keys, whose declarations do not describe the valid values.
const std::map<std::string_view, std::string_view> sample_texts{
    {"fabric.topology",
     "mesh:1 mesh:2 mesh:5 mesh:3x3 mesh:4x4 mesh:2x3x2 torus:2 torus:7 torus:4x4 torus:3x5 torus:2x2x4 "
     "hypercube:1 hypercube:4 fat-tree:2 fat-tree:4 dragonfly:1x2x1 dragonfly:2x3x1 dragonfly-plus:4 "
     "crossbar:1 crossbar:6 leaf-spine:4x2x4 leaf-spine:1x1x3 drawn.edges drawn.edges drawn.anynet"},
    {"fabric.link_attribute", "span"},
    {"fabric.reconfigure_to", "torus:4x4 hypercube:4 mesh:16 torus:4x4,mesh:2x8 torus:3x3 dragonfly-plus:4"},
    {"fabric.reconfigure_at_ns", "0 50 900 20000 10,11 300,4000"},
    {"faults.fibres", "0-1 1-2 0-2 0-1,0-3"},
    {"faults.routing_nodes", "0 1 4 1,2"},
    {"faults.lasers", "0 1 3,5"},
    {"workload.format", "q16.16 q1.31 q8.8 q1.7 int8 int16 int32"},
    {"workload.pattern",
     "uniform hotspot hotspot transpose bit-reverse bit-complement shuffle tornado neighbour grid-tornado "
     "grid-neighbour group-shift "
     "uniform,neighbour"},
    {"workload.placement", "identity auto placement.csv"},
    {"workload.grid", "2x2 4x4 2x3 3x3 16"},
    {"workload.senders", "all 0 1 0,1 3,1,2"}};

}  // namespace

std::string ValueDraws::value_for(const scenario::Key& key) {
  using enum scenario::KeyType;
  const std::vector<std::string> words = scenario::split(key.words, " ");
  if (key.name == "optics.preset" && chance(0.2))
    return source_path("platforms/examples/parts") / (chance(0.5) ? "comb_pam4.toml" : "ring_800g.toml");
  if (key.type == choice || (!words.empty() && chance(0.1))) return one_of(words);
  if (key.type == boolean) return chance(0.5) ? "true" : "false";
  if (key.type == file) return scratch() / key.name;
  if (key.type == text || key.type == list) {
    const auto samples = sample_texts.find(key.name);
    return samples == sample_texts.end() ? std::string(key.default_value)
                                         : one_of(scenario::split(samples->second, " "));
  }
  if (key.type == integer) return fmt::format("{:.0f}", number_for(key));
  if (key.type == number || chance(0.5)) return fmt::format("{:.6g}", number_for(key));
  std::array corners{number_for(key), number_for(key), number_for(key)};
  std::ranges::sort(corners);
  return fmt::format("{{{:.6g}}}", fmt::join(corners, ","));
}

double ValueDraws::number_for(const scenario::Key& key) {
  if (const auto size = max_sizes.find(key.name); size != max_sizes.end())
    return between(key.min, size->second);
  const auto default_value = static_cast<double>(scenario::parse_number(key.default_value).value_or(0));
  if (chance(extremes))
    return chance(0.5) ? one_of(std::vector{key.min, key.max}) : anywhere_in(key.min, key.max);
  if (default_value != 0) return std::clamp(default_value * std::exp2(between(-2, 2)), key.min, key.max);
  // An upper bound is usually loose, and a key without a default is usually small.
  if (key.name.starts_with("expect.max")) return anywhere_in(key.min, key.max);
  if (key.name == "fabric.slot_ns") return anywhere_in(100, 100'000);
  return anywhere_in(key.min, std::min(key.max, std::max(key.min, 0.0) + 16));
}

/// Samples log-uniformly, or uniformly if the range includes negative numbers.
double ValueDraws::anywhere_in(double low, double high) {
  if (low < 0) return between(low, high);
  const double smallest = low > 0 ? low : std::min(high * 1e-6, 0.1);
  return std::exp(between(std::log(smallest), std::log(high)));
}

}  // namespace lightloom::testbench
