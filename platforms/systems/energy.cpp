#include "lightloom/platforms/systems/energy.hpp"

#include <algorithm>
#include <array>

namespace lightloom::systems {
namespace energy_key {

using core::Activity;
using scenario::Key;

constexpr Key lasers{"energy.lasers",
                     scenario::KeyType::choice,
                     "gated",
                     "A gated laser is lit only while it sends; one that is always on needs no turn-on time",
                     0,
                     0,
                     "gated always-on"};
constexpr Key efficiency{"energy.laser_efficiency",
                         scenario::KeyType::number,
                         "0.25",
                         "A laser's light over its power at the wall plug",
                         1e-4,
                         1};

/// The optical kinds come first.
enum class Hardware : std::uint8_t {
  tunable,
  transmitter,
  receiver,
  optical_router,
  amplifier,
  router,
  crosspoint,
  processor
};

struct Term {
  std::string_view part;
  Hardware hardware;
  Key key;
  std::uint64_t Activity::* counter = nullptr;  ///< Null for a standing power.
};

constexpr Key amount(std::string_view name, std::string_view default_value, std::string_view help) {
  return {name, scenario::KeyType::number, default_value, help, 0, 1e9};
}

using enum Hardware;
constexpr std::array<Term, 16> terms{{
    {"tuning", tunable,
     amount("energy.tuning_mw", "1", "To hold a tunable laser or receiver on its channel")},
    {"tuning", tunable, amount("energy.retuning_pj", "50", "A change of channel"), &Activity::tunings},
    {"modulation", transmitter, amount("energy.transmitter_mw", "0.1", "A modulator's standing power")},
    {"modulation", transmitter, amount("energy.modulation_pj_per_bit", "0.405", "A modulator and its driver"),
     &Activity::modulated_bits},
    {"reception", receiver, amount("energy.receiver_mw", "0.1", "A receiver's standing power")},
    {"reception", receiver, amount("energy.reception_pj_per_bit", "0.74", "A detector and its receiver"),
     &Activity::detected_bits},
    {"switching", optical_router, amount("energy.switch_mw", "0.4", "An optical router's standing power")},
    {"switching", optical_router,
     amount("energy.switching_pj", "0.375", "An optical router's change of state"), &Activity::switchings},
    {"amplifiers", amplifier, amount("energy.amplifier_mw", "200", "An optical amplifier's standing power")},
    {"routers", router,
     amount("energy.router_mw", "10", "The standing power of an electrical router or smart-pixel array")},
    {"routers", router, amount("energy.router_pj_per_bit", "0.5", "To pass one"), &Activity::routed_bits},
    {"wires", router, amount("energy.wire_pj_per_bit", "5", "To cross an electrical link between chips"),
     &Activity::wire_bits},
    {"crosspoints", crosspoint, amount("energy.crosspoint_mw", "500", "A crosspoint's standing power")},
    {"crosspoints", crosspoint, amount("energy.crosspoint_pj_per_bit", "10", "To be regenerated in one"),
     &Activity::regenerated_bits},
    {"processors", processor, amount("energy.processor_mw", "0.5", "A processor's standing power")},
    {"processors", processor, amount("energy.processor_pj_per_cycle", "20", "A busy cycle"),
     &Activity::processor_cycles},
}};

}  // namespace energy_key

namespace {

struct PartEnergy {
  std::string_view name;
  double static_j = 0;
  double dynamic_j = 0;

