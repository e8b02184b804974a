#include "lightloom/models/planning/pops/pops_sums.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include <fmt/core.h>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/planning/pops/pops_pipelined_sums.hpp"
#include "lightloom/models/planning/pops/pops_transpose_sums.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

bool is_binary_square(PopsShape shape) { return shape.d == shape.g && std::has_single_bit(shape.g); }

struct SumAlgorithm {
  std::string_view name;
  std::string_view requirement;
  bool (*fits)(PopsShape, const Collective&);
  void (*plan)(PopsShape, const Collective&, Plan&);
  std::optional<Formula> (*formula)(PopsShape, const Collective&);
};

constexpr std::string_view binary_square = "d = g, a power of two";

/// On a tie, "auto" picks the earlier entry.
constexpr std::array<SumAlgorithm, 5> sum_algorithms{{
    {"transpose", binary_square, [](PopsShape shape, const Collective&) { return is_binary_square(shape); },
     plan_large_group_sum,
     [](PopsShape shape, const Collective& sum) {
       return std::optional(Formula{"m log n", sum.lanes.size() * ceil_log2(shape.nodes())});
     }},
    {"paired", binary_square, [](PopsShape shape, const Collective&) { return is_binary_square(shape); },
     plan_paired_sum,
     [](PopsShape shape, const Collective& sum) {
       return std::optional(
           Formula{"ceil(m/2) log n", ceil_div(sum.lanes.size(), 2) * ceil_log2(shape.nodes())});
     }},
    {"batched", "d = g, a power of two from 2, and more items than nodes",
     [](PopsShape shape, const Collective& sum) {
       return is_binary_square(shape) && shape.g > 1 && sum.max_items_per_node > 1;
     },
     plan_batched_sum,
     [](PopsShape shape, const Collective& sum) {
       const std::uint64_t each = 2 * ceil_div(sum.max_items_per_node, 2) * ceil_log2(shape.g) + 1;
       return std::optional(Formula{"m (2 ceil(N/2n) log g + 1)", sum.lanes.size() * each});
     }},
    {"large-group", "g a power of two that divides d",
     [](PopsShape shape, const Collective&) {
       return std::has_single_bit(shape.g) && shape.d % shape.g == 0;
     },
     plan_large_group_sum,
     [](PopsShape shape, const Collective& sum) {
       const std::uint64_t each = shape.d / shape.g + 2 * ceil_log2(shape.g) - 1;
       return std::optional(Formula{"m (d/g + 2 log g - 1)", sum.lanes.size() * each});
     }},
    {"pipelined", "nothing", [](PopsShape, const Collective&) { return true; },
     [](PopsShape shape, const Collective& sum, Plan& plan) {
       (is_binary_square(shape) && shape.g > 1 ? plan_cyclic_sum : plan_greedy_sum)(shape, sum, plan);
     },
     [](PopsShape shape, const Collective& sum) -> std::optional<Formula> {
       if (!is_binary_square(shape) || shape.g == 1) return std::nullopt;
       return Formula{"m + log n - 1", sum.lanes.size() + ceil_log2(shape.nodes()) - 1};
     }},
}};

/// The number of nodes in a partial sum can at most double per slot, and each lane needs n - 1 messages.
std::uint64_t sum_lower_bound(PopsShape shape, const Collective& sum) {
  const std::uint64_t messages_per_slot = std::min(shape.nodes(), shape.g * shape.g);
  return std::max<std::uint64_t>(ceil_log2(shape.nodes()),
                                 ceil_div(sum.lanes.size() * (shape.nodes() - 1), messages_per_slot));
}

/// No greedy schedule is shorter, because it joins at most half of a lane's holders per slot.
std::uint64_t greedy_lower_bound(PopsShape shape, const Collective& sum) {
  const std::uint64_t couplers = std::uint64_t{shape.g} * shape.g;
  std::uint64_t slots = 0;
  for (std::uint64_t holders = shape.nodes(); holders > 1; holders -= std::min(holders / 2, couplers))
    ++slots;
  return std::max(slots, sum_lower_bound(shape, sum));
}

Plan plan_with(const SumAlgorithm& algorithm, PopsShape shape, const Collective& sum) {
  Plan plan{std::string(algorithm.name), Schedule(shape.nodes()), algorithm.formula(shape, sum),
            sum_lower_bound(shape, sum)};
  algorithm.plan(shape, sum, plan);
  return plan;
}

Plan plan_shortest(PopsShape shape, const Collective& sum) {
  const SumAlgorithm* best = nullptr;
  for (const SumAlgorithm& algorithm : sum_algorithms) {
    if (!algorithm.fits(shape, sum) || !algorithm.formula(shape, sum)) continue;
    if (best == nullptr || algorithm.formula(shape, sum)->slots < best->formula(shape, sum)->slots)
      best = &algorithm;
  }
  // The greedy schedule has no formula: its length is known only once it is planned, which takes time
  // in proportion to the nodes times the slots.
  const SumAlgorithm& pipelined = sum_algorithms.back();
  const bool can_be_beaten =
      best == nullptr || greedy_lower_bound(shape, sum) < best->formula(shape, sum)->slots;
  if (can_be_beaten && !pipelined.formula(shape, sum)) {
    Plan greedy = plan_with(pipelined, shape, sum);
    if (best == nullptr || greedy.schedule.slots() < best->formula(shape, sum)->slots) return greedy;
  }
  return plan_with(*best, shape, sum);
}

}  // namespace

std::vector<std::string> pops_sum_algorithms() {
  std::vector<std::string> names;
  names.reserve(sum_algorithms.size());
  for (const SumAlgorithm& algorithm : sum_algorithms) names.emplace_back(algorithm.name);
  return names;
}

Plan plan_pops_sum(PopsShape shape, const Collective& sum) {
  if (sum.algorithm == "auto") return plan_shortest(shape, sum);
  const auto* algorithm = std::ranges::find(sum_algorithms, sum.algorithm, &SumAlgorithm::name);
  if (algorithm == sum_algorithms.end()) throw BadInput("POPS has no sum named " + sum.algorithm);
  if (!algorithm->fits(shape, sum)) {
    throw BadInput(fmt::format("it does not fit POPS({},{}): it needs {}; auto fits any shape", shape.d,
                               shape.g, algorithm->requirement));
  }
  return plan_with(*algorithm, shape, sum);
}

}  // namespace lightloom::planning
