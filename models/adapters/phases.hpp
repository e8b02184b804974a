#pragma once

#include <unordered_map>

#include "lightloom/models/adapters/event_queue.hpp"
#include "lightloom/models/adapters/sockets.hpp"
#include "lightloom/models/core/fifo.hpp"

namespace lightloom::adapters {

using Payload = tlm::tlm_generic_payload;

/// The initiator side of the four-phase base protocol on one socket. It enforces the request exclusion rule.
class Requester {
 public:
  Requester(EventQueue& events, ForwardPort& port) : events_(events), port_(port) {}

  /// Calls `on_response` from the event queue when the target has responded. The caller must keep the payload
  /// alive until then.
  void request(Payload& payload, EventQueue::Action on_response);
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);

 private:
  void begin_next();
  void end_request(const Payload& payload, const sc_core::sc_time& delay);
  void end_transaction(Payload& payload, const sc_core::sc_time& delay);

  EventQueue& events_;
  ForwardPort& port_;
  core::Fifo<Payload*> waiting_;
  std::unordered_map<const Payload*, EventQueue::Action> outstanding_;
  const Payload* requesting_ = nullptr;
  bool busy_ = false;  ///< Stays set until the delay annotated on END_REQ has elapsed.
};

/// The target side of the four-phase base protocol on one socket. It enforces the response exclusion rule,
/// and holds a reference to each payload from BEGIN_REQ to the end of the response.
class Responder {
 public:
  /// `serve` is called for each request at its annotated time, and must eventually cause a call of `respond`.
  /// END_REQ is withheld while `max_open` transactions are outstanding.
  Responder(EventQueue& events, BackwardPort& port, unsigned max_open, std::function<void(Payload&)> serve)
      : events_(events), port_(port), free_slots_(max_open), serve_(std::move(serve)) {}

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
  /// Must be called from the event queue.
  void respond(Payload& payload);

 private:
  void admit();
  void begin_next();
  void end_response(Payload& payload, const sc_core::sc_time& delay);

  EventQueue& events_;
  BackwardPort& port_;
  unsigned free_slots_;
  std::function<void(Payload&)> serve_;
  core::Fifo<Payload*> requests_;
  core::Fifo<Payload*> responses_;
  const Payload* responding_ = nullptr;
  bool busy_ = false;  ///< Stays set until the delay annotated on END_RESP has elapsed.
};

}  // namespace lightloom::adapters
