// Reads the keys under `energy` into an EnergyModel.
#include <algorithm>
#include <array>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/lane_counts.hpp"
#include "lightloom/platforms/systems/presets.hpp"

namespace lightloom::systems {
namespace energy_key {

using core::Activity;
using scenario::Key;

constexpr Key lasers = Key::choice("energy.lasers", "gated", "gated always-on",
                                   "A gated laser is on only while it transmits; an always-on laser needs no "
                                   "turn-on time, and is the default on link and packet");
constexpr Key efficiency = Key::number("energy.laser_efficiency", "0.25", 1e-4, 1,
                                       "Wall-plug efficiency of a new laser at 25 degrees Celsius");
constexpr Key efficiency_derating =
    Key::number("energy.efficiency_db_per_k", "0.04", 0, 0.5,
                "With optics.ambient_c: fall in laser efficiency with temperature, above 25 degrees Celsius");
constexpr Key efficiency_ageing = Key::number("energy.efficiency_db_per_year", "0.1", 0, 1,
                                              "With optics.life_years: fall in laser efficiency with age");
constexpr Key serdes =
    Key::number("energy.serdes_pj_per_bit", "none", 0, 1e9,
                "Energy of an optical lane's serialiser and deserialiser together", "none");
constexpr Key fec = Key::number("energy.fec_pj_per_bit", "0.5", 0, 1e9,
                                "With optics.fec: energy of FEC encoding and decoding together");
constexpr Key host_link = Key::number("energy.host_link_pj_per_bit", "none", 0, 1e9,
                                      "Energy to cross a host's link to the fabric; with none, only "
                                      "electrical fabrics and the highway pay for it, as a wire",
                                      "none");
constexpr Key wire = Key::number("energy.wire_pj_per_bit", "5", 0, 1e9,
                                 "Energy to cross an electrical link between chips, including its SerDes; "
                                 "`list presets` has the named figures",
                                 "in-package board cable");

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
  std::uint64_t Activity::* counter = nullptr;  ///< Null for static power.
};

constexpr Key amount(std::string_view name, std::string_view default_value, std::string_view help) {
  return Key::number(name, default_value, 0, 1e9, help);
}

using enum Hardware;
constexpr std::array<Term, 16> terms{{
    {"tuning", tunable, amount("energy.tuning_mw", "1", "Static power per tunable laser or receiver")},
    {"tuning", tunable, amount("energy.retuning_pj", "50", "Energy per change of channel, per lane"),
     &Activity::tunings},
    {"modulation", transmitter, amount("energy.transmitter_mw", "0.1", "Static power per modulator")},
    {"modulation", transmitter,
     amount("energy.modulation_pj_per_bit", "0.405", "Modulator and driver energy"),
     &Activity::modulated_bits},
    {"reception", receiver, amount("energy.receiver_mw", "0.1", "Static power per receiver")},
    {"reception", receiver, amount("energy.reception_pj_per_bit", "0.74", "Detector and receiver energy"),
     &Activity::detected_bits},
    {"switching", optical_router, amount("energy.switch_mw", "0.4", "Static power per optical router")},
    {"switching", optical_router,
     amount("energy.switching_pj", "0.375", "Energy per state change of an optical router"),
     &Activity::switchings},
    {"amplifiers", amplifier, amount("energy.amplifier_mw", "200", "Static power per optical amplifier")},
    {"routers", router,
     amount("energy.router_mw", "10", "Static power per electrical router or smart-pixel array")},
    {"routers", router,
     amount("energy.router_pj_per_bit", "0.5", "Energy to cross an electrical router or smart-pixel array"),
     &Activity::routed_bits},
    {"wires", router, wire, &Activity::wire_bits},
    {"crosspoints", crosspoint, amount("energy.crosspoint_mw", "500", "Static power per crosspoint switch")},
    {"crosspoints", crosspoint,
     amount("energy.crosspoint_pj_per_bit", "10", "Regeneration energy in a crosspoint switch"),
     &Activity::regenerated_bits},
    {"processors", processor, amount("energy.processor_mw", "0.5", "Static power per processor")},
    {"processors", processor,
     amount("energy.processor_pj_per_cycle", "20", "Energy per busy processor cycle"),
     &Activity::processor_cycles},
}};

}  // namespace energy_key