  double total_j() const { return static_j + dynamic_j; }
};

std::uint64_t users_amplifiers(scenario::FabricDesign& fabric) {
  if (fabric.components() == nullptr) return 0;
  const auto gains = std::ranges::count(fabric.components()->added, optics::ElementKind::gain,
                                        [](const optics::AddedElement& each) { return each.element.kind; });
  return static_cast<std::uint64_t>(gains) * fabric.hardware().receivers;
}

}  // namespace

void EnergyModel::describe_lasers(scenario::Value& fields) const {
  fields.set("energy.laser_w", static_cast<double>(lasers_lit) * watts_per_laser)
      .set("energy.lasers", lasers)
      .set("energy.lasers_lit", lasers_lit);
  if (lasers > 0) fields.set("energy.lasers_gated", gated);
}

void EnergyModel::report(const core::Activity& activity, core::Time span, scenario::Value& fields) const {
  const double seconds = core::to_seconds(span);
  const double bits = 8 * static_cast<double>(activity.messages.delivered_bytes);
  const auto watts = [seconds](double joules) { return seconds > 0 ? joules / seconds : 0; };
  const auto a_bit = [bits](double joules) {
    return bits > 0 ? scenario::Value(joules * 1e12 / bits) : scenario::Value();
  };

  std::vector<PartEnergy> parts;
  for (const Charge& charge : charges) {
    if (parts.empty() || parts.back().name != charge.part) parts.push_back({charge.part});
    parts.back().static_j += charge.watts * seconds;
    if (charge.counter != nullptr)
      parts.back().dynamic_j += charge.joules_each * static_cast<double>(activity.*charge.counter);
  }
  PartEnergy whole;
  double network_j = 0;
  for (const PartEnergy& part : parts) {
    whole.static_j += part.static_j;
    whole.dynamic_j += part.dynamic_j;
    if (part.name != "processors") network_j += part.total_j();
  }

  fields.set("energy.total_j", whole.total_j())
      .set("energy.static_j", whole.static_j)
      .set("energy.dynamic_j", whole.dynamic_j)
      .set("energy.pj_per_bit", a_bit(whole.total_j()))
      .set("energy.network_pj_per_bit", a_bit(network_j))
      .set("energy.mean_w", watts(whole.total_j()));
  describe_lasers(fields);
  fields
      .set("energy.mean_lasers_lit",
           gated ? watts(core::to_seconds(activity.laser_lit_time)) : static_cast<double>(lasers))
      .set("energy.breakdown", {});
  for (const PartEnergy& part : parts) {
    fields.set(fmt::format("energy.breakdown.{}", part.name), part.total_j())
        .set(fmt::format("energy.parts.{}", part.name), scenario::Value()
                                                            .set("static_j", part.static_j)
                                                            .set("dynamic_j", part.dynamic_j)
                                                            .set("mean_w", watts(part.total_j()))
                                                            .set("pj_per_bit", a_bit(part.total_j())));
  }
}

scenario::KeyGroup energy_keys() {
  scenario::KeyGroup group{
      "energy", "Energy, where there is such hardware", {energy_key::lasers, energy_key::efficiency}};
  for (const energy_key::Term& term : energy_key::terms) group.keys.push_back(term.key);
  return group;
}

bool is_optical_energy_key(std::string_view name) {
  return std::ranges::none_of(energy_key::terms, [name](const energy_key::Term& term) {
    return term.key.name == name && term.hardware >= energy_key::Hardware::router;
  });
}

bool read_laser_gating(scenario::Scenario& scenario) {
  return scenario.choice(energy_key::lasers) == "gated";
}

EnergyModel read_laser_energy(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  const scenario::HardwareCounts counts = fabric.hardware();
  EnergyModel model;
  if (fabric.components() == nullptr || counts.transmitters == 0) return model;
  model.gated = read_laser_gating(scenario);
  model.lasers = counts.transmitters;
  model.lasers_lit = model.gated ? counts.max_lit_lasers : counts.transmitters;
  model.watts_per_laser =
      fabric.components()->transceiver.laser.typ.watts().value / scenario.number(energy_key::efficiency);
  if (model.gated) {
    model.charges.push_back(
        {"laser", 0, model.watts_per_laser * core::to_seconds(1), &core::Activity::laser_lit_time});
  } else {
    model.charges.push_back({"laser", model.watts_per_laser * static_cast<double>(model.lasers)});
  }
  return model;
}

EnergyModel read_energy(scenario::Scenario& scenario, scenario::FabricDesign& fabric, bool has_processors) {
  const scenario::HardwareCounts counts = fabric.hardware();
  // In the order of energy_key::Hardware.
  const std::array<std::uint64_t, 8> how_many{counts.tunable_devices,
                                              counts.transmitters,
                                              counts.receivers,
                                              counts.optical_routers,
                                              counts.amplifiers + users_amplifiers(fabric),
                                              counts.electrical_routers,
                                              counts.crosspoints,
                                              has_processors ? fabric.nodes() : 0};
  EnergyModel model = read_laser_energy(scenario, fabric);
  for (const energy_key::Term& term : energy_key::terms) {
    const auto count = static_cast<double>(how_many.at(static_cast<std::size_t>(term.hardware)));
    if (count == 0) continue;
    const double amount = scenario.number(term.key);
    if (term.counter == nullptr) {
      model.charges.push_back({term.part, amount * 1e-3 * count});
    } else {
      model.charges.push_back({term.part, 0, amount * 1e-12, term.counter});
    }
  }
  return model;
}

}  // namespace lightloom::systems
