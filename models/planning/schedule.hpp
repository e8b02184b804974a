#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/kernels/hal/slot_table.hpp"

namespace lightloom::planning {

using NodeId = std::uint32_t;
using Slot = std::uint32_t;

/// A run of cells that fits one frame.
struct Lane {
  std::uint32_t cell = 0;
  std::uint16_t words = 1;
  std::uint16_t tag = 0;

  Lane moved_by(std::uint32_t cells) const { return {cell + cells, words, tag}; }
};

/// Cuts a row of `problems` vectors into lanes of at most `words_per_frame`, tagged with their problem.
std::vector<Lane> lanes_of_row(std::uint32_t problems, std::uint32_t vector_length,
                               std::uint32_t words_per_frame);

/// One table a node. Steps may be added in any order; `finish` puts them in running order.
class Schedule {
 public:
  explicit Schedule(NodeId nodes = 0) : tables_(nodes) {}

  /// A label for a new packet. A relay sends a packet on under the label that it came with.
  std::uint32_t new_packet() { return packets_++; }

  void send(NodeId node, Slot slot, std::uint16_t channel, Lane from, std::uint32_t packet);
  /// Listens in `slot`, and puts the frame into the cells before the sends of the slot after.
  void receive(NodeId node, Slot slot, std::uint16_t channel, Lane into, std::uint32_t packet,
               hal::Action take);
  /// Copies or adds the cells from `from_cell` on, after the takes of `slot` and before its sends.
  void local(NodeId node, Slot slot, hal::Action action, Lane into, std::uint32_t from_cell);

  void finish();

  NodeId nodes() const { return static_cast<NodeId>(tables_.size()); }
  const std::vector<hal::Step>& table(NodeId node) const { return tables_[node]; }
  /// The slots planned. A run counts its own at the hardware.
  Slot slots() const { return slots_; }
  /// The cells that a node needs.
  std::uint32_t cells() const { return cells_; }

 private:
  void append(NodeId node, const hal::Step& step);

  std::vector<std::vector<hal::Step>> tables_;
  std::uint32_t packets_ = 0;
  std::uint32_t cells_ = 0;
  Slot slots_ = 0;
};

}  // namespace lightloom::planning
