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
using enum scenario::KeyType;

constexpr Key preset{"optics.preset",
                     choice,
                     "auto",
                     "A set of devices from `list presets`; auto is the fabric's own",
                     0,
                     0,
                     "auto scopin smart-pixel silicon-photonics"};
constexpr Key laser{"optics.laser_dbm",
                    tolerance,
                    "20",
                    "A laser's mean power; auto is the least that closes",
                    -60,
                    40,
                    "auto"};
constexpr Key extinction{
    "optics.extinction_db", number, "ideal", "A one's power over a zero's", 0.1, 100, "ideal"};
constexpr Key intensity_noise{
    "optics.rin_db_per_hz", number, "none", "The laser's relative intensity noise", -200, -60, "none"};
constexpr Key overload{
    "optics.overload_dbm", number, "none", "The most mean power that a receiver can take", -60, 60, "none"};
constexpr Key rate{
    "optics.rate_gbps", number, "2", "The line rate, which also sets the receiver's bandwidth", 0.001, 1000};
constexpr Key wavelength{"optics.wavelength_nm", number, "1550", "The light's wavelength", 400, 2000};
constexpr Key efficiency{"optics.quantum_efficiency",          number, "0.8",
                         "Electrons a photon at the detector", 0.01,   1};
constexpr Key load{
    "optics.load_ohm", number, "209", "The receiver's load, which sets its thermal noise", 1, 1e6};
constexpr Key temperature{"optics.temperature_k", number, "300", "The receiver's temperature", 1, 1000};
constexpr Key target_ber{
    "optics.target_ber", number, "1e-15", "The bit-error rate that defines sensitivity", 1e-30, 0.1};
constexpr Key insertion{"optics.insertion_db", tolerance, "1", "Loss from the laser into the path", 0, 100};
constexpr Key detector{
    "optics.detector_db", tolerance, "0.5", "Loss from the path into the detector", 0, 100};
constexpr Key penalty{
    "optics.penalty_db", tolerance, "0", "Power penalty for dispersion, jitter and the like", 0, 100};
constexpr Key reserve{"optics.reserve_db", tolerance, "3", "Held back for ageing and repair", 0, 100};
constexpr Key fibre_loss{"optics.fibre_db_per_km", tolerance, "0.2", "The fibre's attenuation", 0, 1e6};
constexpr Key fibre_index{"optics.fibre_index", number, "1.468", "The fibre's group index", 1, 5};
constexpr Key turn_on{"optics.laser_turn_on_ns", number, "2", "Guard time: for a laser to light", 0, 1e6};
constexpr Key settling{
    "optics.receiver_settling_ns", number, "2", "Guard time: for a receiver to find its threshold", 0, 1e6};
constexpr Key recovery{"optics.clock_recovery_ns", number, "4", "Guard time: for a receiver to lock", 0, 1e6};
constexpr Key forced_ber{
    "faults.ber", number, "auto", "A forced raw bit-error rate; auto is each path's own", 0, 0.5, "auto"};

constexpr Key channels{
    "optics.channels", integer, "35", "Tunable devices: the channels of the grid", 1, 4096};
constexpr Key spacing{"optics.channel_spacing_ghz", number, "50", "From one channel to the next", 1, 1e4};
constexpr Key range{
    "optics.tuning_range_nm", number, "17", "How far a laser or a receiver can tune", 0, 1000};
constexpr Key laser_tuning{"optics.laser_tuning_ns", number, "5", "For a laser to change channel", 0, 1e6};
constexpr Key receiver_tuning{"optics.receiver_tuning_ns",        number, "5",
                              "For a receiver to change channel", 0,      1e6};
constexpr Key filter{
    "optics.filter_ghz",
    number,
    "ideal",
    "The optical filter's full width at half power, which sets crosstalk and amplifier noise",
    0.1,
    1e4,
    "ideal"};
constexpr Key filter_order{
    "optics.filter_order", integer, "1", "The order of a filter that is not ideal", 1, 8};
constexpr Key noise_figure{"optics.noise_figure_db", number, "6", "Of an optical amplifier", 0, 30};

struct Additions {
  Key key;
  optics::ElementKind kind;
};

constexpr std::array<Additions, 3> additions{{
    {{"optics.losses.*", tolerance, "", "Your own loss in dB: NAME is in every path, PATH.NAME in one kind",
      0, 100},
     optics::ElementKind::loss},
    {{"optics.gains.*", tolerance, "", "Likewise, an amplifier before the detector", 0, 100},
     optics::ElementKind::gain},
    {{"optics.penalties.*", tolerance, "", "Likewise, a power penalty", 0, 100},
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

/// Where an error floor defeats every power, this gives the power that thermal, shot and amplifier noise
/// alone would need, short of an overload. The budget then shows the floor and no other problem.
optics::Dbm automatic_laser(std::vector<optics::Path> paths, optics::Transceiver ends) {
  if (const std::optional<optics::Dbm> least = least_laser(paths, ends)) return rounded_up(*least);
  ends.intensity_noise_per_hz.reset();
  for (optics::Path& path : paths) path.crosstalk = 0;
  optics::Dbm power = rounded_up(least_laser(paths, ends).value_or(optics::Dbm{optics_key::laser.max}));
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

void settle_optics(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  optics::Components* components = fabric.components();
  if (components == nullptr) return;
  const std::vector<optics::Path> paths = fabric.paths();
  std::vector<std::string> kinds(paths.size());
  std::ranges::transform(paths, kinds.begin(), &optics::Path::name);
  for (const GivenAddition& given : given_additions(scenario)) {
    const std::vector<std::string> parts = given.parts();
    if (parts.size() == 2 && std::ranges::count(kinds, parts.front()) == 0) {
      scenario.reject(given.key(), fmt::format("{} has no path called {}, only {}", fabric.title(),
                                               parts.front(), scenario::joined(kinds)));
    }
  }

  // A fabric from outside may have components that it did not read from these keys.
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
