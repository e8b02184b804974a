#include "lightloom/platforms/systems/optics_keys.hpp"

#include <algorithm>
#include <array>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/presets.hpp"

namespace lightloom::systems {
namespace optics_key {

using scenario::Key;

constexpr Key preset =
    Key::choice("optics.preset", "auto", "auto scopin smart-pixel silicon-photonics",
                "Device parameter set from `list presets`; auto uses the fabric's defaults");
constexpr Key laser = Key::tolerance("optics.laser_dbm", "20", -60, 40,
                                     "Mean laser power; auto is the minimum that closes the budget", "auto");
constexpr Key extinction = Key::number("optics.extinction_db", "ideal", 0.1, 100,
                                       "Extinction ratio: the power of a one relative to a zero", "ideal");
constexpr Key intensity_noise =
    Key::number("optics.rin_db_per_hz", "none", -200, -60, "Relative intensity noise of the laser", "none");
constexpr Key overload =
    Key::number("optics.overload_dbm", "none", -60, 60, "Maximum mean power at a receiver", "none");
constexpr Key rate =
    Key::number("optics.rate_gbps", "2", 0.001, 1000, "Line rate, which also sets the receiver bandwidth");
constexpr Key wavelength = Key::number("optics.wavelength_nm", "1550", 400, 2000, "Operating wavelength");
constexpr Key efficiency = Key::number("optics.quantum_efficiency", "0.8", 0.01, 1,
                                       "Detector quantum efficiency, in electrons per photon");
constexpr Key load =
    Key::number("optics.load_ohm", "209", 1, 1e6, "Receiver load resistance, which sets the thermal noise");
constexpr Key temperature = Key::number("optics.temperature_k", "300", 1, 1000, "Receiver temperature");
constexpr Key target_ber =
    Key::number("optics.target_ber", "1e-15", 1e-30, 0.1, "Bit-error rate at which sensitivity is defined");
constexpr Key insertion =
    Key::tolerance("optics.insertion_db", "1", 0, 100, "Coupling loss from the laser into the path");
constexpr Key detector =
    Key::tolerance("optics.detector_db", "0.5", 0, 100, "Coupling loss from the path into the detector");
constexpr Key penalty = Key::tolerance("optics.penalty_db", "0", 0, 100,
                                       "Power penalty for dispersion, jitter and similar effects");
constexpr Key reserve =
    Key::tolerance("optics.reserve_db", "3", 0, 100, "Margin reserved for ageing and repair");
constexpr Key fibre_loss = Key::tolerance("optics.fibre_db_per_km", "0.2", 0, 1e6, "Fibre attenuation");
constexpr Key fibre_index = Key::number("optics.fibre_index", "1.468", 1, 5, "Group index of the fibre");
constexpr Key turn_on =
    Key::number("optics.laser_turn_on_ns", "2", 0, 1e6, "Laser turn-on time, part of the guard time");
constexpr Key settling = Key::number("optics.receiver_settling_ns", "2", 0, 1e6,
                                     "Receiver threshold settling time, part of the guard time");
constexpr Key recovery =
    Key::number("optics.clock_recovery_ns", "4", 0, 1e6, "Clock recovery time, part of the guard time");
constexpr Key forced_ber = Key::number(
    "faults.ber", "auto", 0, 0.5, "Forced raw bit-error rate; auto uses each path's computed rate", "auto");

constexpr Key channels =
    Key::integer("optics.channels", "35", 1, 4096, "Channels in the wavelength grid of tunable devices");
constexpr Key spacing =
    Key::number("optics.channel_spacing_ghz", "50", 1, 1e4, "Spacing between adjacent channels");
constexpr Key range =
    Key::number("optics.tuning_range_nm", "17", 0, 1000, "Tuning range of a laser or receiver");
constexpr Key laser_tuning =
    Key::number("optics.laser_tuning_ns", "5", 0, 1e6, "Time for a laser to change channel");
constexpr Key receiver_tuning =
    Key::number("optics.receiver_tuning_ns", "5", 0, 1e6, "Time for a receiver to change channel");
constexpr Key filter = Key::number(
    "optics.filter_ghz", "ideal", 0.1, 1e4,
    "Full width at half power of the optical filter, which sets crosstalk and amplifier noise", "ideal");
constexpr Key filter_order =
    Key::integer("optics.filter_order", "1", 1, 8, "Order of the optical filter, unless it is ideal");
constexpr Key noise_figure =
    Key::number("optics.noise_figure_db", "6", 0, 30, "Noise figure of an optical amplifier");

struct Additions {
  Key key;
  optics::ElementKind kind;
};

constexpr std::array<Additions, 3> additions{{
    {Key::tolerance("optics.losses.*", "", 0, 100,
                    "Extra loss in dB; NAME applies to every path, PATH.NAME to one kind of path"),
     optics::ElementKind::loss},
    {Key::tolerance("optics.gains.*", "", 0, 100,
                    "Gain in dB of an extra amplifier before the detector, as NAME or PATH.NAME"),
     optics::ElementKind::gain},
    {Key::tolerance("optics.penalties.*", "", 0, 100, "Extra power penalty in dB, as NAME or PATH.NAME"),
     optics::ElementKind::penalty},
}};

}  // namespace optics_key

namespace {

/// One setting under a key of `optics_key::additions`.
struct GivenAddition {
  std::string setting;
  const optics_key::Additions& family;

