#include <cstring>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/hal/nic_driver.h"
#include "lightloom/kernels/route/portable_job.hpp"
#include "lightloom/kernels/route/scheduled_route.hpp"
#include "lightloom/platforms/embed/embed.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/models/adapters/random_memory.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/reports.hpp"

namespace lightloom::testbench {
namespace {

/// A processor that runs a script through the C driver, and a random-delay memory behind a protocol checker.
struct Board : sc_core::sc_module {
  Board(const sc_core::sc_module_name& name, const adapters::Site& site, std::size_t memory_bytes = 0x4000)
      : sc_module(name), peripheral("nic", site), memory("memory", memory_bytes, 7) {
    cpu.socket.bind(peripheral.register_socket);
    peripheral.dma_socket.bind(checker.in);
    checker.out.bind(memory.socket);
    peripheral.interrupt.bind(interrupt);
    peripheral.reset.bind(reset);
  }

  static std::uint32_t read(void* board, std::uint32_t offset) {
    std::uint32_t value = 0;
    static_cast<Board*>(board)->cpu.transport(tlm::TLM_READ_COMMAND, offset, &value, 4);
    return value;
  }
  static void write(void* board, std::uint32_t offset, std::uint32_t value) {
    static_cast<Board*>(board)->cpu.transport(tlm::TLM_WRITE_COMMAND, offset, &value, 4);
  }

  void take_interrupt() {
    if (!interrupt.read()) wait(interrupt.posedge_event());
    lightloom_acknowledge(&nic);
  }
  hal::Memory view() { return hal::Memory(reinterpret_cast<std::byte*>(memory.bytes.data())); }

  adapters::Peripheral<64> peripheral;
  RandomMemory memory;
  Scripted cpu{"cpu"};
  ProtocolChecker<64> checker{"checker"};
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  sc_core::sc_signal<bool> reset{"reset"};
  const lightloom_nic nic{read, write, this};
};

void exchange_by_messages(Board& board) {
  const lightloom_nic* nic = &board.nic;
  const auto job = board.view().job<route::PortableJob>();
  const std::uint32_t self = lightloom_read(nic, LIGHTLOOM_REG_NODE);
  const std::uint32_t nodes = lightloom_read(nic, LIGHTLOOM_REG_NODES);
  const auto row = [&job](std::uint32_t index) { return job.rows.offset + index * job.row_bytes; };
  lightloom_enable_irqs(nic, LIGHTLOOM_IRQ_MESSAGE);
  for (std::uint32_t shift = 1; shift < nodes; ++shift) {
    const std::uint32_t from = (self + nodes - shift) % nodes;
    const std::uint32_t to = (self + shift) % nodes;
    while (!lightloom_receive(nic, from, row(nodes + from), job.row_bytes)) board.take_interrupt();
    while (!lightloom_send(nic, to, row(to), job.row_bytes, 0)) board.take_interrupt();
  }
  std::memcpy(&board.memory.bytes[row(nodes + self)], &board.memory.bytes[row(self)], job.row_bytes);
  while (!lightloom_receives_done(nic) || !lightloom_sends_done(nic)) board.take_interrupt();
}

void exchange_by_table(Board& board) {
  const lightloom_nic* nic = &board.nic;
  const auto [table, own] = board.view().job<route::ScheduledRouteJob>();
  std::int64_t* cells = board.view()[table.cells].data();
  std::copy_n(cells + own.from, own.cells, cells + own.to);
  if ((lightloom_read(nic, LIGHTLOOM_REG_FEATURES) & LIGHTLOOM_FEATURE_OFFLOAD) != 0) {
    lightloom_enable_irqs(nic, LIGHTLOOM_IRQ_TABLE_DONE);
    lightloom_offload_table(nic, table.steps.offset, table.steps.count, table.cells.offset, table.word_bytes);
    // No register read follows, so the interrupt alone must guarantee that the cells are in memory.
    return sc_core::wait(board.interrupt.posedge_event());
  }
  std::vector<lightloom_step> steps(table.steps.count);
  std::memcpy(steps.data(), &board.memory.bytes[table.steps.offset], steps.size() * sizeof(lightloom_step));
  lightloom_table rest{steps.data(), table.steps.count};
  lightloom_enable_irqs(nic, LIGHTLOOM_IRQ_SLOT);
  lightloom_start_table(nic, &rest, table.word_bytes);
  while (rest.count > 0) {
    board.take_interrupt();
    lightloom_run_slot(nic, &rest, cells);
  }
}

/// Runs an all-to-all with a Board as node 2, and verifies the board's memory when the firmware ends.
void replace_a_node(const std::string& fabric, void (*firmware)(Board&)) {
  const std::string settings = fabric + " workload.kind=all-to-all workload.vector_length=21" +
                               (firmware == exchange_by_messages ? " workload.algorithm=shifts" : "");
  embed::Machine machine("machine", scenario::split(settings, " "), {2});
  const embed::Machine::Memory image = machine.memory(2);
  Board board("board", machine.site(2), image.size);
  std::copy_n(image.data, image.size, board.memory.bytes.begin());
  board.cpu.script = [&] {
    firmware(board);
    std::ranges::copy(board.memory.bytes, image.data);
    machine.finish(2);
  };
  sc_core::sc_start();
  const embed::Report report = machine.report();
  BOOST_TEST(report.passed(), scenario::joined(report.failures()));
  BOOST_TEST(board.checker.violations.empty(), scenario::joined(board.checker.violations));
  const Outcome native = run_verified(settings);
  BOOST_TEST(report.number("messages.delivered").value() == native.number("messages.delivered"));
  if (firmware == exchange_by_table) BOOST_TEST(report.number("slots").value() == native.number("slots"));
}

struct TwoBoards {
  embed::Network network{"network", {"fabric.kind=pops", "fabric.d=2", "fabric.g=1"}};
  Board left{"left", network.site(0)};
  Board right{"right", network.site(1)};
};

constexpr const char* board_pops = "fabric.kind=pops fabric.d=2 fabric.g=2";

}  // namespace

BOOST_AUTO_TEST_SUITE(tlm_peripheral)

BOOST_AUTO_TEST_CASE(messages_on_pops) { replace_a_node(board_pops, exchange_by_messages); }
BOOST_AUTO_TEST_CASE(messages_on_sparse_torus) {
  replace_a_node("fabric.kind=sparse-torus fabric.side=4 fabric.dims=2", exchange_by_messages);
}
BOOST_AUTO_TEST_CASE(messages_on_scopin) {
  replace_a_node("fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2",
                 exchange_by_messages);
}
BOOST_AUTO_TEST_CASE(messages_on_highway_at_1_fs) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  replace_a_node("fabric.kind=highway fabric.nodes=5", exchange_by_messages);
}
BOOST_AUTO_TEST_CASE(messages_on_packet_at_1_ns) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  replace_a_node("fabric.kind=packet fabric.topology=mesh:3x2 messages.queue=1", exchange_by_messages);
}
BOOST_AUTO_TEST_CASE(a_table_on_the_processor) { replace_a_node(board_pops, exchange_by_table); }
BOOST_AUTO_TEST_CASE(an_offloaded_table) {
  replace_a_node("fabric.kind=sparse-torus fabric.side=4 fabric.dims=2 node.offload=true", exchange_by_table);
}

