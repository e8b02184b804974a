#include <cstddef>
#include <cstdlib>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/hal/nic_driver.h"
#include "lightloom/kernels/hal/slot_table.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {
namespace {

constexpr std::uint32_t number_of(auto enumerator) { return static_cast<std::uint32_t>(enumerator); }

static_assert(LIGHTLOOM_REG_NODE == number_of(hal::Register::node));
static_assert(LIGHTLOOM_REG_NODES == number_of(hal::Register::nodes));
static_assert(LIGHTLOOM_REG_FEATURES == number_of(hal::Register::features));
static_assert(LIGHTLOOM_REG_IRQ_PENDING == number_of(hal::Register::irq_pending));
static_assert(LIGHTLOOM_REG_IRQ_ENABLE == number_of(hal::Register::irq_enable));
static_assert(LIGHTLOOM_REG_SLOT_CONTROL == number_of(hal::Register::slot_control));
static_assert(LIGHTLOOM_REG_SLOT == number_of(hal::Register::slot));
static_assert(LIGHTLOOM_REG_SLOT_WINDOW == number_of(hal::Register::slot_window));
static_assert(LIGHTLOOM_REG_WORD_BYTES == number_of(hal::Register::word_bytes));
static_assert(LIGHTLOOM_REG_DATA_LOW == number_of(hal::Register::data_low));
static_assert(LIGHTLOOM_REG_DATA_HIGH == number_of(hal::Register::data_high));
static_assert(LIGHTLOOM_REG_LABEL == number_of(hal::Register::label));
static_assert(LIGHTLOOM_REG_SEND == number_of(hal::Register::send));
static_assert(LIGHTLOOM_REG_LISTEN == number_of(hal::Register::listen));
static_assert(LIGHTLOOM_REG_TAKE == number_of(hal::Register::take));
static_assert(LIGHTLOOM_REG_TABLE_ADDRESS == number_of(hal::Register::table_address));
static_assert(LIGHTLOOM_REG_TABLE_STEPS == number_of(hal::Register::table_steps));
static_assert(LIGHTLOOM_REG_CELLS_ADDRESS == number_of(hal::Register::cells_address));
static_assert(LIGHTLOOM_REG_PEER == number_of(hal::Register::peer));
static_assert(LIGHTLOOM_REG_TAG == number_of(hal::Register::tag));
static_assert(LIGHTLOOM_REG_ADDRESS == number_of(hal::Register::address));
static_assert(LIGHTLOOM_REG_LENGTH == number_of(hal::Register::length));
static_assert(LIGHTLOOM_REG_COMMAND == number_of(hal::Register::command));
static_assert(LIGHTLOOM_REG_MESSAGE_STATUS == number_of(hal::Register::message_status));
static_assert(LIGHTLOOM_REG_SENDS_PENDING == number_of(hal::Register::sends_pending));
static_assert(LIGHTLOOM_REG_RECEIVES_PENDING == number_of(hal::Register::receives_pending));
static_assert(LIGHTLOOM_REG_INBOX_MESSAGES == number_of(hal::Register::inbox_messages));
static_assert(LIGHTLOOM_REG_INBOX_READY == number_of(hal::Register::inbox_ready));
static_assert(LIGHTLOOM_REG_INBOX_BYTES == number_of(hal::Register::inbox_bytes));
static_assert(LIGHTLOOM_REG_INBOX_MISSING == number_of(hal::Register::inbox_missing));
static_assert(LIGHTLOOM_REG_INBOX_QUIET == number_of(hal::Register::inbox_quiet));
static_assert(LIGHTLOOM_REG_LATE_BYTES == number_of(hal::Register::late_bytes));
static_assert(LIGHTLOOM_REG_VOTES == number_of(hal::Register::votes));
static_assert(LIGHTLOOM_REG_ABORT == number_of(hal::Register::abort));
static_assert(LIGHTLOOM_FEATURE_SLOTS == hal::feature::slots);
static_assert(LIGHTLOOM_FEATURE_OFFLOAD == hal::feature::offload);
static_assert(LIGHTLOOM_FEATURE_MESSAGES == hal::feature::messages);
static_assert(LIGHTLOOM_IRQ_SLOT == hal::mask_of(hal::Irq::slot));
static_assert(LIGHTLOOM_IRQ_TABLE_DONE == hal::mask_of(hal::Irq::table_done));
static_assert(LIGHTLOOM_IRQ_MESSAGE == hal::mask_of(hal::Irq::message));
static_assert(LIGHTLOOM_SLOT_CONTROL_READY == hal::slot_control::ready);
static_assert(LIGHTLOOM_SLOT_CONTROL_RUN_TABLE == hal::slot_control::run_table);
static_assert(LIGHTLOOM_COMMAND_SEND == hal::command::send);
static_assert(LIGHTLOOM_COMMAND_RECEIVE == hal::command::receive);
static_assert(LIGHTLOOM_COMMAND_PROBE == hal::command::probe);
static_assert(LIGHTLOOM_COMMAND_BARRIER == hal::command::barrier);
static_assert(LIGHTLOOM_COMMAND_STAGE == hal::command::stage);
static_assert(LIGHTLOOM_COMMAND_UNSTAGE == hal::command::unstage);
static_assert(LIGHTLOOM_COMMAND_OPEN_INBOX == hal::command::open_inbox);
static_assert(LIGHTLOOM_COMMAND_POST == hal::command::post);
static_assert(LIGHTLOOM_COMMAND_POST_STAGED == hal::command::post_staged);
static_assert(LIGHTLOOM_COMMAND_EXCHANGE == hal::command::exchange);
static_assert(LIGHTLOOM_STATUS_CAN_SEND == hal::message_status::can_send);
static_assert(LIGHTLOOM_STATUS_CAN_RECEIVE == hal::message_status::can_receive);
static_assert(LIGHTLOOM_STATUS_FOUND == hal::message_status::found);
static_assert(LIGHTLOOM_STATUS_IN_BARRIER == hal::message_status::in_barrier);
static_assert(LIGHTLOOM_ACTION_TAKE_STORE == number_of(hal::Action::take_store));
static_assert(LIGHTLOOM_ACTION_TAKE_ADD == number_of(hal::Action::take_add));
static_assert(LIGHTLOOM_ACTION_COPY == number_of(hal::Action::copy));
static_assert(LIGHTLOOM_ACTION_ADD == number_of(hal::Action::add));
static_assert(LIGHTLOOM_ACTION_SEND == number_of(hal::Action::send));
static_assert(LIGHTLOOM_ACTION_LISTEN == number_of(hal::Action::listen));
static_assert(LIGHTLOOM_ALL_CHANNELS == hal::all_channels);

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
