#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/models/node/elf_builder.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(firmware_faults)

using namespace lightloom::testbench;

const std::string four_cores = "fabric.kind=pops fabric.d=2 fabric.g=2 node.cpu=cortex-m3 ";

constexpr std::uint16_t r0_is_0 = 0x2000;         // movs r0, #0
constexpr std::uint16_t r0_is_1 = 0x2001;         // movs r0, #1
constexpr std::uint16_t shift_r0_by_30 = 0x0780;  // lsls r0, r0, #30: turns 1 into the NIC's address
constexpr std::uint16_t shift_r0_by_28 = 0x0700;  // lsls r0, r0, #28
constexpr std::uint16_t load_r1 = 0x6801;         // ldr r1, [r0]
constexpr std::uint16_t store_r1 = 0x6001;        // str r1, [r0]
constexpr std::uint16_t jump_to_r0 = 0x4700;      // bx r0
constexpr std::uint16_t spin = 0xe7fe;            // b .
constexpr std::uint16_t undefined = 0xde00;       // udf #0
constexpr std::uint16_t service_call = 0xdf00;    // svc #0

void check_ends(const TinyElf& elf, std::string_view status, std::initializer_list<std::string_view> words,
                const std::string& more = "") {
  write_file("own.elf", elf.bytes());
  const Outcome outcome = run(four_cores + "node.firmware=own.elf " + more);
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.text("status") == status);
  for (const std::string_view word : words)
    BOOST_TEST(outcome.says(word), word << " is not in " << outcome.err);
}

void check_fault(const std::vector<std::uint16_t>& code, std::initializer_list<std::string_view> words) {
  check_ends(TinyElf(code), "firmware-fault", words);
}

BOOST_AUTO_TEST_CASE(the_one_node_that_faults_is_named) {
  // The code reads the node number, and then executes: cmp r1, #2; bne . ; udf
  check_fault({r0_is_1, shift_r0_by_30, load_r1, 0x2902, 0xd1fe, undefined},
              {"on node 2 stopped at 0x0000008a", "0xde00 is undefined"});
}

BOOST_AUTO_TEST_CASE(bad_addresses_are_named) {
  check_fault({r0_is_1, shift_r0_by_28, load_r1}, {"node 0", "at 0x00000084", "read 0x10000000"});
  check_fault({r0_is_1, shift_r0_by_28, store_r1}, {"at 0x00000084", "wrote to 0x10000000"});
  check_fault({r0_is_0, store_r1}, {"at 0x00000082", "wrote to flash"});
  check_fault({r0_is_0, jump_to_r0}, {"at 0x00000082", "jumped to 0x00000000", "null pointer"});
  // adds r0, #1
  check_fault({r0_is_1, shift_r0_by_28, 0x3001, jump_to_r0}, {"at 0x00000086", "jumped to 0x10000000"});
  // push {r0}; b back
  check_fault({0xb401, 0xe7fd}, {"at 0x00000080", "stack has overflowed"});
}

BOOST_AUTO_TEST_CASE(misused_registers_are_named) {
  // ldrb r1, [r0]
  check_fault({r0_is_1, shift_r0_by_30, 0x7801}, {"at 0x00000084", "0x40000000", "32-bit word"});
  // movw r0, #0xed94; movt r0, #0xe000: the MPU
  check_fault({0xf64e, 0x5094, 0xf2ce, 0x0000, store_r1}, {"at 0x00000088", "0xe000ed94", "no register"});
  check_fault({r0_is_1, shift_r0_by_30, store_r1, spin}, {"node 0", "register 0x0"});
}

BOOST_AUTO_TEST_CASE(other_processors_instructions_and_bad_exceptions_are_named) {
  check_fault({0xee30, 0x0a00}, {"at 0x00000080", "coprocessor"});  // vadd.f32
  check_fault({0xfa80, 0xf040}, {"at 0x00000080", "undefined"});    // uadd8, of a Cortex-M4
  check_fault({0xfa52, 0xf283}, {"at 0x00000080", "undefined"});    // uxtab, which QEMU accepts
  check_fault({0xbe00}, {"at 0x00000080", "breakpoint"});
  check_fault({service_call}, {"at 0x00000080", "exception 11 has no handler"});
  check_fault({0xb672, service_call}, {"at 0x00000082", "masked"});  // cpsid i

  TinyElf arm_state({spin});
  arm_state.vectors[1] = TinyElf::entry;
  check_ends(arm_state, "firmware-fault", {"at 0x00000080", "Thumb bit"});
}

BOOST_AUTO_TEST_CASE(a_fault_that_its_handler_does_not_recover_from_is_reported_with_its_registers) {
  // movs r0, #1; ldm r0!, {r1, r2}; then the handler
  for (const std::uint16_t handler : {std::uint16_t{0xbe00}, std::uint16_t{0xbf30}, spin, undefined}) {
    TinyElf elf({r0_is_1, 0xc806, handler});
    elf.vectors[3] = (TinyElf::entry + 4) | 1;
    check_ends(elf, "firmware-fault",
               {"at 0x00000082", "unaligned address 0x00000001", "r0=0x1 ", "sp=0x20004000"},
               "node.max_instructions=1000");
  }
  // cmp r0, r0; it eq; uxtabeq r2, r2, r3
  check_fault({0x4280, 0xbf08, 0xfa52, 0xf283, spin}, {"at 0x00000084", "0xfa52f283 is undefined"});
}

