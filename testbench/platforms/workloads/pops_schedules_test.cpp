#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/planning/edge_colouring.hpp"
#include "lightloom/models/planning/pops/pops_compiler.hpp"
#include "lightloom/platforms/workloads/collectives/destinations.hpp"

BOOST_AUTO_TEST_SUITE(pops_schedules)

using namespace lightloom;
using namespace lightloom::planning;

/// Executes schedule tables with one-word lanes by the rules of POPS, independently of the models.
class ReferencePops {
 public:
  /// Every cell starts with a different value, so that a schedule cannot rely on zeros.
  static std::int64_t first_value(NodeId node, std::uint32_t cell) {
    return (std::int64_t{node} * node + 1) * 1009 + cell;
  }

  ReferencePops(PopsShape shape, const Schedule& schedule) : shape_(shape), received_(shape.nodes()) {
    std::map<Slot, std::vector<std::pair<NodeId, hal::Step>>> by_slot;
    for (NodeId node = 0; node < shape.nodes(); ++node) {
      for (const hal::Step& step : schedule.table(node)) by_slot[step.slot].emplace_back(node, step);
    }
    for (const auto& [slot, steps] : by_slot) run_slot(slot, steps);
  }

  std::int64_t& cell(NodeId node, std::uint32_t index) {
    return cells_.try_emplace({node, index}, first_value(node, index)).first->second;
  }

  bool obeys_rules = true;
  Slot slots = 0;

 private:
  struct Frame {
    std::uint32_t label = 0;
    std::int64_t word = 0;
  };

  void run_slot(Slot slot, const std::vector<std::pair<NodeId, hal::Step>>& steps) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, Frame> couplers;
    std::set<NodeId> senders;
    std::map<NodeId, std::uint32_t> listeners;
    for (const auto& [node, step] : steps) {
      if (step.action == hal::Action::listen) {
        obeys_rules &= listeners.emplace(node, step.channel).second;
      } else if (step.action == hal::Action::send) {
        slots = slot + 1;
        obeys_rules &= senders.insert(node).second;
        const bool to_all = step.channel == hal::all_channels;
        for (std::uint32_t to = to_all ? 0 : step.channel; to < (to_all ? shape_.g : step.channel + 1U); ++to)
          obeys_rules &=
              couplers.insert({{node / shape_.d, to}, {step.operand, cell(node, step.cell)}}).second;
      } else {
        obeys_rules &= !hal::is_local(step.action) && received_[node].label == step.operand;
        cell(node, step.cell) = (hal::adds(step.action) ? cell(node, step.cell) : 0) + received_[node].word;
      }
    }
    for (const auto& [node, from] : listeners) received_[node] = couplers.at({from, node / shape_.d});
  }

  PopsShape shape_;
  std::map<std::pair<NodeId, std::uint32_t>, std::int64_t> cells_;
  std::vector<Frame> received_;
};

ReferencePops run_reference(PopsShape shape, Collective collective) {
  collective.lanes = {Lane{}};
  const Plan plan = PopsCompiler(shape).compile(collective);
  ReferencePops pops(shape, plan.schedule);
  BOOST_TEST(pops.obeys_rules);
  BOOST_TEST(pops.slots >= plan.lower_bound);
  return pops;
}

template <class Check>
void for_shapes_up_to(std::uint32_t max_size, Check check) {
  for (std::uint32_t d = 1; d <= max_size; ++d) {
    for (std::uint32_t g = 1; g <= max_size; ++g) {
      BOOST_TEST_CONTEXT("POPS(" << d << "," << g << ")") { check(PopsShape{d, g}); }
    }
  }
}

Slot slots_to_permute(PopsShape shape, const std::vector<NodeId>& destinations, const char* algorithm) {
  ReferencePops pops = run_reference(
      shape, {.operation = Operation::permute, .algorithm = algorithm, .destinations = destinations});
  bool delivered = true;
  for (NodeId node = 0; node < shape.nodes(); ++node)
    delivered &=
        destinations[node] == node || pops.cell(destinations[node], 1) == ReferencePops::first_value(node, 0);
  BOOST_TEST(delivered);
  return pops.slots;
}

void check_permutation(PopsShape shape, const std::vector<NodeId>& destinations) {
  const Slot bound = 2 * ((shape.d + shape.g - 1) / shape.g);
  BOOST_TEST(slots_to_permute(shape, destinations, "relayed") <= bound);
  const Slot direct = slots_to_permute(shape, destinations, "direct");
  BOOST_TEST(slots_to_permute(shape, destinations, "auto") <= std::min(direct, shape.d == 1 ? 1 : bound));
}

/// Returns four permutations: a shift by one group, a rotation within each group, a reversal and a transpose.
std::vector<std::vector<NodeId>> hard_permutations(PopsShape shape) {
  std::vector<std::vector<NodeId>> permutations(4);
  for (NodeId node = 0; node < shape.nodes(); ++node) {
    permutations[0].push_back((node + shape.d) % shape.nodes());
    permutations[1].push_back(node / shape.d * shape.d + (node + 1) % shape.d);
    permutations[2].push_back(shape.nodes() - 1 - node);
    permutations[3].push_back(node % shape.d * shape.g + node / shape.d);
  }
  return permutations;
}

BOOST_AUTO_TEST_CASE(random_and_hard_permutations_keep_the_bound_on_every_shape) {
  core::Random random(7, "test");
  for_shapes_up_to(9, [&random](PopsShape shape) {
    for (const std::vector<NodeId>& hard : hard_permutations(shape)) check_permutation(shape, hard);
    for (int trial = 0; trial < 3; ++trial)
      check_permutation(shape, workloads::random_destinations(random, shape.nodes()));
  });
}

