#include "lightloom/models/fabrics/pops/pops_reservation.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::fabrics {

PopsReservation::PopsReservation(const char* name, core::Context& shared, const PopsConfig& hardware,
                                 core::Time slot, std::uint32_t request_slots)
    : PopsAccess(name, shared, hardware, slot),
      request_slots_(request_slots),
      lists_(std::size_t{hardware.g} * hardware.g),
      transmitter_free_(hardware.nodes()),
      receiver_free_(hardware.nodes()) {}

void PopsReservation::inject(core::PacketPtr packet) {
  const Request request{packet->source, packet->destination, next_slot() + request_slots_};
  if (!enqueue(std::move(packet))) return;
  if (request_count_ == 0)
    context.wheel.at<&PopsReservation::arbitrate>(request.first_slot * slot_length, *this);
  under_way_.push(request.first_slot);
  append(request);
}

void PopsReservation::append(Request request) {
  const std::uint32_t coupler = request.destination / config.d * config.g + request.source / config.d;
  const std::uint32_t index =
      requests_.put({request.source, request.destination, request.first_slot, next_age_++});
  RequestList& list = lists_[coupler];
  if (list.first == none) requested_couplers_.push_back(coupler);
  (list.first == none ? list.first : requests_[list.last].next) = index;
  list.last = index;
  ++request_count_;
}

void PopsReservation::arbitrate() {
  const std::uint64_t slot = next_slot();
  candidates_.clear();
  for (const std::uint32_t coupler : requested_couplers_)
    candidates_.push_back({requests_[lists_[coupler].first].age, coupler, lists_[coupler].first});
  std::sort(candidates_.begin(), candidates_.end());
  for (auto next = candidates_.begin(); next != candidates_.end() || !later_candidates_.empty();) {
    const bool is_later =
        !later_candidates_.empty() && (next == candidates_.end() || later_candidates_.top() < *next);
    const Candidate oldest = is_later ? later_candidates_.top() : *next++;
    if (is_later) later_candidates_.pop();
    consider(oldest, slot);
  }

  requested_couplers_.clear();
  for (const Candidate& candidate : candidates_) {
    if (lists_[candidate.coupler].first != none) requested_couplers_.push_back(candidate.coupler);
  }
  for (const Request& request : renewed_requests_) append(request);
  renewed_requests_.clear();
  while (!under_way_.empty() && under_way_.front() <= slot + 1) under_way_.pop();
  if (request_count_ == 0) return;
  // Skip the slots in which every request is still on its way to the arbiter.
  const std::uint64_t next = request_count_ > under_way_.size() ? slot + 1 : under_way_.front();
  context.wheel.at<&PopsReservation::arbitrate>(next * slot_length, *this);
}

bool PopsReservation::can_grant(const Request& request, std::uint64_t slot) const {
  return std::max({request.first_slot, transmitter_free_[request.source],
                   receiver_free_[request.destination]}) <= slot;
}

void PopsReservation::consider(Candidate candidate, std::uint64_t slot) {
  RequestList& list = lists_[candidate.coupler];
  if (list.first_free_slot > slot) return;
  if (!can_grant(requests_[candidate.request], slot)) {
    do {
      candidate.previous = std::exchange(candidate.request, requests_[candidate.request].next);
      if (candidate.request == none) return;
    } while (!can_grant(requests_[candidate.request], slot));
    candidate.age = requests_[candidate.request].age;
    return later_candidates_.push(candidate);
  }
  const Request request = requests_.take(candidate.request);
  (candidate.previous == none ? list.first : requests_[candidate.previous].next) = request.next;
  if (request.next == none) list.last = candidate.previous;
  --request_count_;
  list.first_free_slot = transmitter_free_[request.source] = receiver_free_[request.destination] = slot + 1;
  if (launch(pair_of(request.source, request.destination))) renewed_requests_.push_back(request);
}

}  // namespace lightloom::fabrics
