// Plain TLM-2.0 modules that stand for the user's platform in the wiring examples.
#pragma once

#include <cstdint>
#include <cstring>
#include <systemc>
#include <vector>

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

namespace wiring {

/// Makes blocking writes, and waits for the delay that the target annotates.
struct Initiator : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};

  explicit Initiator(const sc_core::sc_module_name& name) : sc_module(name) {}

  void write_bytes(std::uint64_t address, unsigned count) {
    std::vector<unsigned char> zeros(count);
    write(address, zeros.data(), count);
  }

  void write_word(std::uint64_t address, std::uint32_t word) {
    write(address, reinterpret_cast<unsigned char*>(&word), sizeof word);
  }

 private:
  void write(std::uint64_t address, unsigned char* data, unsigned length) {
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    sc_core::wait(delay);
  }
};

/// Counts writes, and keeps the address and the annotated time of the last one.
struct Monitor : sc_core::sc_module {
  tlm_utils::simple_target_socket<Monitor> socket{"socket"};
  unsigned writes = 0;
  std::uint64_t address = 0;
  double time_ns = 0;

  explicit Monitor(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Monitor::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (!payload.is_write()) return;
    ++writes;
    address = payload.get_address();
    time_ns = (sc_core::sc_time_stamp() + delay) / sc_core::sc_time(1, sc_core::SC_NS);
  }
};

/// A memory of 256 bytes with no access time.
struct Ram : sc_core::sc_module {
  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(256);

  explicit Ram(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Ram::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.get_address() + payload.get_data_length() > bytes.size())
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    unsigned char* cells = &bytes[payload.get_address()];
    if (payload.is_write()) std::memcpy(cells, payload.get_data_ptr(), payload.get_data_length());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), cells, payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

/// Runs `stimulus` as a SystemC thread, and simulates until no event is left.
template <class Stimulus>
void simulate(Stimulus stimulus) {
  sc_core::sc_spawn(stimulus);
  sc_core::sc_start();
}

}  // namespace wiring
