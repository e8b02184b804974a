#include "lightloom/platforms/systems/presets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace preset_source {

constexpr std::string_view scopin = "SCOPIN paper";
constexpr std::string_view left_out = "SCOPIN paper, which does not model it";
constexpr std::string_view highway = "optical highway paper";
constexpr std::string_view dsent = "DSENT, Photonics.model";
constexpr std::string_view phoenix = "PhoenixSim, realistic set";

/// The sources of the declared defaults. A default that is not listed is an assumption.
constexpr std::array<std::pair<std::string_view, std::string_view>, 23> of_defaults{{
    {"optics.laser_dbm", scopin},
    {"optics.extinction_db", left_out},
    {"optics.rin_db_per_hz", left_out},
    {"optics.rate_gbps", scopin},
    {"optics.wavelength_nm", scopin},
    {"optics.quantum_efficiency", scopin},
    {"optics.load_ohm", "derived from the SCOPIN paper's SNR of 392 at 8 uA"},
    {"optics.temperature_k", scopin},
    {"optics.overload_dbm", left_out},
    {"optics.target_ber", scopin},
    {"optics.insertion_db", scopin},
    {"optics.detector_db", scopin},
    {"optics.penalty_db", left_out},
    {"optics.reserve_db", scopin},
    {"optics.channels", scopin},
    {"optics.channel_spacing_ghz", scopin},
    {"optics.tuning_range_nm", scopin},
    {"optics.filter_ghz", left_out},
    {"energy.laser_efficiency", dsent},
    {"energy.modulation_pj_per_bit", "PhoenixSim, realistic set: 85 + 320 fJ"},
    {"energy.reception_pj_per_bit", "PhoenixSim, realistic set: 50 + 690 fJ"},
    {"energy.switch_mw", phoenix},
    {"energy.switching_pj", phoenix},
}};

}  // namespace preset_source

namespace {

SourcedValue declared_value(const scenario::Key& key) {
  for (const auto& [name, source] : preset_source::of_defaults) {
    if (name == key.name) return {key.name, key.default_value, source};
  }
  return {key.name, key.default_value};
}

/// The declared defaults, with `changes`.
std::vector<SourcedValue> preset_values(std::initializer_list<SourcedValue> changes) {
  std::vector<SourcedValue> values;
  for (const scenario::Key& key : optics_keys().keys) {
    const bool is_a_device =
        key.name.starts_with("optics.") && key.name != "optics.preset" && !key.default_value.empty();
    if (is_a_device) values.push_back(declared_value(key));
  }
  for (const scenario::Key& key : energy_keys().keys) {
    if (is_optical_energy_key(key.name)) values.push_back(declared_value(key));
  }
  for (const SourcedValue& change : changes)
    *std::ranges::find(values, change.key, &SourcedValue::key) = change;
  return values;
}

}  // namespace

std::vector<Preset> presets() {
  using namespace preset_source;
  return {{"scopin", "The SCOPIN paper's tunable lasers and receivers. These are the declared defaults",
           preset_values({})},
          {"smart-pixel", "Arrays of surface-emitting lasers, at the optical highway paper's rate",
           preset_values({{"optics.laser_dbm", "auto"},
                          {"optics.extinction_db", "8"},
                          {"optics.rin_db_per_hz", "-130"},
                          {"optics.rate_gbps", "1", highway},
                          {"optics.wavelength_nm", "850"},
                          {"optics.load_ohm", "1000"},
                          {"optics.overload_dbm", "3"},
                          {"optics.fibre_db_per_km", "3"},
                          {"optics.channel_spacing_ghz", "200"},
                          {"optics.filter_ghz", "40"},
                          {"optics.filter_order", "2"}})},
          {"silicon-photonics", "Ring modulators and filters on chips that are joined by fibre",
           preset_values({{"optics.laser_dbm", "auto"},
                          {"optics.extinction_db", "10"},
                          {"optics.rin_db_per_hz", "-150", phoenix},
                          {"optics.rate_gbps", "10"},
                          {"optics.quantum_efficiency", "0.88", "DSENT, Photonics.model: 1.1 A/W"},
                          {"optics.load_ohm", "1000"},
                          {"optics.overload_dbm", "3"},
                          {"optics.target_ber", "1e-15", dsent},
                          {"optics.insertion_db", "1", "DSENT, Photonics.model: a coupler"},
                          {"optics.detector_db", "2", "DSENT, Photonics.model: a coupler and a ring's drop"},
                          {"optics.channels", "32"},
                          {"optics.channel_spacing_ghz", "100"},
                          {"optics.tuning_range_nm", "26"},
                          {"optics.filter_ghz", "20"},
                          {"optics.filter_order", "2"}})}};
}

Preset electronic_defaults() {
  Preset defaults{"", "The defaults of the other energy keys, which no preset changes"};
  for (const scenario::Key& key : energy_keys().keys) {
    if (!is_optical_energy_key(key.name)) defaults.values.push_back(declared_value(key));
  }
  return defaults;
}

void apply_preset(std::string_view name, scenario::Scenario& scenario) {
  const std::vector<Preset> all = presets();
  for (const SourcedValue& each : std::ranges::find(all, name, &Preset::name)->values) {
    scenario.set_default({.name = each.key}, std::string(each.value));
  }
}

}  // namespace lightloom::systems
