#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/slot_timing.hpp"

namespace lightloom::node {

class SlotUnit;

/// The clock shared by the NICs of a slotted fabric. Slot 0 starts when the last NIC is ready, as if by a
/// wired AND. The clock ticks only in slots that some node has requested.
class SlotClock final : core::FrameSink {
 public:
  SlotClock(core::Context& context, core::SlottedFabric& fabric, const core::SlotTiming& timing);

  core::SlottedFabric& fabric() const { return fabric_; }
  const core::SlotTiming& timing() const { return timing_; }
  bool running() const { return epoch_ != core::never; }
  core::Time start_of(std::uint64_t slot) const { return epoch_ + slot * timing_.length(); }

  void attach(core::NodeId node, SlotUnit& unit) { units_[node] = &unit; }
  void node_is_ready();
  /// Calls `unit.slot_began()` at the start of `slot`, or now if that time has passed.
  void wake(SlotUnit& unit, std::uint64_t slot);
  /// Cancels the unit's wake-up requests.
  void forget(SlotUnit& unit);

 private:
  void frame_arrived(core::NodeId node, core::PacketPtr frame) override;
  void frame_lost(const core::PacketPtr& frame, std::uint64_t slot, std::uint32_t event) override;
  void schedule(std::uint64_t slot);
  void defer_tick(std::uint64_t slot);
  void tick(std::uint64_t slot);

  core::Context& context_;
  core::SlottedFabric& fabric_;
  core::SlotTiming timing_;
  std::vector<SlotUnit*> units_;
  std::map<std::uint64_t, std::vector<SlotUnit*>> sleepers_;
  core::NodeId ready_ = 0;
  core::Time epoch_ = core::never;
};

}  // namespace lightloom::node