BOOST_AUTO_TEST_CASE(every_permutation_of_six_nodes_keeps_the_bound) {
  std::vector<NodeId> destinations{0, 1, 2, 3, 4, 5};
  while (std::next_permutation(destinations.begin(), destinations.end())) {
    check_permutation({2, 3}, destinations);
    check_permutation({3, 2}, destinations);
  }
}

BOOST_AUTO_TEST_CASE(the_compiler_refuses_what_it_cannot_plan) {
  const PopsCompiler compiler({2, 2});
  for (const std::vector<NodeId>& bad : {std::vector<NodeId>{0, 1, 1, 3}, {0, 1, 2, 4}, {0, 1, 2}, {}})
    BOOST_CHECK_THROW(compiler.compile({.operation = Operation::permute, .destinations = bad}),
                      std::invalid_argument);
  BOOST_CHECK_THROW(compiler.compile({.operation = Operation::broadcast, .root = 4}), std::invalid_argument);
  BOOST_CHECK_THROW(compiler.compile({.operation = Operation::prefix_sum, .algorithm = "star"}),
                    std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(at_scale_colourings_of_65536_edges_are_proper_and_even) {
  core::Random random(3, "test");
  for (const PopsShape shape : {PopsShape{256, 256}, {64, 1024}, {16384, 4}}) {
    for (std::vector<NodeId> ends :
         {workloads::random_destinations(random, shape.nodes()), hard_permutations(shape)[0]}) {
      for (NodeId& end : ends) end /= shape.d;
      const std::vector<std::uint32_t> colours = colour_edges_evenly(ends, shape.g);
      std::vector<std::uint32_t> sizes(std::max(shape.d, shape.g));
      std::vector<int> at_left(sizes.size() * shape.g);
      std::vector<int> at_right(at_left.size());
      int clashes = 0;
      for (std::size_t edge = 0; edge < ends.size(); ++edge) {
        ++sizes.at(colours[edge]);
        clashes += at_left[colours[edge] * shape.g + edge / shape.d]++ +
                   at_right[colours[edge] * shape.g + ends[edge]]++;
      }
      BOOST_TEST(clashes == 0);
      BOOST_TEST(std::ranges::max(sizes) == std::min(shape.d, shape.g));
    }
  }
}

Slot slots_to_scan(PopsShape shape, const char* algorithm) {
  ReferencePops pops = run_reference(shape, {.operation = Operation::prefix_sum, .algorithm = algorithm});
  std::int64_t sum = 0;
  bool right = true;
  for (NodeId node = 0; node < shape.nodes(); ++node) {
    sum += ReferencePops::first_value(node, 0);
    right &= pops.cell(node, 0) == sum;
  }
  BOOST_TEST(right);
  return pops.slots;
}

BOOST_AUTO_TEST_CASE(prefix_sums_fit_every_shape_and_auto_takes_the_shorter) {
  for_shapes_up_to(11, [](PopsShape shape) {
    BOOST_TEST(slots_to_scan(shape, "auto") ==
               std::min(slots_to_scan(shape, "chained"), slots_to_scan(shape, "mirrored")));
  });
  BOOST_TEST(slots_to_scan({100, 7}, "mirrored") < slots_to_scan({100, 7}, "chained"));
}

BOOST_AUTO_TEST_CASE(a_prefix_sum_on_a_square_takes_at_most_twice_log_n) {
  for (const std::uint32_t g : {1, 2, 3, 4, 5, 6, 8, 9, 13, 14, 16, 22, 32})
    BOOST_TEST(slots_to_scan({g, g}, "auto") <= 2U * std::bit_width(g * g - 1));
}

BOOST_AUTO_TEST_CASE(a_broadcast_takes_one_slot_and_an_all_reduce_reaches_everyone) {
  for_shapes_up_to(7, [](PopsShape shape) {
    const NodeId root = shape.nodes() / 2;
    ReferencePops broadcast = run_reference(shape, {.operation = Operation::broadcast, .root = root});
    ReferencePops all_reduce = run_reference(shape, {.operation = Operation::all_reduce});
    BOOST_TEST(broadcast.slots == (shape.nodes() > 1 ? 1U : 0U));
    std::int64_t sum = 0;
    for (NodeId node = 0; node < shape.nodes(); ++node) sum += ReferencePops::first_value(node, 0);
    for (NodeId node = 0; node < shape.nodes(); ++node) {
      BOOST_TEST(broadcast.cell(node, 0) == ReferencePops::first_value(root, 0));
      BOOST_TEST(all_reduce.cell(node, 0) == sum);
    }
  });
}

BOOST_AUTO_TEST_CASE(an_all_to_all_fits_the_frame) {
  for_shapes_up_to(6, [](PopsShape shape) {
    const NodeId nodes = shape.nodes();
    ReferencePops pops = run_reference(shape, {.operation = Operation::all_to_all});
    BOOST_TEST(pops.slots <= std::max(shape.d * shape.d, nodes));
    bool delivered = true;
    for (NodeId from = 0; from < nodes; ++from) {
      for (NodeId to = 0; to < nodes; ++to)
        delivered &= from == to || pops.cell(to, nodes + from) == ReferencePops::first_value(from, to);
    }
    BOOST_TEST(delivered);
  });
}

BOOST_AUTO_TEST_SUITE_END()
