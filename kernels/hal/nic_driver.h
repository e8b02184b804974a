/* A C99 driver for the network interface (NIC). No function blocks: if one returns false, retry it after the
   next interrupt. Buffer addresses are those seen by the NIC's DMA engine. */
#ifndef LIGHTLOOM_KERNELS_HAL_NIC_DRIVER_H
#define LIGHTLOOM_KERNELS_HAL_NIC_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#include "lightloom/kernels/hal/nic_registers.h"

/* Register access. Firmware that is compiled for the host supplies its own two functions. */
struct lightloom_nic {
  uint32_t (*read)(void* context, uint32_t offset);
  void (*write)(void* context, uint32_t offset, uint32_t value);
  void* context;
};

static inline uint32_t lightloom_mapped_read(void* base, uint32_t offset) {
  return ((volatile uint32_t*)base)[offset / 4];
}

static inline void lightloom_mapped_write(void* base, uint32_t offset, uint32_t value) {
  ((volatile uint32_t*)base)[offset / 4] = value;
}

/* Returns a handle for registers that are memory-mapped at `base`. */
static inline struct lightloom_nic lightloom_mapped_at(void* base) {
  const struct lightloom_nic nic = {lightloom_mapped_read, lightloom_mapped_write, base};
  return nic;
}

static inline uint32_t lightloom_read(const struct lightloom_nic* nic, uint32_t offset) {
  return nic->read(nic->context, offset);
}

static inline void lightloom_write(const struct lightloom_nic* nic, uint32_t offset, uint32_t value) {
  nic->write(nic->context, offset, value);
}

/* Interrupts */

static inline void lightloom_enable_irqs(const struct lightloom_nic* nic, uint32_t mask) {
  lightloom_write(nic, LIGHTLOOM_REG_IRQ_ENABLE, lightloom_read(nic, LIGHTLOOM_REG_IRQ_ENABLE) | mask);
}

/* Clears and returns the pending interrupts. Call it before reading NIC state, or an event may be lost. */
static inline uint32_t lightloom_acknowledge(const struct lightloom_nic* nic) {
  const uint32_t pending = lightloom_read(nic, LIGHTLOOM_REG_IRQ_PENDING);
  lightloom_write(nic, LIGHTLOOM_REG_IRQ_PENDING, pending);
  return pending;
}

/* Contexts and errors */

/* Selects the caller's context, which has its own counts of pending buffers and its own errors. If several
   tasks use the NIC, each calls this and then the other functions inside one critical section. With
   `reports_errors`, a lost message or a bad frame does not end the run, and a send is done only when its
   message has arrived. */
static inline void lightloom_select_context(const struct lightloom_nic* nic, uint8_t context, uint8_t stream,
                                            bool reports_errors) {
  lightloom_write(nic, LIGHTLOOM_REG_CONTEXT,
                  context | (uint32_t)stream << LIGHTLOOM_CONTEXT_STREAM_SHIFT |
                      (reports_errors ? LIGHTLOOM_CONTEXT_REPORTS_ERRORS : 0U));
}

/* Clears and returns the context's LIGHTLOOM_ERROR_ bits. If there are any, sets `peer` from the latest. */
static inline uint32_t lightloom_take_errors(const struct lightloom_nic* nic, uint32_t* peer) {
  const uint32_t errors = lightloom_read(nic, LIGHTLOOM_REG_ERROR_STATUS);
  if (errors == 0) return 0;
  *peer = lightloom_read(nic, LIGHTLOOM_REG_ERROR_PEER);
  lightloom_write(nic, LIGHTLOOM_REG_ERROR_STATUS, errors);
  return errors;
}

/* Messages */

static inline bool lightloom_status_has(const struct lightloom_nic* nic, uint32_t mask) {
  return (lightloom_read(nic, LIGHTLOOM_REG_MESSAGE_STATUS) & mask) != 0;
}

static inline void lightloom_post(const struct lightloom_nic* nic, uint32_t command, uint32_t peer,
                                  uint32_t address, uint32_t bytes) {
  lightloom_write(nic, LIGHTLOOM_REG_PEER, peer);
  lightloom_write(nic, LIGHTLOOM_REG_ADDRESS, address);
  lightloom_write(nic, LIGHTLOOM_REG_LENGTH, bytes);
  lightloom_write(nic, LIGHTLOOM_REG_COMMAND, command);
}

/* The buffer must not change until lightloom_sends_done returns true. */
static inline bool lightloom_send(const struct lightloom_nic* nic, uint32_t destination, uint32_t address,
                                  uint32_t bytes, uint32_t tag) {
  if (!lightloom_status_has(nic, LIGHTLOOM_STATUS_CAN_SEND)) return false;
  lightloom_write(nic, LIGHTLOOM_REG_TAG, tag);
  lightloom_post(nic, LIGHTLOOM_COMMAND_SEND, destination, address, bytes);
  return true;
}

