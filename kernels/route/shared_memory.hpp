#pragma once

#include <cstdint>

#include "lightloom/kernels/route/address_hash.hpp"
#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::route {

/// What one virtual processor does in one step.
struct Access {
  std::uint32_t address = 0;
  std::uint32_t value = 0;  ///< What a write stores, or where a read puts its word.
  bool writes = false;

  /// In a batch: the cell, and a write's value.
  constexpr std::uint32_t words() const { return writes ? 2 : 1; }
};

struct SharedMemoryJob {
  hal::Array<Access> accesses;        ///< Step by step, `slackness` in each.
  hal::Array<std::uint32_t> module;   ///< This node's cells of the shared memory.
  hal::Array<std::uint32_t> outbox;   ///< A batch for each node: a word for its length, then its requests.
  hal::Array<std::uint32_t> inbox;    ///< A batch from each node.
  hal::Array<std::uint32_t> reads;    ///< For each node, the reads in this step's batch to it.
  hal::Array<std::uint32_t> replies;  ///< For each node, the reads in this step's batch from it.
  hal::Array<std::uint32_t>
      owners;  ///< For each virtual processor, the node that this step's access went to.
  AddressHash hash;
  std::uint32_t slackness = 1;
  std::uint32_t batch_words = 1;  ///< The room for each batch.
  std::uint32_t interval = 1;     ///< Operations an access; all but one are local.
};

/// Runs the node's virtual processors in steps. The accesses of a step take effect in the order of the
/// virtual processors' numbers, node by node, exactly as if one processor had made them all.
rt::Routine shared_memory(rt::Task& task);

}  // namespace lightloom::route
