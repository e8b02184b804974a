#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lightloom/models/core/packet.hpp"
#include "lightloom/models/core/pool.hpp"

namespace lightloom::core {

class PacketSink;
class TimingWheel;

/// Identifies a part that can fail. Each fabric numbers its own parts.
using PartId = std::uint64_t;

enum class PartKind : std::uint8_t { link, router, laser, coupler };

/// `number` must fit in 56 bits.
constexpr PartId part_id(PartKind kind, std::uint64_t number) {
  return std::uint64_t{static_cast<std::uint8_t>(kind)} << 56 | number;
}

/// The link in both directions between two nodes or routers, whose numbers must fit in 20 bits. `copy` tells
/// parallel links apart.
constexpr PartId link_id(std::uint32_t one, std::uint32_t other, std::uint16_t copy = 0) {
  const std::uint64_t ends =
      one < other ? std::uint64_t{one} << 20 | other : std::uint64_t{other} << 20 | one;
  return part_id(PartKind::link, ends << 16 | copy);
}

constexpr PartId router_id(std::uint32_t router) { return part_id(PartKind::router, router); }
constexpr PartId laser_id(std::uint32_t owner) { return part_id(PartKind::laser, owner); }
constexpr PartId coupler_id(std::uint32_t coupler) { return part_id(PartKind::coupler, coupler); }

/// One line of a failure script.
struct FailureEvent {
  enum class Action : std::uint8_t {
    fail,
    repair,   ///< Ends both a failure and a degradation.
    degrade,  ///< Sets the part's extra optical loss.
  };

  Time time = 0;
  Action action = Action::fail;
  std::vector<PartId> parts;
  double loss_db = 0;
  std::string target;  ///< The parts' name in messages, such as "link:1-2".
};

/// The scripted failures of one network. Fabrics look a part's state up by time, so an event that comes after
/// the traffic has ended does not prolong the run. See docs/reference/failures.md.
class Failures {
 public:
  /// An index into `events`.
  using EventIndex = std::uint32_t;

  /// What one event cost.
  struct Outcome {
    std::uint64_t lost_packets = 0;
    std::uint64_t unsettled_packets = 0;  ///< Lost, and not yet delivered or dropped.
    Time last_settled = 0;
  };

  /// What the parts on a packet's path do to it.
  struct Damage {
    std::optional<EventIndex> failure;
    double loss_db = 0;

    /// Adds the parts further along the path. The first failure is the one that counts.
    void add(const Damage& later) {
      if (!failure) failure = later.failure;
      loss_db += later.loss_db;
    }
  };

  explicit Failures(TimingWheel& wheel) : wheel_(wheel) {}

  /// Call this before building the fabric. Routing learns of each event `detection` after it.
  void load(std::vector<FailureEvent> events, Time detection);

  bool any() const { return !events_.empty(); }
  /// In order of time.
  const std::vector<FailureEvent>& events() const { return events_; }
  const Outcome& outcome(EventIndex event) const { return outcomes_[event]; }
  Time detection() const { return detection_; }

  /// The longest time so far from a failure until a packet that it destroyed was delivered or dropped.
  Time longest_recovery() const;

  /// The state of `parts` for a packet that is in them from `first` to `last`.
  Damage damage(std::initializer_list<PartId> parts, Time first, Time last) const;

  /// Whether routing now believes any of the parts to be down.
  bool is_known_down(std::initializer_list<PartId> parts) const;
  /// The latest failure that routing has learnt of. There must be one.
  EventIndex latest_known_failure() const;
  /// The first time after now at which `is_known_down` may change, or `never`.
  Time next_detection() const;

  /// Counts a packet that `event` destroys at `when`, and reports it as lost once the event is detected.
  void lose(PacketSink& sink, PacketPtr packet, EventIndex event, Time when);
  /// Counts a packet that will not be retried, and returns why it was lost.
  std::string count_loss(EventIndex event);
  /// Calls PacketSink::no_path from the timing wheel, so it is safe inside Fabric::inject.
  void report_no_path(PacketSink& sink, PacketPtr packet, std::string reason);
  /// The message service calls this when a packet that it has retried is delivered or dropped.
  void settle(std::uint64_t packet_id);

 private:
  /// A part's state from `time` until its next change.
  struct State {
    Time time = 0;
    std::optional<EventIndex> failed_by;
    double loss_db = 0;
  };

  struct Report {
    PacketSink* sink = nullptr;
    PacketPtr packet;
    std::string reason;
  };

  /// The part's first failure in the interval, and its loss at the end.
  Damage damage_to(PartId part, Time first, Time last) const;
  void deliver_loss(std::uint64_t report);
  void deliver_no_path(std::uint64_t report);

  TimingWheel& wheel_;
  std::vector<FailureEvent> events_;
  std::vector<Outcome> outcomes_;
  Time detection_ = 0;
  std::unordered_map<PartId, std::vector<State>> histories_;
  std::unordered_multimap<std::uint64_t, EventIndex> unsettled_;  ///< By packet ID.
  Pool<Report> reports_;
};

}  // namespace lightloom::core
