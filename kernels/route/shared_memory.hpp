#pragma once

#include <cstdint>

#include "lightloom/kernels/route/address_hash.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// One virtual processor's memory access in one step.
struct Access {
  std::uint32_t address = 0;
  std::uint32_t value = 0;  ///< The value to write, or the result of a read.
  bool writes = false;

  /// The size of the request in a batch: the cell, plus the value for a write.
  constexpr std::uint32_t words() const { return writes ? 2 : 1; }
};

struct SharedMemoryJob {
  hal::Array<Access> accesses;        ///< `slackness` accesses per step, in step order.
  hal::Array<std::uint32_t> module;   ///< This node's cells of the shared memory.
  hal::Array<std::uint32_t> outbox;   ///< One batch per destination: a length word, then the requests.
  hal::Array<std::uint32_t> inbox;    ///< One batch per source.
  hal::Array<std::uint32_t> reads;    ///< The number of reads sent to each node in this step.
  hal::Array<std::uint32_t> replies;  ///< The number of reads received from each node in this step.
  hal::Array<std::uint32_t> owners;   ///< The node that each virtual processor accesses in this step.
  AddressHash hash;
  std::uint32_t slackness = 1;
  std::uint32_t batch_words = 1;  ///< The capacity of each batch.
  std::uint32_t interval = 1;     ///< Operations per access; all but one are local.
};

/// Runs the node's virtual processors in steps. The accesses of a step take effect in order of node, then of
/// virtual processor, exactly as if one processor had made them all.
rt::Routine shared_memory(rt::Task& task);

}  // namespace lightloom::route
