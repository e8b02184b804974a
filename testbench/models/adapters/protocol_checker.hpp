#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <systemc>
#include <tlm>
#include <tuple>
#include <vector>

namespace lightloom::testbench {

using Payload = tlm::tlm_generic_payload;

/// Monitors one hop, and records each violation of the TLM-2.0 base protocol by either side.
class ProtocolChecker : public sc_core::sc_module, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_target_socket<64> in{"in"};
  tlm::tlm_initiator_socket<64> out{"out"};
  std::vector<std::string> violations;
  /// Each kind of call that was seen, with its return value or updated phase.
  std::set<std::string> transitions;

  explicit ProtocolChecker(const sc_core::sc_module_name& name) : sc_module(name) {
    in.bind(*this);
    out.bind(*this);
  }

  bool idle() const { return open_.empty(); }

 private:
  using Attributes = std::tuple<tlm::tlm_command, unsigned char*, unsigned, unsigned char*, unsigned,
                                unsigned, std::vector<unsigned char>>;
  struct Open {
    Attributes attributes;
    sc_core::sc_time time;
  };

  static Attributes attributes_of(const Payload& payload) {
    unsigned char* data = payload.get_data_ptr();
    return {payload.get_command(),
            data,
            payload.get_data_length(),
            payload.get_byte_enable_ptr(),
            payload.get_byte_enable_length(),
            payload.get_streaming_width(),
            std::vector(data, data + (payload.is_write() ? payload.get_data_length() : 0))};
  }

  void require(bool holds, const char* rule) {
    if (!holds) violations.push_back(std::string(name()) + ": " + rule);
  }

  void observe(Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay) {
    const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
    if (phase == tlm::BEGIN_REQ) {
      require(payload.has_mm() && payload.get_ref_count() > 0, "a request needs a memory manager");
      require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
              "a request must not have a status yet");
      require(request_ == nullptr && time >= request_ended_, "request exclusion");
      require(open_.emplace(&payload, Open{attributes_of(payload), time}).second,
              "a payload is already in use");
      request_ = &payload;
      return;
    }
    const auto open = open_.find(&payload);
    if (open == open_.end()) return require(false, "a phase without a request");
    require(time >= open->second.time, "time runs backwards");
    open->second.time = time;
    if (phase == tlm::END_RESP) {
      require(response_ == &payload, "END_RESP without a response");
      response_ = nullptr;
      response_ended_ = time;
      open_.erase(open);
      return;
    }
    require(phase == tlm::BEGIN_RESP || request_ == &payload, "END_REQ twice");
    require(payload.get_ref_count() > 0, "a payload was freed early");
    require(attributes_of(payload) == open->second.attributes, "an attribute was changed");
    if (request_ == &payload) {
      request_ = nullptr;
      request_ended_ = time;
    }
    if (phase != tlm::BEGIN_RESP) return;
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "a response needs a status");
    require(response_ == nullptr && time >= response_ended_, "response exclusion");
    response_ = &payload;
  }

  template <class Call>
  tlm::tlm_sync_enum watch(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay, Call call) {
    const tlm::tlm_phase sent = phase;
    const auto sent_ticks = delay.value();
    observe(payload, phase, delay);
    const tlm::tlm_sync_enum status = call();
    const bool begins = sent == tlm::BEGIN_REQ || sent == tlm::BEGIN_RESP;
    std::string answer = "completed";
    if (status == tlm::TLM_ACCEPTED) {
      answer = "accepted";
      require(phase == sent && delay.value() == sent_ticks,
              "TLM_ACCEPTED must not change the phase or delay");
    } else if (status == tlm::TLM_UPDATED) {
      answer = phase.get_name();
      require(begins && phase > sent && (sent == tlm::BEGIN_RESP) == (phase == tlm::END_RESP),
              "an illegal phase with TLM_UPDATED");
      observe(payload, phase, delay);
    } else {
      require(sent != tlm::END_REQ, "END_REQ must not return TLM_COMPLETED");
      if (sent == tlm::BEGIN_REQ) observe(payload, tlm::BEGIN_RESP, delay);
      if (begins) observe(payload, tlm::END_RESP, delay);
    }
    transitions.insert(std::string(sent.get_name()) + " " + answer);
    return status;
  }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    require(phase == tlm::BEGIN_REQ || phase == tlm::END_RESP, "a backward phase went forward");
    return watch(payload, phase, delay, [&] { return out->nb_transport_fw(payload, phase, delay); });
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP, "a forward phase went backward");
    return watch(payload, phase, delay, [&] { return in->nb_transport_bw(payload, phase, delay); });
  }

  void b_transport(Payload& payload, sc_core::sc_time& delay) override {
    require(sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_,
            "b_transport needs a thread");
    const Attributes before = attributes_of(payload);
    const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;
    out->b_transport(payload, delay);
    require(attributes_of(payload) == before, "an attribute was changed");
    require(sc_core::sc_time_stamp() + delay >= start, "time runs backwards");
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "a response needs a status");
    transitions.insert("b_transport");
  }

  unsigned transport_dbg(Payload& payload) override { return out->transport_dbg(payload); }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return out->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    in->invalidate_direct_mem_ptr(first, last);
  }

  std::map<const Payload*, Open> open_;
  const Payload* request_ = nullptr;
  const Payload* response_ = nullptr;
  sc_core::sc_time request_ended_;
  sc_core::sc_time response_ended_;
};

}  // namespace lightloom::testbench
