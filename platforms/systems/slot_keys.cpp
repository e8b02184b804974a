#include "lightloom/platforms/systems/slot_keys.hpp"

#include <algorithm>

namespace lightloom::systems {
namespace slot_key {

using scenario::Key;
using enum scenario::KeyType;

constexpr Key payload{"fabric.slot_bytes", integer, "32", "A slot's payload", 1, 32768};
constexpr Key framing{
    "fabric.framing_bytes", integer, "8", "Header and CRC, sent with each payload", 0, 1024};
constexpr Key length{"fabric.slot_ns",
                     number,
                     "auto",
                     "auto is guard + serialisation + flight + the slot task's worst response",
                     0.001,
                     1e9,
                     "auto"};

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
  const core::Time light = slot.length();
  const std::optional<double> given = scenario.optional_number(slot_key::length);
  const core::Time length = given ? core::from_ns(*given) : light + needed_work;
  // Where a processor has work to do, the run goes ahead and shows which deadline is missed.
  if (length < light && needed_work == 0) {
    scenario.reject(slot_key::length,
                    fmt::format("guard, serialisation and flight alone take {} ns", core::to_ns(light)));
  }
  slot.work = length > light ? length - light : 0;
  scenario.resolve(slot_key::length, core::to_ns(length));
  return slot;
}

}  // namespace lightloom::systems