/* Posts a buffer for the next message from `source`. A message longer than the buffer is a fault. */
static inline bool lightloom_receive(const struct lightloom_nic* nic, uint32_t source, uint32_t address,
                                     uint32_t bytes) {
  if (!lightloom_status_has(nic, LIGHTLOOM_STATUS_CAN_RECEIVE)) return false;
  lightloom_post(nic, LIGHTLOOM_COMMAND_RECEIVE, source, address, bytes);
  return true;
}

/* Withdraws the context's latest receive from `source`, unless its message has begun to arrive. */
static inline void lightloom_cancel_receive(const struct lightloom_nic* nic, uint32_t source) {
  lightloom_post(nic, LIGHTLOOM_COMMAND_CANCEL_RECEIVE, source, 0, 0);
}

static inline bool lightloom_sends_done(const struct lightloom_nic* nic) {
  return lightloom_read(nic, LIGHTLOOM_REG_SENDS_PENDING) == 0;
}

static inline bool lightloom_receives_done(const struct lightloom_nic* nic) {
  return lightloom_read(nic, LIGHTLOOM_REG_RECEIVES_PENDING) == 0;
}

/* Looks for a message with `tag` that is the next from its source and has no receive posted. */
static inline bool lightloom_probe(const struct lightloom_nic* nic, uint32_t tag, uint32_t* source,
                                   uint32_t* bytes) {
  lightloom_write(nic, LIGHTLOOM_REG_TAG, tag);
  lightloom_write(nic, LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_PROBE);
  if (!lightloom_status_has(nic, LIGHTLOOM_STATUS_FOUND)) return false;
  *source = lightloom_read(nic, LIGHTLOOM_REG_PEER);
  *bytes = lightloom_read(nic, LIGHTLOOM_REG_LENGTH);
  return true;
}

static inline void lightloom_enter_barrier(const struct lightloom_nic* nic) {
  lightloom_write(nic, LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_BARRIER);
}

static inline bool lightloom_barrier_passed(const struct lightloom_nic* nic) {
  return !lightloom_status_has(nic, LIGHTLOOM_STATUS_IN_BARRIER);
}

/* BSP exchanges. In each superstep, every node opens its inbox, posts to other inboxes, and enters the
   exchange. Once lightloom_barrier_passed returns true, its posted buffers are free and its inbox is
   announced. */

/* Starts copying data to the fabric's buffer for this node, if the fabric has one. */
static inline void lightloom_stage(const struct lightloom_nic* nic, uint32_t address, uint32_t bytes) {
  lightloom_post(nic, LIGHTLOOM_COMMAND_STAGE, 0, address, bytes);
}

static inline void lightloom_unstage(const struct lightloom_nic* nic) {
  lightloom_write(nic, LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_UNSTAGE);
}

/* The inbox must be aligned to 8 bytes, and the previous one must be complete. */
static inline void lightloom_open_inbox(const struct lightloom_nic* nic, uint32_t address, uint32_t bytes) {
  lightloom_post(nic, LIGHTLOOM_COMMAND_OPEN_INBOX, 0, address, bytes);
}

static inline bool lightloom_post_to_inbox(const struct lightloom_nic* nic, uint32_t destination,
                                           uint32_t address, uint32_t bytes, uint32_t tag, bool staged) {
  if (!lightloom_status_has(nic, LIGHTLOOM_STATUS_CAN_SEND)) return false;
  lightloom_write(nic, LIGHTLOOM_REG_TAG, tag);
  lightloom_post(nic, staged ? LIGHTLOOM_COMMAND_POST_STAGED : LIGHTLOOM_COMMAND_POST, destination, address,
                 bytes);
  return true;
}

static inline void lightloom_enter_exchange(const struct lightloom_nic* nic, uint8_t vote) {
  lightloom_write(nic, LIGHTLOOM_REG_TAG, vote);
  lightloom_write(nic, LIGHTLOOM_REG_COMMAND, LIGHTLOOM_COMMAND_EXCHANGE);
}

/* The bitwise OR of all nodes' votes. */
static inline uint32_t lightloom_votes(const struct lightloom_nic* nic) {
  return lightloom_read(nic, LIGHTLOOM_REG_VOTES);
}

static inline uint32_t lightloom_inbox_messages(const struct lightloom_nic* nic) {
  return lightloom_read(nic, LIGHTLOOM_REG_INBOX_MESSAGES);
}

/* True once the first `messages` messages of the inbox are completely in memory. */
static inline bool lightloom_inbox_holds(const struct lightloom_nic* nic, uint32_t messages) {
  return lightloom_read(nic, LIGHTLOOM_REG_INBOX_READY) >= messages;
}

