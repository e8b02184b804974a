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
  void contend(std::uint64_t node) override;
  void obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time heard) override;

  std::optional<core::Time> request_;
  std::vector<core::Time> medium_free_;  ///< For each wavelength of each medium.
  std::vector<core::Time> receiver_free_;
};

}  // namespace lightloom::fabrics