namespace {

std::uint64_t added_amplifiers(const scenario::FabricDesign& fabric) {
  if (fabric.components() == nullptr) return 0;
  const auto gains = std::ranges::count(fabric.components()->added, optics::ElementKind::gain,
                                        [](const optics::AddedElement& each) { return each.element.kind; });
  return static_cast<std::uint64_t>(gains) * fabric.hardware().receivers *
         fabric.components()->fibres_per_port();
}

/// The mean of the bits sent and received, so that each end of a lane pays half of an energy per bit.
double lane_bits(const core::Activity& activity) {
  return static_cast<double>(activity.modulated_bits + activity.detected_bits) / 2;
}

/// The typical power at the wall plug, at the typical temperature and at the end of life.
double watts_per_laser(scenario::Scenario& scenario, const optics::Components& components) {
  const optics::Environment& environment = components.environment;
  optics::Dbm power = components.transceiver.laser.typ;
  if (environment.ambient_c) {
    const double kelvin = optics::Environment::kelvin_above_reference(environment.ambient_c->typ);
    power = power - environment.laser_temperature_loss().typ +
            optics::Decibels{kelvin * scenario.number(energy_key::efficiency_derating)};
  }
  if (environment.life_years > 0) {
    power = power - environment.ageing_loss(environment.laser_db_per_year).typ +
            optics::Decibels{environment.life_years * scenario.number(energy_key::efficiency_ageing)};
  }
  return power.watts().value / scenario.number(energy_key::efficiency);
}

/// A port's lanes all retune at once, and its parallel fibres all switch at once.
double devices_per_event(const scenario::FabricDesign& fabric, const energy_key::Term& term) {
  if (fabric.components() == nullptr) return 1;
  if (term.hardware == energy_key::Hardware::tunable) return fabric.components()->lanes;
  return term.hardware == energy_key::Hardware::optical_router ? fabric.components()->fibres_per_port() : 1;
}

double read_amount(scenario::Scenario& scenario, const scenario::Key& key) {
  if (!scenario.is_unset(key)) return scenario.number(key);
  const Preset links = electrical_links();
  const auto named = std::ranges::find(links.values, scenario.resolved().text(key.name), &SourcedValue::key);
  return static_cast<double>(scenario::parse_number(named->value).value());
}

void add_lane_charges(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                      EnergyModel& model) {
  const optics::Components& components = *fabric.components();
  if (components.has_rings()) {
    const double mw =
        components.rings.heater_mw(components.rings.needed_shift_ghz(components.environment).typ);
    model.charges.push_back({"heaters", mw * 1e-3 * static_cast<double>(ring_count(fabric))});
  }
  if (const std::optional<double> pj = scenario.optional_number(energy_key::serdes))
    model.charges.push_back({"serdes", 0, {*pj * 1e-12}, nullptr, lane_bits});
  if (components.transceiver.fec)
    model.charges.push_back({"fec", 0, {scenario.number(energy_key::fec) * 1e-12}, nullptr, lane_bits});
}

void add_host_links(scenario::Scenario& scenario, EnergyModel& model) {
  const std::optional<double> pj = scenario.optional_number(energy_key::host_link);
  if (!pj) return;
  const auto wires =
      std::ranges::find(model.charges, &core::Activity::wire_bits, &EnergyModel::Charge::counter);
  if (wires == model.charges.end()) {
    // The fabric does not model its host links. Each delivered bit has crossed two.
    const auto crossings = [](const core::Activity& activity) {
      return 2 * 8 * static_cast<double>(activity.messages.delivered_bytes);
    };
    return model.charges.push_back({"host_links", 0, {*pj * 1e-12}, nullptr, crossings});
  }
  wires->counter = nullptr;
  wires->events = [](const core::Activity& activity) {
    return static_cast<double>(activity.wire_bits - activity.host_wire_bits);
  };
  model.charges.push_back({"host_links", 0, {*pj * 1e-12}, &core::Activity::host_wire_bits});
}

}  // namespace

