#include "lightloom/models/adapters/phases.hpp"

#include <string>
#include <utility>

namespace lightloom::adapters {
namespace {

tlm::tlm_sync_enum unexpected_phase(const sc_core::sc_object& port, const tlm::tlm_phase& phase) {
  SC_REPORT_ERROR("/lightloom/tlm-protocol",
                  (std::string(port.name()) + " got " + phase.get_name() + " out of sequence").c_str());
  return tlm::TLM_ACCEPTED;
}

}  // namespace

void Requester::request(Payload& payload, EventQueue::Action on_response) {
  outstanding_.emplace(&payload, std::move(on_response));
  waiting_.push(&payload);
  begin_next();
}

void Requester::begin_next() {
  if (busy_ || waiting_.empty()) return;
  Payload& payload = *waiting_.pop();
  busy_ = true;
  requesting_ = &payload;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = port_->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_COMPLETED) return end_transaction(payload, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  if (phase == tlm::END_REQ) return end_request(payload, delay);
  if (phase != tlm::BEGIN_RESP) return;
  end_request(payload, delay);
  events_.after(delay, [this, &payload] {
    tlm::tlm_phase end = tlm::END_RESP;
    sc_core::sc_time end_delay;
    port_->nb_transport_fw(payload, end, end_delay);
    end_transaction(payload, sc_core::SC_ZERO_TIME);
  });
}

tlm::tlm_sync_enum Requester::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  if (phase == tlm::END_REQ) {
    if (&payload != requesting_) return unexpected_phase(port_, phase);
    end_request(payload, delay);
  } else if (phase == tlm::BEGIN_RESP) {
    if (!outstanding_.contains(&payload)) return unexpected_phase(port_, phase);
    end_transaction(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  return tlm::TLM_ACCEPTED;
}

void Requester::end_request(const Payload& payload, const sc_core::sc_time& delay) {
  if (&payload != requesting_) return;
  requesting_ = nullptr;
  events_.after(delay, [this] {
    busy_ = false;
    begin_next();
  });
}

// BEGIN_RESP implies END_REQ if the target has not sent that yet.
void Requester::end_transaction(Payload& payload, const sc_core::sc_time& delay) {
  end_request(payload, delay);
  if (auto entry = outstanding_.extract(&payload)) events_.after(delay, std::move(entry.mapped()));
}

tlm::tlm_sync_enum Responder::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  if (phase == tlm::BEGIN_REQ) {
    if (payload.has_mm()) payload.acquire();
    events_.after(delay, [this, &payload] {
      requests_.push(&payload);
      admit();
    });
  } else if (phase == tlm::END_RESP) {
    if (&payload != responding_) return unexpected_phase(port_, phase);
    end_response(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  return tlm::TLM_ACCEPTED;
}

void Responder::admit() {
  while (free_slots_ > 0 && !requests_.empty()) {
    --free_slots_;
    Payload& payload = *requests_.pop();
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time delay;
    port_->nb_transport_bw(payload, phase, delay);
    serve_(payload);
  }
}

void Responder::respond(Payload& payload) {
  responses_.push(&payload);
  begin_next();
}

void Responder::begin_next() {
  if (busy_ || responses_.empty()) return;
  Payload& payload = *responses_.pop();
  busy_ = true;
  responding_ = &payload;
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = port_->nb_transport_bw(payload, phase, delay);
  const bool ended = status == tlm::TLM_COMPLETED || (status == tlm::TLM_UPDATED && phase == tlm::END_RESP);
  if (ended && responding_ != nullptr) end_response(payload, delay);
}

void Responder::end_response(Payload& payload, const sc_core::sc_time& delay) {
  responding_ = nullptr;
  if (payload.has_mm()) payload.release();
  events_.after(delay, [this] {
    busy_ = false;
    ++free_slots_;
    begin_next();
    admit();
  });
}

}  // namespace lightloom::adapters