BOOST_AUTO_TEST_CASE(firmware_that_never_finishes_is_a_stall) {
  embed::Machine machine("machine", scenario::split(board_pops, " "), {0});
  Board board("board", machine.site(0));
  sc_core::sc_start();
  const std::string failures = scenario::joined(machine.report().failures());
  BOOST_TEST(failures.find("own processor on node 0 has not finished") != std::string::npos, failures);
}

BOOST_AUTO_TEST_CASE(an_interconnect_shares_the_fabric_and_no_unreceived_message_blocks_it) {
  embed::Network network("network", {"fabric.kind=pops", "fabric.d=2", "fabric.g=1", "messages.queue=1"});
  Board left("left", network.site(0));
  adapters::Interconnect<64> bus("bus", network.medium());
  Board right("right", network.site(1));
  Scripted cpu("cpu");
  RandomMemory memory("memory", 0x1000, 1);
  memory.slow = false;
  cpu.socket.bind(bus.target_socket[0]);
  bus.initiator_socket[1].bind(memory.socket);
  bus.map(0, 0x1000, 1);
  network.open_output(embed::Output::timeline, scratch() / "shared.json");

  std::array<unsigned char, 512> data{7};
  std::array<sc_core::sc_time, 2> took;
  sc_core::sc_event sent;
  cpu.script = [&] {
    sc_core::wait(sent);
    for (sc_core::sc_time& time : took) {
      time = sc_core::sc_time_stamp();
      cpu.transport(tlm::TLM_WRITE_COMMAND, 0, data.data(), data.size());
      time = sc_core::sc_time_stamp() - time;
      sc_core::wait(100, sc_core::SC_US);
    }
  };
  left.memory.bytes[0x100 + 511] = 9;
  left.cpu.script = [&] {
    lightloom_send(&left.nic, 1, 0x100, 512, 0);
    sent.notify();
  };
  right.cpu.script = [&] {
    sc_core::wait(1, sc_core::SC_MS);
    BOOST_TEST(cpu.finished);
    lightloom_receive(&right.nic, 0, 0x200, 512);
  };
  sc_core::sc_start();
  network.close_outputs();
  BOOST_TEST((memory.bytes[0] == 7 && right.memory.bytes[0x200 + 511] == 9));
  BOOST_TEST(took[0] / took[1] > 1.2, "the first write competes with the message for the coupler");
  BOOST_TEST(network.report().passed());
  BOOST_TEST(network.report().number("messages.delivered").value() == 5);
  const std::string timeline = read_file("shared.json");
  BOOST_TEST(timeline.rfind(R"("bytes":512)") > timeline.rfind(R"("bytes":528)"), "the message ends last");
}