scenario::KeyGroup energy_keys() {
  scenario::KeyGroup group{
      "energy",
      "Energy; each key applies only if the system has that hardware",
      {energy_key::lasers, energy_key::efficiency, energy_key::efficiency_derating,
       energy_key::efficiency_ageing, energy_key::serdes, energy_key::fec, energy_key::host_link}};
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

void keep_lasers_on(scenario::Scenario& scenario) { scenario.set_default(energy_key::lasers, "always-on"); }

EnergyModel read_laser_energy(scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
  const scenario::HardwareCounts counts = lane_counts(fabric);
  EnergyModel model;
  if (fabric.components() == nullptr || counts.transmitters == 0) return model;
  const optics::Components& components = *fabric.components();
  model.gated = read_laser_gating(scenario);
  model.lasers = counts.transmitters;
  model.lasers_per_port = components.lanes;
  model.watts_per_laser = watts_per_laser(scenario, components);
  if (const std::optional<std::uint32_t> sharing = components.comb_ports) {
    // A comb has a line for every channel that a port may use. Ports that fill only part of a comb pay that
    // part.
    const double combs = static_cast<double>(fabric.hardware().transmitters) / *sharing;
    model.lasers = static_cast<std::uint64_t>(std::ceil(combs)) *
                   std::max<std::uint64_t>(counts.wavelengths, components.lanes);
    model.watts_per_laser *= combs / std::ceil(combs);
  }
  model.lasers_lit = model.gated && counts.max_lit_lasers > 0 ? counts.max_lit_lasers : model.lasers;
  if (model.gated) {
    const double joules_per_ps = model.watts_per_laser * components.lanes * core::to_seconds(1);
    model.charges.push_back({"laser", 0, {joules_per_ps}, &core::Activity::laser_on_time});
    const auto excess = [](const core::Activity& activity) { return activity.laser_power_excess; };
    model.charges.push_back({"laser", 0, {joules_per_ps}, nullptr, excess});
  } else {
    model.charges.push_back({"laser", model.watts_per_laser * static_cast<double>(model.lasers)});
  }
  return model;
}

EnergyModel read_energy(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                        bool has_processors) {
  const scenario::HardwareCounts counts = lane_counts(fabric);
  // In the order of energy_key::Hardware.
  const std::array<std::uint64_t, 8> device_counts{counts.tunable_devices,
                                                   counts.transmitters,
                                                   counts.receivers,
                                                   counts.optical_routers,
                                                   counts.amplifiers + added_amplifiers(fabric),
                                                   counts.electrical_routers,
                                                   counts.crosspoints,
                                                   has_processors ? fabric.nodes() : 0};
  EnergyModel model = read_laser_energy(scenario, fabric);
  for (const energy_key::Term& term : energy_key::terms) {
    const auto count = static_cast<double>(device_counts.at(static_cast<std::size_t>(term.hardware)));
    if (count == 0) continue;
    const double amount = read_amount(scenario, term.key);
    if (term.counter == nullptr) {
      model.charges.push_back({term.part, amount * 1e-3 * count});
    } else {
      model.charges.push_back(
          {term.part, 0, {devices_per_event(fabric, term) * amount * 1e-12}, term.counter});
    }
  }
  if (model.lasers > 0) add_lane_charges(scenario, fabric, model);
  add_host_links(scenario, model);
  return model;
}

}  // namespace lightloom::systems
