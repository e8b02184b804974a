#pragma once

#include <optional>
#include <vector>

#include "lightloom/models/fabrics/scopin/scopin_access.hpp"

namespace lightloom::fabrics {

/// A burst leaves only when its wavelength will be free in each medium as it gets there, and its receiver
/// too. Requests and grants use a control channel of their own. The devices still check for collisions.
class ScopinReservation final : public ScopinAccess {
 public:
  /// `request` runs from when a packet is queued; by default it is twice the packet's flight.
  ScopinReservation(const char* name, core::Context& shared, const ScopinConfig& hardware,
                    std::optional<core::Time> request = {});

 private:
  /// The times for which a receiver, or one wavelength of a medium, is booked.
  class Bookings {
   public:
    /// The start of the first gap of `length` from `start` on.
    core::Time first_gap(core::Time start, core::Time length) const;
    /// Also forgets the bookings that have ended by `now`.
    void book(core::Time start, core::Time length, core::Time now);

   private:
    struct Interval {
      core::Time start;
      core::Time end;
    };

    std::vector<Interval> intervals_;  ///< In order of time. One that follows another without a gap joins it.
  };
  /// A resource on a burst's way, and how long the light takes to get there.
  struct Stage {
    Bookings* bookings;
    core::Time offset;
  };

  void contend(std::uint64_t node) override;
  /// Also fills `way_`.
  core::Time first_free_start(const core::Packet& packet);
  void send(std::uint64_t node);
  void obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time heard) override;

  std::optional<core::Time> request_;
  core::Time patience_;
  std::vector<Bookings> media_;  ///< For each wavelength of each medium.
  std::vector<Bookings> receivers_;
  std::vector<Stage> way_;
};

}  // namespace lightloom::fabrics