/* A message's data follows its envelope, and the next envelope follows the data, padded to 8 bytes. */
static inline const struct lightloom_envelope* lightloom_next_envelope(
    const struct lightloom_envelope* envelope) {
  return (const struct lightloom_envelope*)((const uint64_t*)(envelope + 1) + (envelope->bytes + 7U) / 8U);
}

/* Fixed schedules */

/* Runs a table on a NIC with LIGHTLOOM_FEATURE_OFFLOAD, which raises LIGHTLOOM_IRQ_TABLE_DONE at the end. */
static inline void lightloom_offload_table(const struct lightloom_nic* nic, uint32_t steps_address,
                                           uint32_t steps, uint32_t cells_address, uint32_t word_bytes) {
  lightloom_write(nic, LIGHTLOOM_REG_WORD_BYTES, word_bytes);
  lightloom_write(nic, LIGHTLOOM_REG_TABLE_ADDRESS, steps_address);
  lightloom_write(nic, LIGHTLOOM_REG_TABLE_STEPS, steps);
  lightloom_write(nic, LIGHTLOOM_REG_CELLS_ADDRESS, cells_address);
  lightloom_write(nic, LIGHTLOOM_REG_SLOT_CONTROL, LIGHTLOOM_SLOT_CONTROL_RUN_TABLE);
}

/* Starts a table that the processor runs. Call lightloom_run_slot on each LIGHTLOOM_IRQ_SLOT. */
static inline void lightloom_start_table(const struct lightloom_nic* nic, const struct lightloom_table* table,
                                         uint32_t word_bytes) {
  lightloom_write(nic, LIGHTLOOM_REG_WORD_BYTES, word_bytes);
  if (table->count > 0) lightloom_write(nic, LIGHTLOOM_REG_SLOT, table->steps->slot);
  lightloom_write(nic, LIGHTLOOM_REG_SLOT_CONTROL, LIGHTLOOM_SLOT_CONTROL_READY);
}

static inline void lightloom_send_cells(const struct lightloom_nic* nic, const struct lightloom_step* step,
                                        const int64_t* cells) {
  for (uint32_t word = 0; word < step->words; ++word) {
    lightloom_write(nic, LIGHTLOOM_REG_DATA_LOW, (uint32_t)cells[step->cell + word]);
    lightloom_write(nic, LIGHTLOOM_REG_DATA_HIGH, (uint32_t)((uint64_t)cells[step->cell + word] >> 32));
  }
  lightloom_write(nic, LIGHTLOOM_REG_LABEL, step->operand);
  lightloom_write(nic, LIGHTLOOM_REG_SEND, (uint32_t)step->tag << 16 | step->channel);
}

static inline void lightloom_update_cells(const struct lightloom_nic* nic, const struct lightloom_step* step,
                                          int64_t* cells) {
  const bool is_local = step->action == LIGHTLOOM_ACTION_COPY || step->action == LIGHTLOOM_ACTION_ADD;
  const bool adds = step->action == LIGHTLOOM_ACTION_TAKE_ADD || step->action == LIGHTLOOM_ACTION_ADD;
  if (!is_local) lightloom_write(nic, LIGHTLOOM_REG_TAKE, step->operand);
  for (uint32_t word = 0; word < step->words; ++word) {
    uint64_t value =
        is_local ? (uint64_t)cells[step->operand + word] : lightloom_read(nic, LIGHTLOOM_REG_DATA_LOW);
    if (!is_local) value |= (uint64_t)lightloom_read(nic, LIGHTLOOM_REG_DATA_HIGH) << 32;
    if (adds) value += (uint64_t)cells[step->cell + word];
    cells[step->cell + word] = (int64_t)value;
  }
}

/* Runs the steps of the current slot, and removes them from `rest`. */
static inline void lightloom_run_slot(const struct lightloom_nic* nic, struct lightloom_table* rest,
                                      int64_t* cells) {
  const uint32_t slot = rest->count > 0 ? rest->steps->slot : 0;
  for (; rest->count > 0 && rest->steps->slot == slot; ++rest->steps, --rest->count) {
    if (rest->steps->action == LIGHTLOOM_ACTION_LISTEN) {
      lightloom_write(nic, LIGHTLOOM_REG_LISTEN, rest->steps->channel);
    } else if (rest->steps->action == LIGHTLOOM_ACTION_SEND) {
      lightloom_send_cells(nic, rest->steps, cells);
    } else {
      lightloom_update_cells(nic, rest->steps, cells);
    }
  }
  if (rest->count > 0) lightloom_write(nic, LIGHTLOOM_REG_SLOT, rest->steps->slot);
}

#endif
