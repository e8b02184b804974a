#pragma once

#include <vector>

#include "lightloom/models/fabrics/scopin/scopin_access.hpp"

namespace lightloom::fabrics {

struct CsmaRules {
  std::uint32_t jam_bytes = 4;
  double persistence = 1;            ///< The chance of sending in a slot in which the wavelength is dark.
  std::uint32_t backoff_limit = 10;  ///< The most times that the back-off window doubles.
  std::uint32_t attempts = 256;      ///< Before a packet goes back to the message service as lost.
};

/// Carrier sense with collision detection, and binary exponential back-off. A sender senses only its own
/// cluster's star, and keeps its packet until news of a collision can no longer come.
class ScopinCsma final : public ScopinAccess {
 public:
  ScopinCsma(const char* name, core::Context& shared, const ScopinConfig& hardware, const CsmaRules& rules);

 private:
  struct Station {
    core::Random random;
    std::uint32_t failures = 0;
    std::uint32_t burst = 0;
    std::uint32_t generation = 0;  ///< Outdates the calls that were made for an earlier end.
    core::Time start = 0;
    core::Time end = 0;
    bool obstructed = false;
  };

  void contend(std::uint64_t node) override;
  void send_if_dark(std::uint64_t node);
  bool defers(std::uint64_t node);
  void obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time heard) override;
  void carrier_ended(std::uint32_t cluster, std::uint32_t wavelength) override;
  void jam(std::uint64_t ticket);
  void await_outcome(std::uint64_t node, core::Time end);
  void conclude(std::uint64_t ticket);

  core::Time slot_for(const core::Packet& packet) const;
  std::uint64_t ticket_of(std::uint64_t node) const {
    return std::uint64_t{stations_[node].generation} << 32 | node;
  }

  CsmaRules rules_;
  core::Time jam_time_;
  std::vector<Station> stations_;
  std::vector<std::vector<core::NodeId>> deferring_;  ///< For each wavelength of each cluster.
  std::vector<core::NodeId> woken_;
};

}  // namespace lightloom::fabrics
