#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "lightloom/models/fabrics/pops/pops_access.hpp"

namespace lightloom::fabrics {

/// Each pair with traffic requests a slot, and an arbiter grants the oldest requests whose transmitter,
/// coupler and receiver are all free. Requests and grants use a separate control channel.
class PopsReservation final : public PopsAccess {
 public:
  /// A request and its grant take `request_slots` whole slots. The request for the next packet is piggybacked
  /// on the current one, so only the first packet of a backlog incurs this delay.
  PopsReservation(const char* name, core::Context& shared, const PopsConfig& hardware, core::Time slot,
                  std::uint32_t request_slots);

  void inject(core::PacketPtr packet) override;
  core::Clocking clocking() const override { return {slot_length}; }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Request {
    core::NodeId source;
    core::NodeId destination;
    std::uint64_t first_slot;
    std::uint64_t age = 0;  ///< Lower is older.
    std::uint32_t next = none;
  };
  /// A coupler's requests, oldest first. A slot grants one of them at most, so it rarely reads many.
  struct RequestList {
    std::uint32_t first = none;
    std::uint32_t last = none;
    /// With no request delay, a slot is arbitrated again for the packets that come later at the same time.
    std::uint64_t first_free_slot = 0;
  };
  /// The oldest request for a coupler that this slot has not refused.
  struct Candidate {
    std::uint64_t age;
    std::uint32_t coupler;
    std::uint32_t request;
    std::uint32_t previous = none;

    bool operator>(const Candidate& other) const { return age > other.age; }
    bool operator<(const Candidate& other) const { return age < other.age; }
  };

  void append(Request request);
  void arbitrate();
  bool can_grant(const Request& request, std::uint64_t slot) const;
  /// Grants the request, or makes the coupler's next possible request a candidate.
  void consider(Candidate candidate, std::uint64_t slot);

  std::uint32_t request_slots_;
  core::Pool<Request> requests_;
  std::uint64_t request_count_ = 0;
  std::uint64_t next_age_ = 0;
  std::vector<RequestList> lists_;  ///< By coupler.
  std::vector<std::uint32_t> requested_couplers_;
  /// The first slots of the requests that may still be on their way to the arbiter.
  core::Fifo<std::uint64_t> under_way_;
  std::vector<Candidate> candidates_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> later_candidates_;
  std::vector<Request> renewed_requests_;
  /// For each node, the first slot in which its transmitter or receiver is free.
  std::vector<std::uint64_t> transmitter_free_;
  std::vector<std::uint64_t> receiver_free_;
};

}  // namespace lightloom::fabrics