void check_stalls(embed::Network& network, const std::string& reason) {
  sc_core::sc_start();
  BOOST_TEST(network.report().json().find(R"("status": "stall")") != std::string::npos);
  BOOST_TEST(scenario::joined(network.report().failures()) == "no progress is possible: " + reason);
}

BOOST_FIXTURE_TEST_CASE(a_barrier_entered_alone_is_a_stall, TwoBoards) {
  right.cpu.script = [&] { lightloom_enter_barrier(&right.nic); };
  check_stalls(network, "node 1 waits in a barrier for node 0");
}

BOOST_FIXTURE_TEST_CASE(a_send_that_is_never_received_is_a_stall, TwoBoards) {
  left.cpu.script = [&] { lightloom_send(&left.nic, 1, 0x100, 8, 0); };
  check_stalls(network, "a message from node 0 waits for node 1 to receive it");
}

BOOST_FIXTURE_TEST_CASE(a_receive_that_is_never_matched_is_a_stall_only_once_nothing_can_move, TwoBoards) {
  left.cpu.script = [&] {
    for (int receive = 0; receive < 2; ++receive) lightloom_receive(&left.nic, 1, 0x100, 8);
  };
  right.cpu.script = [&] {
    sc_core::wait(1, sc_core::SC_MS);
    lightloom_send(&right.nic, 0, 0x100, 8, 0);
  };
  sc_core::sc_start(500, sc_core::SC_US);
  BOOST_TEST(network.report().passed());
  BOOST_TEST(network.report().json().find("the platform has not finished") != std::string::npos);
  check_stalls(network, "node 0 waits for a message from node 1");
}

BOOST_FIXTURE_TEST_CASE(probe_and_barrier_between_two_boards, TwoBoards) {
  std::fill_n(left.memory.bytes.begin() + 0xf01, 5000, 0x5a);
  std::uint32_t source = 9;
  std::uint32_t bytes = 0;
  const auto run_barrier = [](Board& board) {
    lightloom_enter_barrier(&board.nic);
    while (!lightloom_barrier_passed(&board.nic)) board.take_interrupt();
  };
  left.cpu.script = [&] {
    lightloom_enable_irqs(&left.nic, LIGHTLOOM_IRQ_MESSAGE);
    lightloom_send(&left.nic, 1, 0xf01, 5000, 42);
    run_barrier(left);
  };
  right.cpu.script = [&] {
    lightloom_enable_irqs(&right.nic, LIGHTLOOM_IRQ_MESSAGE);
    while (!lightloom_probe(&right.nic, 42, &source, &bytes)) right.take_interrupt();
    lightloom_receive(&right.nic, source, 3, bytes);
    while (!lightloom_receives_done(&right.nic)) right.take_interrupt();
    bytes = static_cast<std::uint32_t>(std::ranges::count(right.memory.bytes, 0x5a));
    run_barrier(right);
  };
  sc_core::sc_start();
  BOOST_TEST((left.cpu.finished && right.cpu.finished));
  BOOST_TEST(source == 0U);
  BOOST_TEST(bytes == 5000U);
}

BOOST_FIXTURE_TEST_CASE(a_write_acts_at_its_annotated_time, TwoBoards) {
  std::array<std::uint32_t, 2> seen{};
  left.cpu.script = [&] {
    std::uint32_t tag = 7;
    left.cpu.transport(tlm::TLM_WRITE_COMMAND, LIGHTLOOM_REG_TAG, &tag, 4, in_ns(100));
  };
  for (std::uint32_t& value : seen) {
    sc_core::sc_start(in_ns(99));
    Payload payload;
    Scripted::fill(payload, tlm::TLM_READ_COMMAND, LIGHTLOOM_REG_TAG, &value, 4);
    BOOST_TEST(left.cpu.socket->transport_dbg(payload) == 4U);
  }
  BOOST_TEST((seen[0] == 0 && seen[1] == 7));
}

