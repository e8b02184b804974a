// The wiring examples of docs/datasheets, one function per device. SystemC elaborates only once per process,
// so the argument selects one example. Each returns whether the device gave the result worked out by hand.
#define SC_INCLUDE_DYNAMIC_PROCESSES

#include <cmath>
#include <iostream>
#include <map>
#include <string>

#include <lightloom/kernels/hal/nic_registers.h>
#include <lightloom/models/adapters/attachment.hpp>
#include <lightloom/models/devices/amplifier.hpp>
#include <lightloom/models/devices/crosspoint.hpp>
#include <lightloom/models/devices/fibre.hpp>
#include <lightloom/models/devices/laser_bank.hpp>
#include <lightloom/models/devices/multiplexer.hpp>
#include <lightloom/models/devices/packet_router.hpp>
#include <lightloom/models/devices/patch_panel.hpp>
#include <lightloom/models/devices/receiver_bank.hpp>
#include <lightloom/models/devices/smart_pixel_array.hpp>
#include <lightloom/models/devices/star_coupler.hpp>
#include <lightloom/models/devices/torus_router.hpp>
#include <lightloom/models/node/node_memory.hpp>
#include <lightloom/platforms/embed/embed.hpp>
#include <lightloom/platforms/systems/budget.hpp>
#ifdef LIGHTLOOM_CORTEX_M3
#include <lightloom/models/node/cortex_m/firmware_processor.hpp>
#endif

#include "test_modules.hpp"

