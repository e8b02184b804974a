#include "lightloom/platforms/systems/slot_keys.hpp"

#include <algorithm>

namespace lightloom::systems {
namespace slot_key {

using scenario::Key;

constexpr Key payload = Key::integer("fabric.slot_bytes", "32", 1, 32768, "Payload size per slot");
constexpr Key framing =
    Key::integer("fabric.framing_bytes", "8", 0, 1024, "Size of the header and CRC sent with each payload");
constexpr Key length = Key::number(
    "fabric.slot_ns", "auto", 0.001, 1e9,
    "Slot length; auto is guard + serialisation + flight + the slot task's worst-case response time", "auto");

}  // namespace slot_key

scenario::KeyGroup slot_keys() {
  return {"slots", "Slotted fabrics", {slot_key::payload, slot_key::framing, slot_key::length}};
}

core::SlotFormat read_slot_format(scenario::Scenario& scenario) {
  return {scenario.count(slot_key::payload), scenario.count(slot_key::framing)};
}

std::string slot_capacity_key(const core::SlotTiming& slot, std::string_view fibre_key) {
  if (slot.work > std::max(slot.burst(), slot.flight)) return std::string(slot_key::length.name);
  if (slot.flight > slot.burst()) return std::string(fibre_key);
  return std::string(slot.guard > slot.serialisation ? slot_key::payload.name : "optics.rate_gbps");
}

core::SlotTiming read_slot_timing(scenario::Scenario& scenario, const scenario::SlottedDesign& fabric,
                                  core::Time needed_work) {
  core::SlotTiming slot = fabric.optical_timing();
  const core::Time optical_time = slot.length();
  const std::optional<double> given = scenario.optional_number(slot_key::length);
  const core::Time length = given ? core::from_ns(*given) : optical_time + needed_work;
  // If the processors have work to do, the run proceeds and reports which deadline is missed.
  if (length < optical_time && needed_work == 0) {
    scenario.reject(slot_key::length, fmt::format("guard, serialisation and flight alone take {} ns",
                                                  core::to_ns(optical_time)));
  }
  slot.work = length > optical_time ? length - optical_time : 0;
  scenario.resolve(slot_key::length, core::to_ns(length));
  return slot;
}

}  // namespace lightloom::systems
