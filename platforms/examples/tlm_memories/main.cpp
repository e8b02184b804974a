// Four processors write to and read from two memories, through POPS(2,3) as a TLM-2.0 interconnect.
#define SC_INCLUDE_DYNAMIC_PROCESSES

#include <cstring>
#include <iostream>

#include <lightloom/platforms/embed/embed.hpp>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

namespace {

constexpr std::uint64_t memory_bytes = 0x1000;

struct Memory : sc_core::sc_module {
  tlm_utils::simple_target_socket<Memory, 64> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(memory_bytes);

  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Memory::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    unsigned char* cells = &bytes[payload.get_address()];
    if (payload.is_write()) std::memcpy(cells, payload.get_data_ptr(), payload.get_data_length());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), cells, payload.get_data_length());
    delay += sc_core::sc_time(10, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

struct Processor : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Processor, 64> socket{"socket"};
  unsigned words_read_back = 0;

  explicit Processor(const sc_core::sc_module_name& name) : sc_module(name) {}

  std::uint64_t access(tlm::tlm_command command, std::uint64_t address, std::uint64_t word) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(sizeof word);
    payload.set_streaming_width(sizeof word);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    sc_core::wait(delay);
    return word;
  }

  // Each processor uses every fourth word of both memories.
  void run(std::uint64_t number) {
    for (std::uint64_t address = 8 * number; address < 2 * memory_bytes; address += 32)
      access(tlm::TLM_WRITE_COMMAND, address, ~address);
    for (std::uint64_t address = 8 * number; address < 2 * memory_bytes; address += 32)
      words_read_back += access(tlm::TLM_READ_COMMAND, address, 0) == ~address ? 1 : 0;
  }
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  lightloom::embed::Network network("network", {"fabric.kind=pops", "fabric.d=2", "fabric.g=3"});
  lightloom::adapters::Interconnect<64> bus("bus", network.medium());

  sc_core::sc_vector<Processor> processors("processor", 4);
  for (unsigned node = 0; node < 4; ++node) {
    processors[node].socket.bind(bus.target_socket[node]);
    sc_core::sc_spawn([&processors, node] { processors[node].run(node); });
  }
  sc_core::sc_vector<Memory> memories("memory", 2);
  for (unsigned index = 0; index < 2; ++index) {
    bus.initiator_socket[4 + index].bind(memories[index].socket);
    bus.map(index * memory_bytes, memory_bytes, 4 + index);
  }
  sc_core::sc_start();

  unsigned words = 0;
  for (const Processor& processor : processors) words += processor.words_read_back;
  const lightloom::embed::Report report = network.report();
  std::cout << words << " words read back by " << sc_core::sc_time_stamp() << "; a crossing takes "
            << report.number("latency_ns.mean").value_or(0) << " ns on average\n";
  return report.passed() && words == 2 * memory_bytes / 8 ? 0 : 1;
}