  scenario::Key key() const {
    scenario::Key own = family.key;
    own.name = setting;
    return own;
  }
  /// NAME, or PATH and NAME.
  std::vector<std::string> parts() const {
    return scenario::split(setting.substr(family.key.name.size() - 1), ".");
  }
};

std::vector<GivenAddition> given_additions(const scenario::Scenario& scenario) {
  std::vector<GivenAddition> given;
  for (const optics_key::Additions& family : optics_key::additions) {
    for (const std::string& setting : scenario.given_under(family.key)) given.push_back({setting, family});
  }
  return given;
}

void read_additions(scenario::Scenario& scenario, optics::Components& components) {
  for (const GivenAddition& given : given_additions(scenario)) {
    const std::vector<std::string> parts = given.parts();
    if (parts.empty() || parts.size() > 2)
      scenario.reject(given.key(), "the key must end in NAME or PATH.NAME");
    optics::Element element{parts.back(), given.family.kind, read_loss(scenario, given.key())};
    if (element.kind == optics::ElementKind::gain) element.noise_figure = read_noise_figure(scenario);
    components.added.push_back({parts.size() == 2 ? parts.front() : "", std::move(element)});
  }
}

void read_noise_filter(scenario::Scenario& scenario, optics::Detector& detector) {
  const std::optional<double> filter_ghz = scenario.optional_number(optics_key::filter);
  if (!filter_ghz) return;
  detector.filter_hz = *filter_ghz * 1e9;
  if (scenario.given(optics_key::filter) && detector.filter_hz < detector.bandwidth_hz)
    scenario.reject(optics_key::filter,
                    "it must be no narrower than the signal, whose width is optics.rate_gbps");
}

/// Returns the minimum laser power that closes the paths. If an error floor makes that impossible, returns
/// the power needed for thermal, shot and amplifier noise alone, limited to avoid an overload. The budget
/// then reports only the error floor.
optics::Dbm automatic_laser(std::vector<optics::Path> paths, optics::Transceiver ends) {
  if (const std::optional<optics::Dbm> minimum = min_laser_power(paths, ends)) return rounded_up(*minimum);
  ends.intensity_noise_per_hz.reset();
  for (optics::Path& path : paths) path.crosstalk = 0;
  optics::Dbm power = rounded_up(min_laser_power(paths, ends).value_or(optics::Dbm{optics_key::laser.max}));
  for (const optics::Path& path : paths) {
    ends.laser = optics::Range<optics::Dbm>::exactly(power);
    const optics::LinkBudget budget = link_budget(path, ends);
    if (budget.overloads) power.value -= rounded_up({budget.overload->value}).value;
  }
  return power;
}

template <class Unit>
std::optional<Unit> read_unless_ideal(scenario::Scenario& scenario, const scenario::Key& key) {
  const std::optional<double> number = scenario.optional_number(key);
  return number ? std::optional(Unit{*number}) : std::nullopt;
}

}  // namespace

scenario::KeyGroup optics_keys() {
  using namespace optics_key;
  scenario::KeyGroup group{
      "optics",
      "Optical fabrics",
      {preset,  laser,       extinction,   intensity_noise, rate,      wavelength,   efficiency,
       load,    temperature, overload,     target_ber,      insertion, detector,     penalty,
       reserve, fibre_loss,  fibre_index,  turn_on,         settling,  recovery,     channels,
       spacing, range,       laser_tuning, receiver_tuning, filter,    filter_order, noise_figure}};
  for (const Additions& family : additions) group.keys.push_back(family.key);
  group.keys.push_back(forced_ber);
  return group;
}

std::optional<double> read_forced_ber(scenario::Scenario& scenario) {
  return scenario.optional_number(optics_key::forced_ber);
}

optics::Loss read_loss(scenario::Scenario& scenario, const scenario::Key& key) {
  const optics::Range<double> range = scenario.tolerance(key);
  return {{range.min}, {range.typ}, {range.max}};
}

optics::Components read_components(scenario::Scenario& scenario) {
  optics::Components components;
  const std::string preset = scenario.choice(optics_key::preset);
  if (preset != "auto") apply_preset(preset, scenario);
  if (!scenario.is_unset(optics_key::laser)) {
    const optics::Range<double> laser = scenario.tolerance(optics_key::laser);
    components.transceiver.laser = {{laser.min}, {laser.typ}, {laser.max}};
  }
  components.transceiver.extinction_ratio =
      read_unless_ideal<optics::Decibels>(scenario, optics_key::extinction);
  components.transceiver.intensity_noise_per_hz =
      read_unless_ideal<optics::Decibels>(scenario, optics_key::intensity_noise);
  components.rate_gbps = scenario.number(optics_key::rate);
  components.transceiver.detector = {
      .wavelength_nm = scenario.number(optics_key::wavelength),
      .quantum_efficiency = scenario.number(optics_key::efficiency),
      .load_ohm = scenario.number(optics_key::load),
      .temperature_k = scenario.number(optics_key::temperature),
      .bandwidth_hz = components.rate_gbps * 1e9,
      .overload = read_unless_ideal<optics::Dbm>(scenario, optics_key::overload)};
  components.transceiver.target_ber = scenario.number(optics_key::target_ber);
  components.insertion = read_loss(scenario, optics_key::insertion);
  components.detector_coupling = read_loss(scenario, optics_key::detector);
  components.penalty = read_loss(scenario, optics_key::penalty);
  components.reserve = read_loss(scenario, optics_key::reserve);
  components.forced_ber = read_forced_ber(scenario);
  read_additions(scenario, components);
  return components;
}

void read_fibre(scenario::Scenario& scenario, optics::Components& components) {
  components.fibre_per_km = read_loss(scenario, optics_key::fibre_loss);
  read_fibre_index(scenario, components);
}

void read_fibre_index(scenario::Scenario& scenario, optics::Components& components) {
  components.fibre_index = scenario.number(optics_key::fibre_index);
}

void read_guard_time(scenario::Scenario& scenario, optics::Components& components) {
  components.laser_turn_on_ns = read_laser_gating(scenario) ? scenario.number(optics_key::turn_on) : 0;
  components.receiver_settling_ns = scenario.number(optics_key::settling);
  components.clock_recovery_ns = scenario.number(optics_key::recovery);
}

optics::ChannelGrid read_channel_grid(scenario::Scenario& scenario, const optics::Components& components,
                                      std::uint32_t needed, std::string_view user) {
  optics::ChannelGrid grid{
      scenario.count(optics_key::channels),         scenario.number(optics_key::spacing),
      scenario.number(optics_key::range),           scenario.number(optics_key::laser_tuning),
      scenario.number(optics_key::receiver_tuning), scenario.optional_number(optics_key::filter)};
  if (grid.filter_ghz) grid.filter_order = scenario.count(optics_key::filter_order);
  if (grid.channels < needed)
    scenario.reject(optics_key::channels, fmt::format("{} needs {} channels", user, needed));
  const std::uint32_t usable = grid.usable_channels(components.transceiver.detector.wavelength_nm);
  if (usable < needed) {
    scenario.reject(optics_key::range,
                    fmt::format("{} needs {} channels, and at {} GHz apart this range holds {}", user, needed,
                                grid.spacing_ghz, usable));
  }
  if (components.rate_gbps > std::min(grid.spacing_ghz, grid.filter_ghz.value_or(grid.spacing_ghz))) {
    scenario.reject(optics_key::rate,
                    "the signal must be no wider than optics.channel_spacing_ghz and optics.filter_ghz");
  }
  return grid;
}

optics::Decibels read_noise_figure(scenario::Scenario& scenario) {
  return {scenario.number(optics_key::noise_figure)};
}

void resolve_optics(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  optics::Components* components = fabric.components();
  if (components == nullptr) return;
  const std::vector<optics::Path> paths = fabric.paths();
  if (paths.empty()) throw std::logic_error(fabric.title() + " has optical components, but no paths");
  std::vector<std::string> kinds(paths.size());
  std::ranges::transform(paths, kinds.begin(), &optics::Path::name);
  for (const GivenAddition& given : given_additions(scenario)) {
    const std::vector<std::string> parts = given.parts();
    if (parts.size() == 2 && std::ranges::count(kinds, parts.front()) == 0) {
      scenario.reject(given.key(), fmt::format("{} has no path called {}, only {}", fabric.title(),
                                               parts.front(), scenario::joined(kinds)));
    }
  }

  // A user's fabric may have components that it did not read from these keys.
  if (scenario.resolved().find(optics_key::laser.name) == nullptr) return;
  if (std::ranges::any_of(paths, &optics::LossChain::is_amplified, &optics::Path::chain))
    read_noise_filter(scenario, components->transceiver.detector);
  if (scenario.resolved().text(optics_key::laser.name) != "auto") return;
  const double power = std::clamp(automatic_laser(fabric.paths(), components->transceiver).value,
                                  optics_key::laser.min, optics_key::laser.max);
  components->transceiver.laser = optics::Range<optics::Dbm>::exactly({power});
  scenario.resolve(optics_key::laser, power);
}

}  // namespace lightloom::systems
