#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/fabrics/scopin/scopin_access.hpp"

namespace lightloom::fabrics {

/// A burst is sent only if its wavelength will be free in each medium when it gets there, and its receiver
/// will be free too. Requests and grants use a separate control channel. The device models still check for
/// collisions.
class ScopinReservation final : public ScopinAccess {
 public:
  /// `request` is the delay from queueing a packet to its grant. The default is twice the propagation delay.
  ScopinReservation(const char* name, core::Context& shared, const ScopinConfig& hardware,
                    std::optional<core::Time> request = {});

 private:
  /// The reserved intervals of a receiver, or of one wavelength of a medium.
  class Reservations {
   public:
    /// The earliest time, not before `start`, at which the resource is free for `length`.
    core::Time first_gap(core::Time start, core::Time length) const;
    /// Also discards the reservations that have ended by `now`.
    void reserve(core::Time start, core::Time length, core::Time now);

   private:
    struct Interval {
      core::Time start;
      core::Time end;
    };

    std::vector<Interval> intervals_;  ///< Sorted by time. A new interval extends one that ends at its start.
  };
  /// A resource on a burst's path, and the propagation delay to it.
  struct Stage {
    Reservations* reservations;
    core::Time offset;
  };

  void contend(std::uint64_t node) override;
  /// Also fills `path_`.
  core::Time first_free_start(const core::Packet& packet);
  void send(std::uint64_t node);
  void obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time detected) override;

  std::optional<core::Time> request_;
  core::Time retry_timeout_;
  std::vector<Reservations> media_;  ///< Indexed by medium and wavelength.
  std::vector<Reservations> receivers_;
  std::vector<Stage> path_;
};

}  // namespace lightloom::fabrics
