#include "lightloom/platforms/workloads/size_only/collective_tuner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/scenario/phase.hpp"

namespace lightloom::workloads {
namespace {

/// Whether a plan is small enough that nobody who asks for "auto" would regret it.
bool is_affordable(const TransferPlan& plan, std::uint64_t groups) {
  constexpr std::uint64_t max_at_once = 1 << 17;
  constexpr std::uint64_t max_messages = 1 << 24;
  return std::ranges::all_of(plan, [groups](const TransferPhase& phase) {
    const std::uint64_t at_once = groups * phase.max_step_transfers;
    return at_once * phase.steps <= max_messages && (phase.steps != 1 || at_once <= max_at_once);
  });
}

/// One chunk of a step's transfers in every group, between nodes.
Transfers placed(const Transfers& step, std::uint32_t chunks, const CollectiveCall& call,
                 const Placement& placement) {
  Transfers transfers;
  for (const std::vector<std::uint32_t>& group : call.groups) {
    for (const Transfer& each : step) {
      if (each.bytes == 0) continue;
      transfers.push_back({placement.nodes[group[each.from]], placement.nodes[group[each.to]],
                           planning::ceil_div(each.bytes, chunks)});
    }
  }
  return transfers;
}

}  // namespace

const Placement& CollectiveTuner::choose_placement() {
  if (options_.placements.size() == 1) return options_.placements.front();
  std::vector<double> times;
  times.reserve(options_.placements.size());
  scenario::Phase phase("choosing the placement");
  for (const Placement& placement : options_.placements) {
    phase.set_done(times.size(), options_.placements.size());
    times.push_back(estimate(placement));
  }
  return options_.placements[fastest(times).value_or(0)];
}

CollectiveMethod CollectiveTuner::choose_method(const CollectiveCall& call, const Placement& placement) {
  std::vector<CollectiveMethod> methods = candidates(call, placement);
  if (methods.size() == 1) return methods.front();
  if (const std::optional<std::size_t> best = fastest(estimates(call, placement))) return methods[*best];
  const bool is_long = scale_.packets_of(call.shape.bytes / call.shape.ranks) > scale_.packets_in_flight + 1;
  const auto guess =
      std::ranges::find(methods, is_long ? CollectiveAlgorithm::ring : CollectiveAlgorithm::halving_doubling,
                        &CollectiveMethod::algorithm);
  return guess != methods.end() ? *guess : methods.front();
}

// A trace may have hundreds of sizes. Those within a factor of two share their trials.
std::vector<double> CollectiveTuner::estimates(CollectiveCall call, const Placement& placement) {
  constexpr std::size_t max_exact_calls = 4;
  if (demand_.calls.size() > max_exact_calls) call.shape.bytes = std::bit_ceil(call.shape.bytes);
  const auto [known, is_new] =
      estimates_.try_emplace({&placement, call.shape.kind, call.shape.bytes, call.groups});
  if (!is_new) return known->second;
  // With more calls or placements, the progress counts those.
  std::optional<scenario::Phase> phase;
  if (demand_.calls.size() == 1 && options_.placements.size() == 1) phase.emplace("choosing the algorithm");
  const std::vector<CollectiveMethod> methods = candidates(call, placement);
  for (const CollectiveMethod& method : methods) {
    if (phase) phase->set_done(known->second.size(), methods.size());
    known->second.push_back(estimate(method, call, placement));
  }
  return known->second;
}

std::optional<std::size_t> CollectiveTuner::fastest(const std::vector<double>& times) {
  constexpr double tolerance = 1.003;
  const double shortest = std::ranges::min(times);
  if (std::isinf(shortest)) {
    has_guessed_ = true;
    return std::nullopt;
  }
  return std::ranges::find_if(times, [=](double time) { return time <= tolerance * shortest; }) -
         times.begin();
}

std::vector<CollectiveMethod> CollectiveTuner::candidates(const CollectiveCall& call,
                                                          const Placement& placement) const {
  const std::uint32_t local = local_ranks(call, placement);
  std::vector<CollectiveMethod> methods;
  for (std::size_t index = 0; index < collective_algorithm_names.size(); ++index) {
    const auto algorithm = static_cast<CollectiveAlgorithm>(index);
    const std::optional<TransferPlan> plan = plan_transfers(call.shape, algorithm, local);
    if (!plan) continue;
    CollectiveMethod method{algorithm, *plan, chunks_for(*plan, call.shape)};
    if (algorithm == options_.algorithm) return {method};
    const bool is_flat =
        algorithm == CollectiveAlgorithm::hierarchical && (local == 1 || local == call.shape.ranks);
    if (methods.empty() || (!is_flat && is_affordable(*plan, call.groups.size())))
      methods.push_back(std::move(method));
  }
  return methods;
}

// Without groups to follow, two levels of equal size take the fewest steps.
std::uint32_t CollectiveTuner::local_ranks(const CollectiveCall& call, const Placement& placement) const {
  const std::uint32_t ranks = call.shape.ranks;
  if (options_.local_ranks) return std::gcd(*options_.local_ranks, ranks);
  const std::vector<std::uint32_t>& members = call.groups.front();
  const auto group_of = [&](std::uint32_t rank) {
    return placement.nodes[rank] / std::max(1U, options_.group_nodes);
  };
  const auto outsider = std::ranges::find_if(
      members, [&](std::uint32_t rank) { return group_of(rank) != group_of(members.front()); });
  const std::uint32_t together = std::gcd(static_cast<std::uint32_t>(outsider - members.begin()), ranks);
  if (together > 1 && together < ranks) return together;
  auto divisor = static_cast<std::uint32_t>(std::sqrt(ranks));
  while (ranks % divisor != 0) --divisor;
  return divisor;
}

// A pipeline of depth p takes (c + p) (latency + S / c), which is least at c = sqrt(p S / latency). Other
// algorithms keep every link busy anyway, and chunks only let them add while they send.
std::uint32_t CollectiveTuner::chunks_for(const TransferPlan& plan, const CollectiveShape& shape) const {
  if (options_.chunks) return *options_.chunks;
  const double latency_packets =
      static_cast<double>(scale_.packets_in_flight) + 1 +
      core::to_ns(options_.endpoint.overhead) * options_.line_rate_gbps / 8 / scale_.payload_bytes;
  const auto packets = static_cast<double>(scale_.packets_of(shape.bytes));
  double depth = 0;
  for (const TransferPhase& phase : plan) depth += phase.forwards ? phase.steps : 0;
  double chunks = 1;
  if (depth > 1) {
    constexpr double max_chunks_per_stage = 32;
    constexpr double max_messages = 1 << 19;
    chunks = std::min({std::sqrt(depth * packets / latency_packets), packets, max_chunks_per_stage * depth,
                       max_messages / shape.ranks});
  } else if (options_.endpoint.reduce_gbps && shape.reduces()) {
    constexpr double max_chunks = 4;
    chunks = std::min(max_chunks, packets / shape.ranks / latency_packets);
  }
  return std::bit_floor(static_cast<std::uint32_t>(std::max(1.0, chunks)));
}

double CollectiveTuner::estimate(const Placement& placement) {
  Transfers pairs = demand_.pair_totals;
  for (Transfer& each : pairs) each = {placement.nodes[each.from], placement.nodes[each.to], each.bytes};
  double total = pilot_().time_of(pairs);
  for (const CollectiveCall& call : demand_.calls)
    total += static_cast<double>(call.repeats) * std::ranges::min(estimates(call, placement));
  return total;
}

// The first chunk takes each step in turn. In a pipeline the others then use all the steps' links at once.
double CollectiveTuner::estimate(const CollectiveMethod& method, const CollectiveCall& call,
                                 const Placement& placement) {
  constexpr std::uint32_t max_sampled_steps = 24;
  double time = 0;
  Transfers later_chunks;
  for (const TransferPhase& phase : method.plan) {
    const std::uint32_t chunks = phase.forwards ? method.chunks : 1;
    const std::uint32_t samples = std::min(phase.steps, max_sampled_steps);
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      const auto step = static_cast<std::uint32_t>(sample * phase.steps / samples);
      time += step_time(placed(phase.transfers_of(step), chunks, call, placement), phase.reduces) *
              phase.steps / samples;
    }
    for (std::uint32_t step = 0; chunks > 1 && step < phase.steps; ++step)
      std::ranges::copy(placed(phase.transfers_of(step), 1, call, placement),
                        std::back_inserter(later_chunks));
  }
  if (later_chunks.empty()) return time;
  const double overhead = static_cast<double>(options_.endpoint.overhead) * method.chunks;
  return time + std::max(overhead, step_time(later_chunks, call.shape.reduces())) * (1 - 1.0 / method.chunks);
}

double CollectiveTuner::step_time(const Transfers& transfers, bool reduces) {
  std::map<core::NodeId, double> sending;
  std::map<core::NodeId, double> adding;
  double longest_sending = 0;
  double longest_adding = 0;
  for (const Transfer& each : transfers) {
    if (options_.endpoint.overhead > 0)
      longest_sending =
          std::max(longest_sending, sending[each.from] += static_cast<double>(options_.endpoint.overhead));
    if (reduces && options_.endpoint.reduce_gbps)
      longest_adding =
          std::max(longest_adding, adding[each.to] += options_.endpoint.reduction_ps(each.bytes));
  }
  return longest_sending + pilot_().time_of(transfers) + longest_adding;
}

}  // namespace lightloom::workloads
