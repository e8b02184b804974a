#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/planning/schedule.hpp"

namespace lightloom::planning {

/// POPS(d,g): g groups of d nodes. A channel is the destination group of a send, or the source of a listen.
struct PopsShape {
  std::uint32_t d = 1;
  std::uint32_t g = 1;

  NodeId nodes() const { return d * g; }
  NodeId node(std::uint32_t group, std::uint32_t member) const { return group * d + member; }
  std::uint16_t group_of(NodeId node) const { return static_cast<std::uint16_t>(node / d); }

  /// The length of the shortest frame that has a slot for each ordered pair of nodes.
  std::uint64_t frame_slots() const { return std::uint64_t{d} * std::max(d, g); }

  /// A pair's slot in the frame. Within a slot, any one of the sender, receiver and coupler determines the
  /// other two: `turn` sets the offset between the members, and `round` the offset between the groups.
  std::uint64_t slot_in_frame(NodeId from, NodeId to) const {
    const std::uint64_t rounds = std::max(d, g);
    const std::uint64_t round = (to / d + from % d + rounds - from / d) % rounds;
    const std::uint64_t turn = (to % d + d - from % d) % d;
    return round * d + turn;
  }

  /// Schedules one transfer through the coupler between two nodes.
  void hop(Schedule& schedule, Slot slot, NodeId from, Lane out, NodeId to, Lane in, std::uint32_t packet,
           hal::Action take) const {
    schedule.send(from, slot, group_of(to), out, packet);
    schedule.receive(to, slot, group_of(from), in, packet, take);
  }

  /// Schedules the addition of the partial sum of `from` to that of `to`.
  void join(Schedule& schedule, Slot slot, NodeId from, NodeId to, Lane lane) const {
    hop(schedule, slot, from, lane, to, lane, schedule.new_packet(), hal::Action::take_add);
  }
};

}  // namespace lightloom::planning
