#pragma once

#include <unordered_map>

#include "lightloom/models/adapters/event_queue.hpp"
#include "lightloom/models/adapters/sockets.hpp"
#include "lightloom/models/core/fifo.hpp"

namespace lightloom::adapters {

using Payload = tlm::tlm_generic_payload;

/// The initiator's half of the four-phase protocol on one socket. It keeps the request exclusion rule.
class Requester {
 public:
  Requester(EventQueue& events, ForwardPort& port) : events_(events), port_(port) {}

  /// `answered` runs from the event queue when the hop is over. The caller keeps the payload alive until
  /// then.
  void request(Payload& payload, EventQueue::Action answered);
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);

 private:
  void begin_next();
  void request_ends(const Payload& payload, const sc_core::sc_time& delay);
  void hop_ends(Payload& payload, const sc_core::sc_time& delay);

  EventQueue& events_;
  ForwardPort& port_;
  core::Fifo<Payload*> waiting_;
  std::unordered_map<const Payload*, EventQueue::Action> unanswered_;
  const Payload* requesting_ = nullptr;
  bool busy_ = false;  ///< Outlasts `requesting_` by the delay annotated on END_REQ.
};

/// The target's half on one socket. It keeps the response exclusion rule, and holds a reference to each
/// payload from BEGIN_REQ to the end of the response.
class Responder {
 public:
  /// `serve` gets each request at its annotated time, and must lead to `respond`. END_REQ waits while
  /// `max_open` others are being served.
  Responder(EventQueue& events, BackwardPort& port, unsigned max_open, std::function<void(Payload&)> serve)
      : events_(events), port_(port), room_(max_open), serve_(std::move(serve)) {}

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
  /// Call it from the event queue.
  void respond(Payload& payload);

 private:
  void admit();
  void begin_next();
  void response_ends(Payload& payload, const sc_core::sc_time& delay);

  EventQueue& events_;
  BackwardPort& port_;
  unsigned room_;
  std::function<void(Payload&)> serve_;
  core::Fifo<Payload*> requests_;
  core::Fifo<Payload*> responses_;
  const Payload* responding_ = nullptr;
  bool busy_ = false;  ///< Outlasts `responding_` by the delay annotated on END_RESP.
};

}  // namespace lightloom::adapters
