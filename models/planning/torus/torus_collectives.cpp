#include "lightloom/models/planning/torus/torus_collectives.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {
namespace {

/// One coordinate of the processors' grid. Processors that differ only in it form a line.
struct GridAxis {
  std::uint32_t side;
  std::uint8_t dim;  ///< Of the torus, from 1.
  NodeId stride;

  std::uint32_t of(NodeId node) const { return node / stride % side; }
  NodeId with(NodeId node, std::uint32_t coordinate) const {
    return node - of(node) * stride + coordinate * stride;
  }
};

/// Schedules phases of frames within lines. A frame that goes k places along a line takes k links in that
/// dimension, and then n - k in dimension 0. The frame that goes n - k places takes them in the other order,
/// so the two share a round, in which the routers of level k cross.
class LineScheduler {
 public:
  using Send = std::function<void(NodeId from, NodeId to, Lane lane)>;

  /// Without a `schedule`, this only counts slots.
  LineScheduler(TorusShape shape, SlotDelays delays, Schedule* schedule)
      : shape_(shape), delays_(delays), schedule_(schedule) {}

  /// Starts when the previous phase's frames have been taken. `frames` calls its argument for each frame.
  void add_phase(GridAxis axis, hal::Action take, const std::function<void(const Send&)>& frames) {
    const std::uint64_t first_round = ceil_div(slots_, delays_.link);
    const std::uint32_t side = shape_.side;
    std::vector<std::uint32_t> queued(std::size_t{shape_.processors()} * side);
    frames([&](NodeId from, NodeId to, Lane lane) {
      const std::uint32_t places = (axis.of(to) + side - axis.of(from)) % side;
      const std::uint32_t level = std::min(places, side - places);
      const std::uint64_t turn = queued[std::size_t{from} * side + places]++;
      const std::uint64_t round = first_round + turn / delays_.link * (side / 2) + level - 1;
      const std::uint64_t sent = round * delays_.link + turn % delays_.link;
      const std::uint64_t last = sent + std::uint64_t{side - 1} * delays_.link;
      slots_ = std::max(slots_, last + delays_.delivery);
      if (schedule_ == nullptr) return;
      crossings_.resize(std::max<std::size_t>(crossings_.size(), round + 1));
      crossings_[round] = {level, axis.dim};
      const bool starts_along_line = places == level;
      const std::uint32_t packet = schedule_->new_packet();
      schedule_->send(from, checked_slot(sent), starts_along_line ? axis.dim : 0, lane, packet);
      schedule_->receive(to, checked_slot(last), starts_along_line ? 0 : axis.dim, lane, packet, take,
                         last + delays_.delivery);
    });
  }

  std::uint64_t slots() const { return slots_; }

  TorusRouterTable router_table() const {
    TorusRouterTable table(shape_, checked_slot(crossings_.size() + shape_.side));
    table.hold_states(delays_.link);
    for (std::size_t round = 0; round < crossings_.size(); ++round) {
      const auto [level, dim] = crossings_[round];
      if (level > 0) table.join(round + level, level, dim, 0);
    }
    return table;
  }

 private:
  struct Crossing {
    std::uint32_t level = 0;
    std::uint8_t dim = 0;
  };

  TorusShape shape_;
  SlotDelays delays_;
  Schedule* schedule_;
  std::vector<Crossing> crossings_;  ///< One per round.
  std::uint64_t slots_ = 0;
};

class TorusCollective {
 public:
  TorusCollective(TorusShape shape, const Collective& collective) : shape_(shape), collective_(collective) {
    for (GridAxis axis{shape.side, 1, 1}; axis.dim < shape.dims; ++axis.dim, axis.stride *= shape.side)
      axes_.push_back(axis);
  }

  /// Consecutive lanes have different holders, so that every processor has a frame for every round.
  NodeId holder_of(std::size_t lane) const { return static_cast<NodeId>(lane % shape_.processors()); }

  void add_phases(const std::string& algorithm, LineScheduler& lines) const {
    const Holder spread_out = [this](std::size_t lane) { return holder_of(lane); };
    if (collective_.operation == Operation::sum) return reduce(lines);
    if (algorithm == "scatter-gather") {
      collective_.operation == Operation::broadcast ? scatter(lines) : reduce(lines);
      return copy_to_all(spread_out, lines);
    }
    if (collective_.operation == Operation::all_reduce) return exchange(lines);
    copy_to_all([this](std::size_t /*lane*/) { return collective_.root; }, lines);
  }

 private:
  using Holder = std::function<NodeId(std::size_t lane)>;
  using Send = LineScheduler::Send;

  /// Calls `visit` for each lane and each processor that has its holder's coordinates before `axis`, but not
  /// along it. The last argument is the processor of that line that has the holder's coordinate.
  template <class Visit>
  void for_each_branch(GridAxis axis, const Holder& holder, const Visit& visit) const {
    for (std::size_t lane = 0; lane < collective_.lanes.size(); ++lane) {
      const NodeId owner = holder(lane);
      for (NodeId node = owner % axis.stride; node < shape_.processors(); node += axis.stride) {
        if (axis.of(node) != axis.of(owner))
          visit(collective_.lanes[lane], node, axis.with(node, axis.of(owner)));
      }
    }
  }