BOOST_FIXTURE_TEST_CASE(registers_support_non_blocking_transport, TwoBoards) {
  std::uint32_t node = 0;
  Payload payload;
  right.cpu.script = [&] {
    Scripted::fill(payload, tlm::TLM_READ_COMMAND, LIGHTLOOM_REG_NODE, &node, 4);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = in_ns(10);
    right.cpu.socket->nb_transport_fw(payload, phase, delay);
  };
  sc_core::sc_start();
  BOOST_TEST((payload.is_response_ok() && node == 1));
  BOOST_TEST(sc_core::sc_time_stamp() == in_ns(11));
}

BOOST_FIXTURE_TEST_CASE(bad_accesses_get_an_error_status, TwoBoards) {
  expect_reports("/lightloom/firmware-fault");
  std::vector<int> statuses;
  left.cpu.script = [&] {
    std::uint64_t word = LIGHTLOOM_COMMAND_SEND;
    lightloom_write(&left.nic, LIGHTLOOM_REG_ADDRESS, 0x3ff0);
    lightloom_write(&left.nic, LIGHTLOOM_REG_LENGTH, 0xffffffff);
    statuses = {left.cpu.transport(tlm::TLM_READ_COMMAND, 0xfc, &word, 4),
                left.cpu.transport(tlm::TLM_READ_COMMAND, LIGHTLOOM_REG_SLOT, &word, 4),
                left.cpu.transport(tlm::TLM_WRITE_COMMAND, LIGHTLOOM_REG_NODE, &word, 4),
                left.cpu.transport(tlm::TLM_READ_COMMAND, LIGHTLOOM_REG_NODE, &word, 8),
                left.cpu.transport(tlm::TLM_WRITE_COMMAND, LIGHTLOOM_REG_COMMAND, &word, 4)};
  };
  sc_core::sc_start();
  const std::vector<int> expected{tlm::TLM_ADDRESS_ERROR_RESPONSE, tlm::TLM_ADDRESS_ERROR_RESPONSE,
                                  tlm::TLM_COMMAND_ERROR_RESPONSE, tlm::TLM_BURST_ERROR_RESPONSE,
                                  tlm::TLM_GENERIC_ERROR_RESPONSE};
  BOOST_TEST(statuses == expected, boost::test_tools::per_element());
  BOOST_TEST(scenario::joined(network.report().failures()) ==
             "node 0 got TLM_ADDRESS_ERROR_RESPONSE for a DMA read at 0x4000");
}

BOOST_FIXTURE_TEST_CASE(reset_clears_the_interrupt_and_the_registers, TwoBoards) {
  tlm::tlm_response_status during = tlm::TLM_OK_RESPONSE;
  std::uint32_t after = 1;
  left.cpu.script = [&] { lightloom_send(&left.nic, 1, 0, 4, 0); };
  right.cpu.script = [&] {
    lightloom_write(&right.nic, LIGHTLOOM_REG_TAG, 5);
    lightloom_enable_irqs(&right.nic, LIGHTLOOM_IRQ_MESSAGE);
    sc_core::wait(right.interrupt.posedge_event());
    right.reset.write(true);
    sc_core::wait(right.interrupt.negedge_event());
    during = right.cpu.transport(tlm::TLM_READ_COMMAND, LIGHTLOOM_REG_NODE, &after, 4);
    right.reset.write(false);
    after = lightloom_read(&right.nic, LIGHTLOOM_REG_TAG) |
            lightloom_read(&right.nic, LIGHTLOOM_REG_IRQ_ENABLE) |
            lightloom_read(&right.nic, LIGHTLOOM_REG_IRQ_PENDING) |
            (lightloom_read(&right.nic, LIGHTLOOM_REG_NODES) ^ 2);
  };
  sc_core::sc_start();
  BOOST_TEST(during == tlm::TLM_GENERIC_ERROR_RESPONSE);
  BOOST_TEST(after == 0U);
}

BOOST_AUTO_TEST_CASE(reset_withdraws_the_request_for_a_slot) {
  embed::Machine machine("machine", scenario::split(board_pops, " "), {0});
  Board board("board", machine.site(0));
  std::uint32_t pending = 1;
  board.cpu.script = [&] {
    lightloom_write(&board.nic, LIGHTLOOM_REG_SLOT, 0);
    board.reset.write(true);
    sc_core::wait(in_ns(1));
    board.reset.write(false);
    lightloom_write(&board.nic, LIGHTLOOM_REG_SLOT_CONTROL, LIGHTLOOM_SLOT_CONTROL_READY);
    sc_core::wait(in_ns(1e5));
    pending = lightloom_read(&board.nic, LIGHTLOOM_REG_IRQ_PENDING);
  };
  expect_reports("/lightloom/misdelivery");
  sc_core::sc_start();
  BOOST_TEST(machine.report().number("slots").value() > 0);
  BOOST_TEST(pending == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