namespace wiring {
namespace {

using namespace lightloom;

bool laser_bank() {
  core::Context context;
  devices::LaserBank lasers("lasers", context, {.lasers = 2, .rate_gbps = 2});
  Initiator node("node");
  Monitor fibres("fibres");
  node.socket.bind(lasers.in);
  lasers.out.bind(fibres.socket);

  simulate([&] { node.write_bytes(1, 8); });
  // Laser 1 sends 64 bits at 2 Gb/s.
  return fibres.address == 1 && lasers.busy_time() == core::from_ns(32);
}

bool receiver_bank() {
  core::Context context;
  devices::ReceiverBank receivers("receivers", context, {.node = 5, .inputs = 2});
  Initiator fibres("fibres");
  Monitor node("node");
  fibres.socket.bind(receivers.in);
  receivers.out.bind(node.socket);

  receivers.listen(1, {.start = 0, .duration = core::from_ns(100)});
  simulate([&] {
    fibres.write_bytes(0, 8);  // Input 0 has no window, so this burst is ignored.
    fibres.write_bytes(1, 8);
  });
  return node.writes == 1 && node.address == 5;
}

bool star_coupler() {
  core::Context context;
  devices::StarCoupler star("star", context, {.flight = core::from_ns(10), .rate_gbps = 2});
  Initiator laser("laser");
  Monitor first("first"), second("second");
  laser.socket.bind(star.in);
  star.out.bind(first.socket);
  star.out.bind(second.socket);

  simulate([&] { laser.write_bytes(0, 8); });
  // The flight takes 10 ns, and 64 bits take 32 ns.
  return first.time_ns == 42 && second.time_ns == 42;
}

bool fibre() {
  core::Context context;
  const devices::OpticalParts parts = systems::optical_parts({"fabric.kind=link", "optics.laser_dbm=0"});
  devices::LaserBank laser("laser", context, {.optics = parts});
  devices::Fibre fibre("fibre", context, {.length_m = 10'000, .optics = parts});
  devices::ReceiverBank receiver("receiver", context, {.optics = parts, .continuous = true});
  Initiator node("node");
  node.socket.bind(laser.in);
  laser.out.bind(fibre.in);
  fibre.out.bind(receiver.in);

  simulate([&] { node.write_bytes(0, 8); });
  // The transmitter loses 1 dB, the fibre 2 dB and the detector 0.5 dB.
  return std::abs(receiver.latest_budget()->detector.value + 3.5) < 1e-9;
}

bool amplifier() {
  core::Context context;
  devices::LaserBank laser("laser", context, {});
  devices::Amplifier amplifier("amplifier", context, {.gain = {30}, .noise_figure = {5}});
  devices::ReceiverBank receiver("receiver", context, {.continuous = true});
  Initiator node("node");
  node.socket.bind(laser.in);
  laser.out.bind(amplifier.in);
  amplifier.out.bind(receiver.in);

  laser.set_power({-35});
  simulate([&] { node.write_bytes(0, 1000); });
  // Without the amplifier, the signal would be 14.5 dB below the sensitivity.
  return receiver.latest_budget()->closes() && receiver.counts().bit_errors == 0;
}

bool multiplexer() {
  core::Context context;
  devices::LaserBank laser("laser", context, {.wavelength = 2});
  devices::Multiplexer multiplexer("multiplexer", context, {.channels = 4});
  devices::Demultiplexer demultiplexer("demultiplexer", context, {.channels = 4});
  Initiator node("node");
  Monitor second("second"), third("third");
  node.socket.bind(laser.in);
  laser.out.bind(multiplexer.in[2]);
  multiplexer.out.bind(demultiplexer.in);
  demultiplexer.out[1].bind(second.socket);
  demultiplexer.out[2].bind(third.socket);

  simulate([&] { node.write_bytes(0, 8); });
  return second.writes == 0 && third.writes == 1;
}

bool patch_panel() {
  core::Context context;
  devices::LaserBank lasers("lasers", context, {.lasers = 2});
  devices::PatchPanel panel("panel");
  Initiator node("node");
  Monitor near("near"), far("far");
  node.socket.bind(lasers.in);
  lasers.out.bind(panel.in);
  panel.connect(0, near.socket);
  panel.connect(1, far.socket, 7, core::from_ns(50));

  simulate([&] { node.write_bytes(1, 8); });
  return near.writes == 0 && far.address == 7 && far.time_ns == 50;
}

bool torus_router() {
  core::Context context;
  planning::TorusRouterTable table({.side = 2, .dims = 2}, 2);
  table.join(1, 1, 0, 1);  // In slot 1, level 1 connects input 0 to output 1.
  devices::TorusRouter router("router", context, table, {.position = 1, .slot_length = core::from_ns(100)});
  Initiator upstream("upstream");
  Monitor downstream("downstream");
  upstream.socket.bind(router.in);
  router.out.bind(downstream.socket);

  simulate([&] { upstream.write_bytes(0, 8); });
  // The burst is delayed by one slot, and 64 bits take 32 ns.
  return downstream.address == 1 && downstream.time_ns == 132;
}

bool crosspoint() {
  core::Context context;
  devices::Crosspoint crosspoint("crosspoint", context, {.radix = 4});
  Initiator controller("controller"), sender("sender");
  Monitor receiver("receiver");
  controller.socket.bind(crosspoint.control);
  sender.socket.bind(crosspoint.in);
  crosspoint.out.bind(receiver.socket);

  simulate([&] {
    controller.write_word(devices::crosspoint_register::staged, 2);  // Left port 0 to right port 2.
    controller.write_word(devices::crosspoint_register::commit, 1);
    sc_core::wait(1, sc_core::SC_US);  // The reconfiguration time.
    sender.write_bytes(0, 8);
  });
  return receiver.address == 4 + 2 && receiver.time_ns == 1000 + 2;
}

bool smart_pixel_array() {
  core::Context context;
  const double channel_gbps[] = {1};  // A ring of two nodes has only one distance.
  devices::SmartPixelArray array("array", context, {.node = 0, .nodes = 2}, {channel_gbps, 20});
  Initiator host("host");
  Monitor highway("highway");
  host.socket.bind(array.from_host);
  array.to_highway.bind(highway.socket);

  simulate([&] { host.write_bytes(1, 117); });
  // With framing, 125 bytes take 1000 ns on the host link. Both latencies follow.
  return highway.address == 1 && highway.time_ns == 1000 + 10'000 + 20;
}

bool packet_router() {
  struct OnePortPerNode final : devices::RouteFunction {
    devices::Turn route(std::uint32_t /*router*/, devices::Flits& flits) override {
      return {.port = static_cast<std::uint16_t>(flits.destination)};
    }
  } routing;
  core::Context context;
  devices::PacketRouter router("router", context, {.ports = 3}, routing);
  Initiator sender("sender");
  Monitor links("links");
  sender.socket.bind(router.in);
  router.out.bind(links.socket);

  simulate([&] { sender.write_bytes(std::uint64_t{2} << 32, 32); });  // For node 2, into port 0.
  // The head flit leaves after three pipeline cycles of 1 ns.
  return links.address == 2 && links.time_ns == 3;
}

bool network_interface() {
  embed::Network network("network", {"fabric.kind=pops", "fabric.d=2", "fabric.g=2"});
  const adapters::Site& site = network.site(3);
  node::NodeMemory memory;
  memory.place(std::vector<unsigned char>{42, 0});
  node::NetworkInterface nic(site.context, site.node, memory, site.interface);

  simulate([&] {
    const core::Context::Entry entry(site.context);
    nic.write(hal::Register::peer, 3);  // The node sends byte 0 to itself, and receives it in byte 1.
    nic.write(hal::Register::length, 1);
    nic.write(hal::Register::command, hal::command::send);
    nic.write(hal::Register::address, 1);
    nic.write(hal::Register::command, hal::command::receive);
  });
  return memory.bytes()[1] == std::byte{42};
}

#ifdef LIGHTLOOM_CORTEX_M3
bool cortex_m3() {
  // The stack pointer and reset vector; ldr r0, =exit; movs r1, #0; str r1, [r0]; b .; the address of exit.
  const std::uint32_t program[] = {0x2000'4000, 0x9, 0x2100'4801, 0xe7fe'6001, 0x4000'1018};
  auto image = std::make_shared<cortex_m::Image>();
  image->flash.resize(cortex_m::flash_bytes);
  std::memcpy(image->flash.data(), program, sizeof program);

  core::Context context;
  node::NodeMemory memory;
  node::NetworkInterface nic(context, 0, memory, {});
  cortex_m::FirmwareProcessor cpu(context, nic, memory, {}, image);

  bool finished = false;
  cpu.start([&] { finished = true; });
  sc_core::sc_start();
  // A load of 2 cycles and a move of 1 precede the store to the exit register, and a cycle is 5 ns.
  return finished && context.now() == core::from_ns(15);
}
#endif

bool interconnect() {
  embed::Network network("network", {"fabric.kind=packet", "fabric.topology=mesh:2"});
  adapters::Interconnect<32> bus("bus", network.medium());
  Initiator cpu("cpu");
  Monitor memory("memory");
  cpu.socket.bind(bus.target_socket[0]);
  bus.initiator_socket[1].bind(memory.socket);
  bus.map(0x8000'0000, 0x1000, 1);  // Base, size and node.

  simulate([&] { cpu.write_bytes(0x8000'0010, 16); });
  // The request is 32 bytes, or 4 flits, and takes 4R + 5 cycles through R = 2 routers.
  return memory.address == 0x10 && memory.time_ns == 13;
}

bool peripheral() {
  embed::Network network("network", {"fabric.kind=pops", "fabric.d=2", "fabric.g=2"});
  adapters::Peripheral<32> nic("nic", network.site(3));
  Initiator cpu("cpu");
  Ram ram("ram");
  cpu.socket.bind(nic.register_socket);
  nic.dma_socket.bind(ram.socket);

  ram.bytes[0] = 42;
  simulate([&] {
    cpu.write_word(LIGHTLOOM_REG_PEER, 3);  // The node sends byte 0 to itself, and receives it in byte 1.
    cpu.write_word(LIGHTLOOM_REG_LENGTH, 1);
    cpu.write_word(LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_SEND);
    cpu.write_word(LIGHTLOOM_REG_ADDRESS, 1);
    cpu.write_word(LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_RECEIVE);
  });
  return ram.bytes[1] == 42;
}

}  // namespace
}  // namespace wiring

int sc_main(int argc, char* argv[]) {
  const std::map<std::string, bool (*)()> examples{
#ifdef LIGHTLOOM_CORTEX_M3
      {"cortex-m3", wiring::cortex_m3},
#endif
      {"crosspoint", wiring::crosspoint},
      {"interconnect", wiring::interconnect},
      {"laser-bank", wiring::laser_bank},
      {"network-interface", wiring::network_interface},
      {"packet-router", wiring::packet_router},
      {"peripheral", wiring::peripheral},
      {"receiver-bank", wiring::receiver_bank},
      {"smart-pixel-array", wiring::smart_pixel_array},
      {"star-coupler", wiring::star_coupler},
      {"torus-router", wiring::torus_router},
      {"fibre", wiring::fibre},
      {"amplifier", wiring::amplifier},
      {"multiplexer", wiring::multiplexer},
      {"patch-panel", wiring::patch_panel}};
  const auto example = argc == 2 ? examples.find(argv[1]) : examples.end();
  if (example == examples.end()) {
    std::cerr << "Usage: wiring EXAMPLE, where EXAMPLE is one of:\n";
    for (const auto& entry : examples) std::cerr << "  " << entry.first << '\n';
    return 2;
  }
  // A device reports a fault as a SystemC warning.
  const bool passed = example->second() && sc_core::sc_report_handler::get_count(sc_core::SC_WARNING) == 0;
  std::cout << example->first << (passed ? ": passed\n" : ": FAILED\n");
  return passed ? 0 : 1;
}