BOOST_AUTO_TEST_CASE(firmware_that_never_ends_is_stopped) {
  check_fault({r0_is_0, spin}, {"at 0x00000082", "has not ended", "node.max_instructions"});
  // yield; wfe; b back
  check_ends(TinyElf({0xbf10, 0xbf20, 0xe7fc}), "firmware-fault", {"node 0", "after 300 instructions"},
             "node.max_instructions=300");
  check_ends(TinyElf({r0_is_0, 0xbf30, spin}), "stall",
             {"on node 0", "waits at 0x00000082 for an interrupt"});
}

BOOST_AUTO_TEST_CASE(an_exit_is_judged_by_its_code_and_its_data) {
  // movw r0, #0x1018; movt r0, #0x4000; movs r1, #code
  const auto exits_with = [](std::uint16_t code) {
    return TinyElf(
        {0xf241, 0x0018, 0xf2c4, 0x0000, static_cast<std::uint16_t>(0x2100 | code), store_r1, spin});
  };
  check_ends(exits_with(7), "firmware-fault", {"at 0x0000008a", "exited with code 7"});
  check_ends(exits_with(0), "wrong-data", {});
  BOOST_TEST(run(four_cores + "node.firmware=own.elf").number("time_ns") ==
             15);  // Three instructions at 200 MHz.
}

/// Fills the first KiB of the node's memory with the word -1, 0 or 1, and exits with code 0.
TinyElf overwrites_its_job(int word) {
  std::vector<std::uint16_t> code{0x2006, shift_r0_by_28,  // movs r0, #6: the node's memory
                                  static_cast<std::uint16_t>(0x2100 | (word + 1)),  // movs r1, #word + 1
                                  0x3901};                                          // subs r1, #1
  code.insert(code.end(), 256, 0xc002);                                             // stm r0!, {r1}
  code.insert(code.end(), {0xf241, 0x0018, 0xf2c4, 0x0000, 0x2100, store_r1, spin});
  return TinyElf(code);
}

BOOST_AUTO_TEST_CASE(firmware_that_overwrites_its_job_has_wrong_data) {
  for (const std::string workload :
       {"sum", "sum workload.algorithm=tree", "all-reduce", "prefix-sum",
        "prefix-sum workload.algorithm=doubling", "all-to-all", "all-to-all workload.algorithm=shifts",
        "broadcast", "permute", "sort", "sort workload.algorithm=bitonic", "shared-memory", "periodic"}) {
    BOOST_TEST_CONTEXT(workload) {
      const std::string kind = "workload.kind=" + workload;
      check_ends(overwrites_its_job(-1), "wrong-data", {"has overwritten its job"}, kind);
      check_ends(overwrites_its_job(0), "wrong-data", {}, kind);
      check_ends(overwrites_its_job(1), "wrong-data", {}, kind);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_small_arena_and_a_short_slot_fail_as_they_do_natively) {
  const Outcome cramped = run(four_cores + "node.frame_bytes=64");
  BOOST_TEST(cramped.text("status") == "firmware-fault");
  BOOST_TEST(cramped.says("64 bytes of its frame arena"));
  BOOST_TEST(run(four_cores + "fabric.slot_ns=500").text("status") == "missed-deadline");
}

void check_file_refused(const std::string& bytes, std::initializer_list<std::string_view> words) {
  write_file("own.elf", bytes);
  check_refused("run " + four_cores + "node.firmware=own.elf", words);
}

BOOST_AUTO_TEST_CASE(files_that_no_node_can_run_are_refused) {
  const auto changed = [](auto change) {
    TinyElf elf({spin});
    change(elf);
    return elf.bytes();
  };
  check_file_refused(changed([](TinyElf& elf) { elf.header.e_machine = EM_RISCV; }),
                     {"own.elf", "node 0", "at 0x00000081", "RISC-V"});
  check_file_refused(changed([](TinyElf& elf) { elf.header.e_type = ET_REL; }), {"not linked"});
  check_file_refused(changed([](TinyElf& elf) { elf.segment.p_paddr = 0x0800'0000; }),
                     {"0x08000000", "flash"});
  check_file_refused(changed([](TinyElf& elf) { elf.segment.p_filesz = ~0U; }), {"flash"});
  check_file_refused(changed([](TinyElf& elf) { elf.segment.p_paddr = 0x8000; }), {"no vector table"});
  check_file_refused(changed([](TinyElf& elf) { elf.segment.p_offset = ~0U; }), {"truncated"});
  check_file_refused(changed([](TinyElf& elf) { elf.header.e_phoff = ~0U; }), {"truncated"});
  check_file_refused(TinyElf({spin}).bytes().substr(0, 30), {"truncated"});
  check_file_refused("", {"not an ELF file"});
  check_file_refused(":00000001FF\n", {"not an ELF file"});
  check_refused("run " + four_cores + "node.firmware=absent.elf", {"absent.elf", "No such file"});
  check_refused("run " + four_cores + "node.firmware=.", {"directory"});
  check_refused("run " + four_cores + "node.firmware=" LIGHTLOOM_BUILD_DIR "/bin/lightloom",
                {"node 0", "64-bit", "not for a Cortex-M3"});
}

BOOST_AUTO_TEST_CASE(settings_that_cannot_work_are_refused_with_the_fix) {
  check_refused("run " + four_cores + "node.cpu=native node.firmware=own.elf", {"needs node.cpu=cortex-m3"});
  check_refused("run " + four_cores + "fabric.d=64 fabric.g=32", {"at most 1024 nodes"});
  // The built-in registry does not include the Unicorn emulator.
  BOOST_CHECK_EXCEPTION(
      plan_of(four_cores + "seed=1"), std::invalid_argument, [](const std::exception& error) {
        return std::string_view(error.what()).find("-DLIGHTLOOM_CORTEX_M3=ON") != std::string_view::npos;
      });
}

BOOST_AUTO_TEST_SUITE_END()
