#include <cstddef>
#include <cstdlib>
#include <utility>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/hal/nic_driver.h"
#include "lightloom/kernels/hal/slot_table.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {
namespace {

/// Returns whether the values are `first`, `first + step`, and so on.
constexpr bool count_from(std::uint32_t first, std::uint32_t step, auto... values) {
  return ((static_cast<std::uint32_t>(values) == std::exchange(first, first + step)) && ...);
}

// Released firmware depends on these numbers. The C++ names come from the C macros, so this checks both.
namespace register_numbers {
using enum hal::Register;
static_assert(count_from(0x00, 4, node, nodes, features, irq_pending, irq_enable));
static_assert(count_from(0x20, 4, slot_control, slot, slot_window, word_bytes, data_low, data_high, label,
                         send, listen, take, table_address, table_steps, cells_address));
static_assert(count_from(0x80, 4, peer, tag, address, length, command, message_status, sends_pending,
                         receives_pending, inbox_messages, inbox_ready, inbox_bytes, inbox_missing,
                         inbox_quiet, late_bytes, votes, abort));
}  // namespace register_numbers

static_assert(hal::feature::slots == 1 && hal::feature::offload == 2 && hal::feature::messages == 4);
static_assert(count_from(0, 1, hal::Irq::slot, hal::Irq::table_done, hal::Irq::message));
static_assert(LIGHTLOOM_IRQ_SLOT == 1 && LIGHTLOOM_IRQ_TABLE_DONE == 2 && LIGHTLOOM_IRQ_MESSAGE == 4);
static_assert(hal::slot_control::ready == 1 && hal::slot_control::run_table == 2 &&
              hal::all_channels == 0xffff);
static_assert(count_from(1, 1, hal::command::send, hal::command::receive, hal::command::probe,
                         hal::command::barrier, hal::command::stage, hal::command::unstage,
                         hal::command::open_inbox, hal::command::post, hal::command::post_staged,
                         hal::command::exchange));
static_assert(hal::message_status::can_send == 1 && hal::message_status::can_receive == 2 &&
              hal::message_status::found == 4 && hal::message_status::in_barrier == 8);
static_assert(count_from(0, 1, hal::Action::take_store, hal::Action::take_add, hal::Action::copy,
                         hal::Action::add, hal::Action::send, hal::Action::listen));

static_assert(sizeof(lightloom_step) == sizeof(hal::Step));
static_assert(offsetof(lightloom_step, slot) == offsetof(hal::Step, slot));
static_assert(offsetof(lightloom_step, cell) == offsetof(hal::Step, cell));
static_assert(offsetof(lightloom_step, operand) == offsetof(hal::Step, operand));
static_assert(offsetof(lightloom_step, tag) == offsetof(hal::Step, tag));
static_assert(offsetof(lightloom_step, channel) == offsetof(hal::Step, channel));
static_assert(offsetof(lightloom_step, words) == offsetof(hal::Step, words));
static_assert(offsetof(lightloom_step, action) == offsetof(hal::Step, action));
static_assert(sizeof(lightloom_envelope) == sizeof(hal::Envelope));
static_assert(offsetof(lightloom_envelope, source) == offsetof(hal::Envelope, source));
static_assert(offsetof(lightloom_envelope, tag) == offsetof(hal::Envelope, tag));
static_assert(offsetof(lightloom_envelope, bytes) == offsetof(hal::Envelope, bytes));

}  // namespace

BOOST_AUTO_TEST_SUITE(c_headers)

BOOST_AUTO_TEST_CASE(exported_tables_compile_as_c99_and_hold_the_schedule) {
  const std::string settings =
      "fabric.kind=pops fabric.d=4 fabric.g=4 workload.problems=2 workload.format=int8";
  const Outcome tables = lightloom("tables --name sum " + settings);
  BOOST_TEST_REQUIRE(tables.exit_status == 0);
  write_file("sum.h", tables.out);
  write_file("dump.c", R"(#include <stdio.h>
#include "lightloom/kernels/hal/nic_driver.h"
#include "sum.h"
int main(void) {
  for (int node = 0; node < SUM_NODES; ++node)
    fwrite(sum_tables[node].steps, sizeof(struct lightloom_step), sum_tables[node].count, stdout);
  return SUM_WORD_BYTES == 2 ? 0 : 1; /* Sixteen terms of 8 bits need 12. */
}
)");
  std::filesystem::current_path(scratch());
  std::filesystem::create_directory_symlink(source_path("."), "lightloom");
  BOOST_TEST_REQUIRE(
      std::system("cc -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -I. dump.c -o dump && "
                  "./dump > steps") == 0);
  const systems::RunPlan plan = plan_of(settings);
  std::string planned;
  for (core::NodeId node = 0; node < 16; ++node) {
    const std::vector<hal::Step>& steps = plan.schedule()->schedule.table(node);
    planned.append(reinterpret_cast<const char*>(steps.data()), steps.size() * sizeof(hal::Step));
  }
  BOOST_TEST(!planned.empty());
  BOOST_TEST((read_file("steps") == planned));
}

BOOST_AUTO_TEST_CASE(tables_refuses_what_it_cannot_export) {
  check_refused("tables fabric.kind=highway fabric.nodes=4", {"has no schedule tables"});
  check_refused("tables fabric.kind=pops fabric.d=2 fabric.g=2 --name 2nd", {"--name 2nd"});
}

BOOST_AUTO_TEST_CASE(mapped_registers_are_words_from_the_base) {
  std::array<std::uint32_t, 48> registers{};
  registers[0x94 / 4] = 1;
  const lightloom_nic nic = lightloom_mapped_at(registers.data());
  BOOST_TEST(lightloom_send(&nic, 3, 0x100, 12, 7));
  BOOST_TEST(!lightloom_receive(&nic, 4, 0x200, 12));
  BOOST_TEST(
      std::ranges::equal(std::span(registers).subspan(0x80 / 4, 5), std::array{3U, 7U, 0x100U, 12U, 1U}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
