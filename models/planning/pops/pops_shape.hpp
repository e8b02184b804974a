#pragma once

#include <algorithm>
#include <cstdint>

#include "lightloom/models/planning/schedule.hpp"

namespace lightloom::planning {

/// POPS(d,g): g groups of d nodes. A send's channel is the group it goes to, and a listen's the group it is
/// from.
struct PopsShape {
  std::uint32_t d = 1;
  std::uint32_t g = 1;

  NodeId nodes() const { return d * g; }
  NodeId node(std::uint32_t group, std::uint32_t member) const { return group * d + member; }
  std::uint16_t group_of(NodeId node) const { return static_cast<std::uint16_t>(node / d); }

  /// A frame of this many slots has one for each ordered pair of nodes. No shorter frame can.
  std::uint64_t frame_slots() const { return std::uint64_t{d} * std::max(d, g); }

  /// The slot of that frame for a pair. Given the slot, any one of the sender, the receiver and the coupler
  /// fixes the other two: the turn fixes how far apart the members are, and the round how far apart the
  /// groups.
  std::uint64_t slot_in_frame(NodeId from, NodeId to) const {
    const std::uint64_t rounds = std::max(d, g);
    const std::uint64_t round = (to / d + from % d + rounds - from / d) % rounds;
    const std::uint64_t turn = (to % d + d - from % d) % d;
    return round * d + turn;
  }

  /// Plans one crossing of the coupler between two nodes.
  void hop(Schedule& schedule, Slot slot, NodeId from, Lane out, NodeId to, Lane in, std::uint32_t packet,
           hal::Action take) const {
    schedule.send(from, slot, group_of(to), out, packet);
    schedule.receive(to, slot, group_of(from), in, packet, take);
  }

  /// Plans for `from` to give its partial sum to `to`.
  void join(Schedule& schedule, Slot slot, NodeId from, NodeId to, Lane lane) const {
    hop(schedule, slot, from, lane, to, lane, schedule.new_packet(), hal::Action::take_add);
  }
};

}  // namespace lightloom::planning
