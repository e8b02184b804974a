#include "lightloom/testbench/models/node/firmware/timing.hpp"

#include <deque>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/models/node/elf_builder.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(instruction_timing)

using namespace lightloom;
using namespace lightloom::testbench;

BOOST_AUTO_TEST_CASE(hand_counted_sequences_take_the_cycles_of_the_manual) {
  std::deque<BareSystem> runs;
  for (const char* refill : {"1", "2", "3"})
    runs.emplace_back(two_nodes + as_firmware(test_image("timing")) + " node.refill_cycles=" + refill);
  systems::simulate();
  for (std::uint32_t refill = 1; refill <= runs.size(); ++refill) {
    BareSystem& run = runs[refill - 1];
    run.require_passed();
    const auto& log = run.job<TimingLog>();
    BOOST_TEST(log.count == 34U);
    for (const TimingLog::Sequence& sequence : std::span(log.sequences).first(log.count)) {
      BOOST_TEST(sequence.measured == sequence.cycles + refill * sequence.refills,
                 sequence.text.data()
                     << " takes " << sequence.measured << " cycles at a refill of " << refill);
    }
  }
}

/// The cycles from reset to the store that exits, which follows `code` and three more instructions.
double cycles_to_exit(std::vector<std::uint16_t> code, const std::string& settings = "",
                      const std::function<void(TinyElf&)>& set_vectors = {}) {
  // movw r0, #0x1018; movt r0, #0x4000; movs r1, #0; str r1, [r0]; bx lr
  code.insert(code.end(), {0xf241, 0x0018, 0xf2c4, 0x0000, 0x2100, 0x6001, 0x4770});
  TinyElf elf(code);
  if (set_vectors) set_vectors(elf);
  write_file("own.elf", elf.bytes());
  return run(two_nodes + as_firmware("own.elf ") + settings).number("time_ns") / 5 - 3;
}

BOOST_AUTO_TEST_CASE(an_exception_takes_12_cycles_each_way_and_6_to_chain) {
  const auto handlers_return = [](TinyElf& elf) {
    elf.vectors[11] = elf.vectors[14] = elf.vectors[15] =
        (TinyElf::entry + 2 * static_cast<std::uint32_t>(elf.code.size() - 1)) | 1;
  };
  BOOST_TEST(cycles_to_exit({0xdf00}, "", handlers_return) == 1 + 12 + 1 + 12);  // svc; bx lr
  // movw r0, #0xed04; movt r0, #0xe000; movs r1, #0x14; lsls r1, #24; str r1, [r0]: pends PendSV and SysTick
  BOOST_TEST(cycles_to_exit({0xf64e, 0x5004, 0xf2ce, 0x0000, 0x2114, 0x0609, 0x6001}, "", handlers_return) ==
             4 + 2 + 12 + 1 + 6 + 1 + 12);
}

BOOST_AUTO_TEST_CASE(wait_states_delay_branches_and_reads_of_the_flash) {
  // movs r1, #10; 1: subs r1, #1; bne 1b
  const std::vector<std::uint16_t> loop{0x210a, 0x3901, 0xd1fd};
  BOOST_TEST(cycles_to_exit(loop) == 1 + 10 * 2 + 9 * 2);
  BOOST_TEST(cycles_to_exit(loop, "node.flash_wait_states=3") == 1 + 10 * 2 + 9 * (2 + 3));
  // ldr r1, [pc, #0]
  BOOST_TEST(cycles_to_exit({0x4900}, "node.flash_wait_states=3") == 2 + 3);
  // A line holds eight NOPs, so its prefetch stalls the core only if it takes more than 8 cycles.
  const std::vector<std::uint16_t> nops(32, 0xbf00);
  BOOST_TEST(cycles_to_exit(nops, "node.flash_wait_states=7") == 32);
  BOOST_TEST(cycles_to_exit(nops, "node.flash_wait_states=9") == 4 * 10);
}

BOOST_AUTO_TEST_SUITE_END()
