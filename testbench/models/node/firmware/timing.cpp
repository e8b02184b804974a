// The counts come from the instruction table and its notes in the Cortex-M3 Technical Reference Manual.

#include "lightloom/testbench/models/node/firmware/timing.hpp"

#include <cstring>

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"

namespace lightloom::testbench {
namespace {

void record(TimingLog& log, const char* text, std::uint32_t cycles, std::uint32_t refills,
            std::uint32_t elapsed) {
  TimingLog::Sequence& sequence = log.sequences[log.count++];
  std::strncpy(sequence.text.data(), text, sequence.text.size() - 1);
  sequence.cycles = cycles;
  sequence.refills = refills;
  sequence.measured = elapsed - 4;  // The first read of the counter, and the two NOPs.
}

// Each sequence starts with r0 pointing to words that hold their own address, r1 = 3, r2 = 4 and
// r3 = 2^31 - 1. The NOPs keep it from overlapping with the reads of the counter.
#define SEQUENCE(text, cycles, refills)                                                               \
  {                                                                                                   \
    std::array<void*, 8> words;                                                                       \
    words.fill(static_cast<void*>(words.data()));                                                     \
    std::uint32_t elapsed = 0;                                                                        \
    asm volatile("mov r0, %1; movs r1, #3; movs r2, #4; mvn r3, #0x80000000; ldr r8, [%2]; nop;" text \
                 "; nop; ldr %0, [%2]; sub %0, r8"                                                    \
                 : "=r"(elapsed)                                                                      \
                 : "r"(words.data()), "r"(cortex_m::board_base)                                       \
                 : "r0", "r1", "r2", "r3", "r4", "r8", "lr", "cc", "memory");                         \
    record(log, text, cycles, refills, elapsed);                                                      \
  }

void time_arithmetic(TimingLog& log) {
  SEQUENCE("adds r1, r2; eor r1, r2, r3, lsl #3; uxtb r1, r2; clz r1, r2", 4, 0)
  SEQUENCE("muls r1, r2; mul r4, r1, r2", 2, 0)
  SEQUENCE("mla r1, r2, r2, r1; mls r1, r2, r2, r1", 4, 0)
  SEQUENCE("umull r0, r4, r1, r2", 3, 0)
  SEQUENCE("smull r0, r4, r3, r3", 5, 0)
  SEQUENCE("umlal r0, r4, r1, r2", 4, 0)
  SEQUENCE("smlal r0, r4, r3, r3", 7, 0)
  SEQUENCE("udiv r4, r1, r2", 2, 0)
  SEQUENCE("mvn r3, #0; movs r1, #1; udiv r4, r3, r1", 2 + 12, 0)
}

void time_accesses(TimingLog& log) {
  SEQUENCE("ldr r1, [r0]", 2, 0)
  SEQUENCE("str r1, [r0]", 2, 0)
  SEQUENCE("ldr r1, [r0]; ldr r2, [r0, #4]; ldrb r3, [r0, #8]", 2 + 1 + 1, 0)
  SEQUENCE("ldr r1, [r0]; ldr r2, [r1]", 2 + 2, 0)
  SEQUENCE("ldr r1, [r0, r2]; str r1, [r0, #20]", 2 + 1, 0)
  SEQUENCE("ldr r1, [r0]; adds r3, #0; ldr r2, [r0]", 2 + 1 + 2, 0)
  SEQUENCE("ldrd r1, r2, [r0]; strd r1, r2, [r0]", 3 + 3, 0)
  SEQUENCE("ldm r0, {r1, r2, r3, r4}", 1 + 4, 0)
  SEQUENCE("push {r1, r2, r3}; pop {r1, r2, r3}", 4 + 4, 0)
  SEQUENCE("ldr r1, [r0, #2]", 2 + 1, 0)
  SEQUENCE("ldr r1, [r0, #1]", 2 + 2, 0)
  SEQUENCE("strh r1, [r0, #1]", 2 + 1, 0)
  SEQUENCE("ldrex r1, [r0]; nop; strex r2, r1, [r0]", 2 + 1 + 2, 0)
}

void time_branches(TimingLog& log) {
  SEQUENCE("b 1f; 1:", 1, 1)
  SEQUENCE("cmp r1, #3; bne 1f; nop; 1:", 3, 0)
  SEQUENCE("cmp r1, #3; beq 1f; nop; 1:", 2, 1)
  SEQUENCE("cbnz r1, 1f; nop; 1: cbz r1, 2f; nop; 2:", 1 + 1 + 1, 1)
  SEQUENCE("bl 1f; b 2f; 1: bx lr; 2:", 3, 3)
  SEQUENCE("bl 1f; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:", 1 + 3 + 3 + 1, 3)
  SEQUENCE("movs r1, #0; tbb [pc, r1]; .byte 1, 1", 1 + 2, 1)
  // Three turns of the loop of a sum: 6 to 8 cycles each, less the last refill.
  SEQUENCE("1: ldr r4, [r0]; adds r2, r4; subs r1, #1; bne 1b", 3 * 5, 2)
  SEQUENCE("cmp r1, #3; ite eq; ldreq r2, [r0]; ldrne r2, [r0]", 1 + 1 + 2 + 1, 0)
  SEQUENCE("cmp r1, #3; ittt ne; addne r2, #1; udivne r2, r3, r1; addne r2, #1", 1 + 1 + 3, 0)
  SEQUENCE("cmp r1, #3; ite ne; addne r2, #1; beq 1f; nop; 1:", 1 + 1 + 1 + 1, 1)
  SEQUENCE("yield; wfe; yield.w; wfe.w; dmb", 5, 0)
}

}  // namespace

rt::Routine time_sequences(rt::Task& task) {
  auto& log = task.memory().job<TimingLog>();
  time_arithmetic(log);
  time_accesses(log);
  time_branches(log);
  co_return;
}

}  // namespace lightloom::testbench