  void reduce(LineScheduler& lines) const {
    for (const GridAxis axis : axes_) {
      lines.add_phase(axis, hal::Action::take_add, [&](const Send& send) {
        for_each_branch(
            axis, [this](std::size_t lane) { return holder_of(lane); },
            [&](Lane lane, NodeId node, NodeId head) { send(node, head, lane); });
      });
    }
  }

  void copy_to_all(const Holder& holder, LineScheduler& lines) const {
    for (const GridAxis axis : std::vector(axes_.rbegin(), axes_.rend())) {
      lines.add_phase(axis, hal::Action::take_store, [&](const Send& send) {
        for_each_branch(axis, holder, [&](Lane lane, NodeId node, NodeId head) { send(head, node, lane); });
      });
    }
  }

  void scatter(LineScheduler& lines) const {
    std::vector<NodeId> places(collective_.lanes.size(), collective_.root);
    for (const GridAxis axis : axes_) {
      lines.add_phase(axis, hal::Action::take_store, [&](const Send& send) {
        for (std::size_t lane = 0; lane < places.size(); ++lane) {
          const NodeId next = axis.with(places[lane], axis.of(holder_of(lane)));
          if (next != places[lane]) send(std::exchange(places[lane], next), next, collective_.lanes[lane]);
        }
      });
    }
  }

  /// A lane's sends take half a lap, so all have left before the first addition changes it.
  void exchange(LineScheduler& lines) const {
    for (const GridAxis axis : axes_) {
      lines.add_phase(axis, hal::Action::take_add, [&](const Send& send) {
        for (const Lane lane : collective_.lanes) {
          for (NodeId node = 0; node < shape_.processors(); ++node) {
            for (std::uint32_t places = 1; places < axis.side; ++places)
              send(node, axis.with(node, (axis.of(node) + places) % axis.side), lane);
          }
        }
      });
    }
  }

  TorusShape shape_;
  const Collective& collective_;
  std::vector<GridAxis> axes_;
};

/// An all-reduce by `lines` sends (d - 1) (n - 1) frames per processor and lane, where the other sends two.
bool has_too_many_frames(TorusShape shape, const Collective& collective, const std::string& algorithm) {
  constexpr std::uint64_t max_frames = 1 << 24;
  return collective.operation == Operation::all_reduce && algorithm == "lines" &&
         collective.lanes.size() * shape.processors() * (shape.dims - 1) * (shape.side - 1) > max_frames;
}

std::string shortest_torus_algorithm(TorusShape shape, const Collective& collective) {
  std::optional<std::pair<std::uint64_t, std::string>> best;
  for (const std::string& name : torus_collective_algorithms(collective.operation)) {
    if (has_too_many_frames(shape, collective, name)) continue;
    LineScheduler counter(shape, collective.delays, nullptr);
    TorusCollective(shape, collective).add_phases(name, counter);
    if (!best || counter.slots() < best->first) best = {counter.slots(), name};
  }
  return best.value().second;
}

}  // namespace

std::vector<std::string> torus_collective_algorithms(Operation operation) {
  if (operation == Operation::sum) return {"lines"};
  if (operation == Operation::all_reduce || operation == Operation::broadcast)
    return {"lines", "scatter-gather"};
  return {};
}

TorusPlan compile_torus_collective(TorusShape shape, const Collective& collective) {
  if (collective.root >= shape.processors()) throw BadInput("the root is not one of the nodes");
  const std::string algorithm =
      collective.algorithm == "auto" ? shortest_torus_algorithm(shape, collective) : collective.algorithm;
  if (has_too_many_frames(shape, collective, algorithm))
    throw BadInput("it needs more than 2^24 frames; use scatter-gather");

  // The farthest processor is this many links from any other.
  Plan plan{algorithm, Schedule(shape.processors()), std::nullopt,
            std::uint64_t{shape.max_laps()} * shape.side};
  const TorusCollective phases(shape, collective);
  LineScheduler lines(shape, collective.delays, &plan.schedule);
  phases.add_phases(algorithm, lines);
  plan.schedule.finish();
  if (algorithm == "lines" && collective.lanes.size() == 1 && collective.delays == SlotDelays())
    plan.formula = {"(d - 1) (floor(n / 2) + n - 1)",
                    std::uint64_t{shape.dims - 1} * (shape.side / 2 + shape.side - 1)};
  for (std::size_t lane = 0; collective.operation == Operation::sum && lane < collective.lanes.size(); ++lane)
    plan.holders.push_back(phases.holder_of(lane));
  return {std::move(plan), lines.router_table()};
}

}  // namespace lightloom::planning
