#pragma once

#include <vector>

#include "lightloom/models/fabrics/scopin/scopin_access.hpp"

namespace lightloom::fabrics {

struct CsmaRules {
  std::uint32_t jam_bytes = 4;
  double persistence = 1;  ///< The probability of sending in a slot in which the wavelength is idle.
  std::uint32_t backoff_limit = 10;  ///< The maximum number of doublings of the back-off window.
  std::uint32_t attempts = 256;      ///< Failed attempts after which a packet is reported as lost.
};

/// CSMA/CD with binary exponential back-off. A sender senses only its own cluster's star, and keeps its
/// packet until it can no longer be notified of a collision.
class ScopinCsma final : public ScopinAccess {
 public:
  ScopinCsma(const char* name, core::Context& shared, const ScopinConfig& hardware, const CsmaRules& rules);

  /// The longest back-off must be a small part of a transfer.
  std::uint64_t settling_packets() const override { return std::uint64_t{16} << rules_.backoff_limit; }

 private:
  struct Station {
    core::Random random;
    std::uint32_t failures = 0;
    std::uint32_t burst = 0;
    std::uint32_t generation = 0;  ///< Incremented to invalidate events scheduled for an earlier `end`.
    core::Time start = 0;
    core::Time end = 0;
    bool obstructed = false;
  };

  void contend(std::uint64_t node) override;
  void send_if_idle(std::uint64_t node);
  bool defers(std::uint64_t node);
  void obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle, core::Time detected) override;
  void carrier_ended(std::uint32_t cluster, std::uint32_t wavelength) override;
  void jam(std::uint64_t token);
  void await_outcome(std::uint64_t node, core::Time end);
  void end_attempt(std::uint64_t token);

  core::Time slot_for(const core::Packet& packet) const;
  std::uint64_t token_of(std::uint64_t node) const {
    return std::uint64_t{stations_[node].generation} << 32 | node;
  }

  CsmaRules rules_;
  core::Time jam_time_;
  std::vector<Station> stations_;
  std::vector<std::vector<core::NodeId>> deferring_;  ///< Indexed by cluster and wavelength.
  std::vector<core::NodeId> woken_;
};

}  // namespace lightloom::fabrics
