#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/planning/torus/torus_cyclic_schedule.hpp"

BOOST_AUTO_TEST_SUITE(torus_planning)

using namespace lightloom::planning;

const std::vector<TorusShape> shapes{{2, 2}, {3, 2}, {8, 2}, {2, 3}, {3, 3}, {4, 3}, {6, 3}, {2, 4},
                                     {3, 4}, {4, 4}, {6, 4}, {2, 5}, {3, 5}, {2, 6}, {3, 6}, {2, 8}};

/// Follows node 0's packets through the routing table, using only the first step of each planned route, and
/// returns the number of slots used. All nodes behave alike, so two packets collide if they share a level, a
/// dimension and a slot.
std::uint64_t follow_table(const TorusCyclicSchedule& timetable, std::uint32_t frames,
                           std::uint32_t periods = 1) {
  const TorusShape shape = timetable.table.shape();
  std::set<std::uint64_t> occupied;
  std::vector<std::uint32_t> received(shape.positions());
  std::uint64_t slots = 0;
  bool collided = false;
  for (std::uint64_t period = 0; period < periods; ++period) {
    for (const TorusRoute& route : timetable.routes) {
      std::uint64_t slot = route.slot + period * timetable.table.period();
      std::uint32_t position = 0;
      std::uint32_t links = 0;
      for (std::uint8_t dim = route.steps.front(); dim != TorusRouterTable::drop && links < 1000;) {
        collided |= !occupied.insert((slot * shape.side + links % shape.side) * shape.dims + dim).second;
        position = shape.neighbour(position, dim);
        dim = timetable.table.state(++slot, ++links % shape.side)[dim];
      }
      ++received[position];
      slots = std::max(slots, slot);
    }
  }
  std::vector<std::uint32_t> wanted(shape.positions());
  for (std::uint32_t node = 1; node < shape.processors(); ++node)
    wanted[shape.position_of(node)] = frames * periods;
  BOOST_TEST(!collided);
  BOOST_TEST((received == wanted));
  return slots;
}

BOOST_AUTO_TEST_CASE(packed_reaches_the_bound_for_any_number_of_frames) {
  for (const TorusShape shape : shapes) {
    for (const std::uint32_t frames : {1U, 2U, 3U}) {
      BOOST_TEST_CONTEXT(shape.title() << ", " << frames << " frames") {
        const std::uint64_t greedy = follow_table(plan_torus_exchange(shape, "greedy", frames), frames);
        const std::uint64_t packed = follow_table(plan_torus_exchange(shape, "packed", frames), frames);
        BOOST_TEST(packed <= greedy);
        BOOST_TEST(packed == torus_exchange_bound(shape, frames));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(cycles_overlap_without_colliding) {
  for (const TorusShape shape : shapes) {
    BOOST_TEST_CONTEXT(shape.title()) {
      const TorusCyclicSchedule greedy = plan_torus_cycle(shape, "greedy");
      const TorusCyclicSchedule packed = plan_torus_cycle(shape, "packed");
      follow_table(greedy, 1, 4);
      follow_table(packed, 1, 4);
      BOOST_TEST(packed.table.period() <= greedy.table.period());
      if (shape.dims == 2) follow_table(plan_torus_cycle(shape, "two-state"), 2, 4);
    }
  }
  // The paper counts 16 paths of 3 links and 10 paths of 6, and the torus has 12 links per processor.
  BOOST_TEST(plan_torus_cycle({3, 4}, "auto").table.period() == (16 * 3 + 10 * 6) / 12U);
}

BOOST_AUTO_TEST_CASE(two_state_routers_cross_only_in_multiples_of_the_side) {
  const TorusRouterTable table = plan_torus_exchange({5, 2}, "two-state", 3).table;
  for (std::uint32_t slot = 0; slot < 16; ++slot) {
    for (std::uint32_t level = 1; level < 5; ++level) {
      const int crossing = slot % 5 == 0 ? 1 : 0;
      BOOST_TEST(int{table.state(slot, level)[0]} == crossing);
      BOOST_TEST(int{table.state(slot, level)[1]} == 1 - crossing);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_search_that_misses_the_bound_beats_greedy_and_is_repeatable) {
  const TorusShape shape{5, 5};
  const TorusCyclicSchedule first = plan_torus_exchange(shape, "packed", 3);
  const TorusCyclicSchedule again = plan_torus_exchange(shape, "packed", 3);
  BOOST_TEST(follow_table(first, 3) < follow_table(plan_torus_exchange(shape, "greedy", 3), 3));
  BOOST_TEST(
      std::ranges::equal(first.routes, again.routes, [](const TorusRoute& one, const TorusRoute& other) {
        return one.slot == other.slot && one.steps == other.steps;
      }));
}

BOOST_AUTO_TEST_SUITE_END()
