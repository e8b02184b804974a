#include "lightloom/models/fabrics/pops/pops_access.hpp"

#include <utility>

namespace lightloom::fabrics {

PopsAccess::PopsAccess(const char* name, core::Context& shared, const PopsConfig& hardware, core::Time slot)
    : context(shared), config(hardware), slot_length(slot), network_(name, shared, hardware) {
  network_.attach(*this);
}

std::vector<core::ResourceUse> PopsAccess::usage() const {
  std::vector<core::ResourceUse> uses = network_.usage();
  const double ceiling = static_cast<double>(config.slot_timing().burst()) / static_cast<double>(slot_length);
  for (core::ResourceUse& use : uses) use.ceiling = ceiling;
  return uses;
}

bool PopsAccess::enqueue(core::PacketPtr packet) {
  const auto [index, is_new] = queues_.open(pair_of(*packet));
  if (is_new) queues_[index].first_since = context.now();
  queues_[index].packets.push(std::move(packet));
  return is_new;
}

bool PopsAccess::launch(std::uint64_t pair) {
  Queue& queue = queues_[queues_.index_of(pair)];
  const core::PacketPtr packet = queue.packets.pop();
  packet->delays.arbitration = context.now() - std::exchange(queue.first_since, context.now());
  const core::SlotRef slot{context.now() / slot_length, context.now()};
  network_.listen(packet->destination, packet->source / config.d, slot);
  network_.transmit(packet->source, packet->destination / config.d, slot, packet);
  if (!queue.packets.empty()) return true;
  queues_.close(pair);
  return false;
}

void PopsAccess::frame_arrived(core::NodeId node, core::PacketPtr frame) {
  sink().arrived_at(node, std::move(frame));
}

}  // namespace lightloom::fabrics
