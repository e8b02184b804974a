#include "lightloom/models/node/slot_clock.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/node/slot_unit.hpp"

namespace lightloom::node {

SlotClock::SlotClock(core::Context& context, core::SlottedFabric& fabric, const core::SlotTiming& timing)
    : context_(context), fabric_(fabric), timing_(timing), units_(fabric.nodes()) {
  fabric.attach(*this);
}

void SlotClock::node_is_ready() {
  if (++ready_ < units_.size()) return;
  epoch_ = context_.now();
  for (core::Probe* probe : context_.probes) probe->slot_clock_started(epoch_);
  for (const auto& [slot, units] : sleepers_) schedule(slot);
}

void SlotClock::wake(SlotUnit& unit, std::uint64_t slot) {
  const auto [sleepers, is_first] = sleepers_.try_emplace(slot);
  if (is_first && running()) schedule(slot);
  sleepers->second.push_back(&unit);
}

void SlotClock::forget(SlotUnit& unit) {
  for (auto& [slot, units] : sleepers_) std::erase(units, &unit);
}

void SlotClock::frame_arrived(core::NodeId node, core::PacketPtr frame) {
  units_[node]->receive(std::move(frame));
}

void SlotClock::frame_lost(const core::PacketPtr& frame, std::uint64_t slot, std::uint32_t event) {
  // As in SlotUnit::receive, the handle marks a broadcast that has been counted.
  if (std::exchange(frame->handle, 1) == 0) ++context_.activity.messages.dropped;
  context_.report(
      core::fault::link_down,
      fmt::format(
          "slot {}: the frame from node {} is lost because {}, and a fixed schedule cannot send it again",
          slot, frame->source, context_.failures.count_loss(event)));
}

void SlotClock::schedule(std::uint64_t slot) {
  context_.wheel.at<&SlotClock::defer_tick>(std::max(start_of(slot), context_.now()), *this, slot);
}

// The previous slot's frames arrive at this same time, so the tick is rescheduled to run after them.
void SlotClock::defer_tick(std::uint64_t slot) {
  context_.wheel.at<&SlotClock::tick>(context_.now(), *this, slot);
}

void SlotClock::tick(std::uint64_t slot) {
  const auto due = sleepers_.extract(slot);
  for (SlotUnit* unit : due.mapped()) unit->slot_began();
}

}  // namespace lightloom::node
