// A processor model takes the place of node 5 in an all-to-all. Its firmware drives the network interface
// through the C driver, by interrupt and DMA, while native nodes run the rest.
#define SC_INCLUDE_DYNAMIC_PROCESSES

#include <cstring>
#include <iostream>

#include <lightloom/kernels/hal/nic_driver.h>
#include <lightloom/platforms/embed/embed.hpp>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

namespace {

struct Ram : sc_core::sc_module {
  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  lightloom::embed::Machine::Memory bytes;

  Ram(const sc_core::sc_module_name& name, lightloom::embed::Machine::Memory image)
      : sc_module(name), bytes(image) {
    socket.register_b_transport(this, &Ram::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (payload.get_address() + payload.get_data_length() > bytes.size)
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    unsigned char* cells = bytes.data + payload.get_address();
    if (payload.is_write()) std::memcpy(cells, payload.get_data_ptr(), payload.get_data_length());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), cells, payload.get_data_length());
    delay += sc_core::sc_time(20, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

struct Cpu : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Cpu> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  const lightloom_nic nic{[](void* cpu, uint32_t offset) {
                            return static_cast<Cpu*>(cpu)->access(tlm::TLM_READ_COMMAND, offset, 0);
                          },
                          [](void* cpu, uint32_t offset, uint32_t value) {
                            static_cast<Cpu*>(cpu)->access(tlm::TLM_WRITE_COMMAND, offset, value);
                          },
                          this};
  unsigned interrupts = 0;

  explicit Cpu(const sc_core::sc_module_name& name) : sc_module(name) {}

  uint32_t access(tlm::tlm_command command, uint32_t offset, uint32_t word) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(sizeof word);
    payload.set_streaming_width(sizeof word);
    sc_core::sc_time delay(10, sc_core::SC_NS);  // The instructions since the last access.
    socket->b_transport(payload, delay);
    sc_core::wait(delay);
    return word;
  }

  void sleep() {
    if (!interrupt.read()) sc_core::wait(interrupt.posedge_event());
    ++interrupts;
    lightloom_acknowledge(&nic);
  }
};

// The job at address 0, as in kernels/route/portable_job.hpp. Row i is sent to node i, and row n + i is
// received from node i.
struct Job {
  uint32_t rows;
  uint32_t all_bytes;
  uint32_t row_bytes;
};

void firmware(Cpu& cpu, unsigned char* memory) {
  const lightloom_nic* nic = &cpu.nic;
  Job job{};
  std::memcpy(&job, memory, sizeof job);
  const auto row = [&job](uint32_t index) { return job.rows + index * job.row_bytes; };
  const uint32_t self = lightloom_read(nic, LIGHTLOOM_REG_NODE);
  const uint32_t nodes = lightloom_read(nic, LIGHTLOOM_REG_NODES);

  lightloom_enable_irqs(nic, LIGHTLOOM_IRQ_MESSAGE);
  for (uint32_t shift = 1; shift < nodes; ++shift) {
    const uint32_t source = (self + nodes - shift) % nodes;
    const uint32_t destination = (self + shift) % nodes;
    while (!lightloom_receive(nic, source, row(nodes + source), job.row_bytes)) cpu.sleep();
    while (!lightloom_send(nic, destination, row(destination), job.row_bytes, 0)) cpu.sleep();
  }
  std::memcpy(memory + row(nodes + self), memory + row(self), job.row_bytes);
  while (!lightloom_receives_done(nic) || !lightloom_sends_done(nic)) cpu.sleep();
}

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  constexpr uint32_t node = 5;
  lightloom::embed::Machine machine("machine", {SCENARIO}, {node});
  lightloom::adapters::Peripheral<32> nic("nic", machine.site(node));
  Cpu cpu("cpu");
  Ram ram("ram", machine.memory(node));
  sc_core::sc_signal<bool> interrupt("interrupt");

  cpu.socket.bind(nic.register_socket);
  nic.dma_socket.bind(ram.socket);
  nic.interrupt.bind(interrupt);
  cpu.interrupt.bind(interrupt);
  sc_core::sc_spawn([&] {
    firmware(cpu, ram.bytes.data);
    machine.finish(node);
  });
  sc_core::sc_start();

  // The report verifies every node's memory, and is what `lightloom run --json` prints.
  const lightloom::embed::Report report = machine.report();
  std::cout << report.json();
  return report.passed() && cpu.interrupts > 0 ? 0 : 1;
}
