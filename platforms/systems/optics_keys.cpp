#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace optics_key {

using scenario::Key;
using enum scenario::KeyType;

constexpr Key laser{"optics.laser_dbm", tolerance, "20", "A laser's mean power", -60, 40};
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

}  // namespace optics_key

scenario::KeyGroup optics_keys() {
  using namespace optics_key;
  return {"optics",
          "Optical fabrics",
          {laser, rate, wavelength, efficiency, load, temperature, target_ber, insertion, detector, penalty,
           reserve, fibre_loss, fibre_index, turn_on, settling, recovery, forced_ber}};
}

optics::Loss read_loss(scenario::Scenario& scenario, const scenario::Key& key) {
  const optics::Range<double> range = scenario.tolerance(key);
  return {{range.min}, {range.typ}, {range.max}};
}

optics::Components read_components(scenario::Scenario& scenario) {
  optics::Components components;
  const optics::Range<double> laser = scenario.tolerance(optics_key::laser);
  components.transceiver.laser = {{laser.min}, {laser.typ}, {laser.max}};
  components.rate_gbps = scenario.number(optics_key::rate);
  components.transceiver.detector = {.wavelength_nm = scenario.number(optics_key::wavelength),
                                     .quantum_efficiency = scenario.number(optics_key::efficiency),
                                     .load_ohm = scenario.number(optics_key::load),
                                     .temperature_k = scenario.number(optics_key::temperature),
                                     .bandwidth_hz = components.rate_gbps * 1e9};
  components.transceiver.target_ber = scenario.number(optics_key::target_ber);
  components.insertion = read_loss(scenario, optics_key::insertion);
  components.detector_coupling = read_loss(scenario, optics_key::detector);
  components.penalty = read_loss(scenario, optics_key::penalty);
  components.reserve = read_loss(scenario, optics_key::reserve);
  components.forced_ber = scenario.optional_number(optics_key::forced_ber);
  return components;
}

void read_fibre(scenario::Scenario& scenario, optics::Components& components) {
  components.fibre_per_km = read_loss(scenario, optics_key::fibre_loss);
  components.fibre_index = scenario.number(optics_key::fibre_index);
}

void read_guard_time(scenario::Scenario& scenario, optics::Components& components) {
  components.laser_turn_on_ns = scenario.number(optics_key::turn_on);
  components.receiver_settling_ns = scenario.number(optics_key::settling);
  components.clock_recovery_ns = scenario.number(optics_key::recovery);
}

}  // namespace lightloom::systems
