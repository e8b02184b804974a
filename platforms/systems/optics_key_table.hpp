#pragma once

#include <array>

#include "lightloom/models/optics/loss_chain.hpp"
#include "lightloom/platforms/scenario/key.hpp"

// The declarations of the keys under `optics`.
namespace lightloom::systems::optics_key {

using scenario::Key;

inline constexpr Key preset = Key::choice(
    "optics.preset", "auto", "auto scopin smart-pixel silicon-photonics 100g-lr4 400g-dr4 dwdm-ring",
    "Device parameter set from `list presets`, or a .toml file of your own parts; auto uses the fabric's "
    "defaults");
inline constexpr Key laser =
    Key::tolerance("optics.laser_dbm", "20", -60, 40,
                   "Mean laser power per lane; auto is the minimum that closes the budget", "auto");
inline constexpr Key extinction =
    Key::number("optics.extinction_db", "ideal", 0.1, 100,
                "Extinction ratio: the power of a one relative to a zero", "ideal");
inline constexpr Key intensity_noise =
    Key::number("optics.rin_db_per_hz", "none", -200, -60, "Relative intensity noise of the laser", "none");
inline constexpr Key overload =
    Key::number("optics.overload_dbm", "none", -60, 60, "Maximum mean power per lane at a receiver", "none");
inline constexpr Key rate =
    Key::number("optics.rate_gbps", "2", 0.001, 1000, "Line rate per lane, including FEC parity");
inline constexpr Key wavelength =
    Key::number("optics.wavelength_nm", "1550", 400, 2000, "Operating wavelength");
inline constexpr Key efficiency = Key::number("optics.quantum_efficiency", "0.8", 0.01, 1,
                                              "Detector quantum efficiency, in electrons per photon");
inline constexpr Key load =
    Key::number("optics.load_ohm", "209", 1, 1e6, "Receiver load resistance, which sets the thermal noise");
inline constexpr Key temperature =
    Key::number("optics.temperature_k", "300", 1, 1000, "Receiver temperature");
inline constexpr Key target_ber =
    Key::number("optics.target_ber", "1e-15", 1e-30, 0.1,
                "Bit-error rate, after correction, at which sensitivity is defined");
inline constexpr Key insertion =
    Key::tolerance("optics.insertion_db", "1", 0, 100, "Coupling loss from the laser into the path");
inline constexpr Key detector =
    Key::tolerance("optics.detector_db", "0.5", 0, 100, "Coupling loss from the path into the detector");
inline constexpr Key penalty = Key::tolerance("optics.penalty_db", "0", 0, 100,
                                              "Power penalty for dispersion, jitter and similar effects");
inline constexpr Key reach = Key::number("optics.reach_m", "none", 0, 1e6,
                                         "With fabric.kind=link or optical packet links: length up to which "
                                         "the penalty covers dispersion; a longer fibre gets a warning",
                                         "none");
inline constexpr Key reserve =
    Key::tolerance("optics.reserve_db", "3", 0, 100, "Margin reserved for ageing and repair");
inline constexpr Key fibre_loss =
    Key::tolerance("optics.fibre_db_per_km", "0.2", 0, 1e6, "Fibre attenuation");
inline constexpr Key fibre_index =
    Key::number("optics.fibre_index", "1.468", 1, 5, "Group index of the fibre");
inline constexpr Key turn_on =
    Key::number("optics.laser_turn_on_ns", "2", 0, 1e6, "Laser turn-on time, part of the guard time");
inline constexpr Key settling = Key::number("optics.receiver_settling_ns", "2", 0, 1e6,
                                            "Receiver threshold settling time, part of the guard time");
inline constexpr Key recovery =
    Key::number("optics.clock_recovery_ns", "4", 0, 1e6, "Clock recovery time, part of the guard time");
inline constexpr Key forced_ber =
    Key::number("faults.ber", "auto", 0, 0.5,
                "Forced bit-error rate before correction; auto uses each path's computed rate", "auto");

inline constexpr Key channels =
    Key::integer("optics.channels", "35", 1, 4096, "Channels in the wavelength grid of tunable devices");
inline constexpr Key spacing = Key::number(
    "optics.channel_spacing_ghz", "50", 1, 1e4,
    "Spacing between adjacent channels; lanes faster than 25 GBd default to twice their symbol rate");
inline constexpr Key range =
    Key::number("optics.tuning_range_nm", "17", 0, 1000, "Tuning range of a laser or receiver");
inline constexpr Key laser_tuning =
    Key::number("optics.laser_tuning_ns", "5", 0, 1e6, "Time for a laser to change channel");
inline constexpr Key receiver_tuning =
    Key::number("optics.receiver_tuning_ns", "5", 0, 1e6, "Time for a receiver to change channel");
inline constexpr Key filter = Key::number(
    "optics.filter_ghz", "ideal", 0.1, 1e4,
    "Full width at half power of the optical filter or ring, which sets crosstalk and amplifier noise",
    "ideal");
inline constexpr Key filter_order =
    Key::integer("optics.filter_order", "1", 1, 8, "Order of the optical filter, unless it is ideal");
inline constexpr Key noise_figure =
    Key::number("optics.noise_figure_db", "6", 0, 30, "Noise figure of an optical amplifier");

inline constexpr Key modulation = Key::choice("optics.modulation", "nrz", "nrz pam4", "Modulation format");
inline constexpr Key fec =
    Key::choice("optics.fec", "none", "none kr4 kp4",
                "Forward error correction: kr4 is RS(528,514), and kp4 is RS(544,514)");
inline constexpr Key fec_latency = Key::number(
    "optics.fec_latency_ns", "auto", 0, 1e6,
    "With optics.fec: time to decode a frame after its last bit; auto is 30 for kr4 and 50 for kp4", "auto");
inline constexpr Key bandwidth =
    Key::number("optics.bandwidth_ghz", "auto", 1e-4, 1e4,
                "Noise bandwidth of the receiver; auto is the symbol rate", "auto");
inline constexpr Key modulator_bandwidth = Key::number("optics.modulator_ghz", "ideal", 1e-4, 1e4,
                                                       "Bandwidth of the modulator and its driver", "ideal");
inline constexpr Key responsivity =
    Key::number("optics.responsivity_a_per_w", "none", 0.001, 2,
                "Detector responsivity, in place of the quantum efficiency", "none");
inline constexpr Key amplifier_noise = Key::number(
    "optics.noise_pa_per_rthz", "none", 0.01, 1e4,
    "Input-referred noise of the receiver's amplifier at 300 K, in place of the load resistor", "none");

inline constexpr Key lanes =
    Key::integer("optics.lanes", "1", 1, 256, "Wavelengths that one port uses in parallel");
inline constexpr Key multiplexer = Key::choice("optics.multiplexer", "filter", "filter ring none",
                                               "How a port combines its lanes: a tree of filters, microring "
                                               "modulators and filters, or one fibre per lane");
inline constexpr Key multiplexer_stage =
    Key::tolerance("optics.multiplexer_db", "0.5", 0, 100,
                   "With optics.multiplexer=filter and several lanes: loss of a filter multiplexer or "
                   "demultiplexer per doubling of the lanes");
inline constexpr Key max_fibre_power = Key::number("optics.max_fibre_dbm", "none", -60, 60,
                                                   "Maximum total power of all lanes in one fibre", "none");
inline constexpr Key comb_ports = Key::integer(
    "optics.comb_ports", "none", 1, 65536,
    "Ports that share one external comb laser, which is always on; none gives each lane its own laser",
    "none");
inline constexpr Key star_excess = Key::tolerance("optics.star_excess_db", "0", 0, 100,
                                                  "With a star or optics.comb_ports: excess loss of a star "
                                                  "or a comb's splitter per doubling of its outputs");

inline constexpr Key ring_modulator =
    Key::tolerance("optics.ring_modulator_db", "4", 0, 100,
                   "With optics.multiplexer=ring: insertion loss of a ring modulator, in mean power");
inline constexpr Key ring_drop = Key::tolerance("optics.ring_drop_db", "1", 0, 100,
                                                "With optics.multiplexer=ring: drop loss of a ring filter");
inline constexpr Key ring_through =
    Key::tolerance("optics.ring_through_db", "0.01", 0, 10,
                   "With optics.multiplexer=ring and several lanes: loss of passing another lane's ring");
inline constexpr Key ring_fsr = Key::number("optics.ring_fsr_ghz", "3976", 1, 1e5,
                                            "With optics.multiplexer=ring and several lanes: free spectral "
                                            "range of a ring, which must hold a port's lanes");
inline constexpr Key ring_offset = Key::tolerance("optics.ring_offset_ghz", "auto", -1e4, 1e4,
                                                  "With optics.multiplexer=ring: fabrication offset of a "
                                                  "ring, towards longer wavelengths; auto is {-120, 0, 120}",
                                                  "auto");
inline constexpr Key ring_drift =
    Key::number("optics.ring_ghz_per_k", "10", 0.01, 1000,
                "With optics.multiplexer=ring: drift of a ring with temperature");
inline constexpr Key ring_ageing =
    Key::number("optics.ring_ghz_per_year", "1", -1000, 1000,
                "With optics.multiplexer=ring and optics.life_years: drift of a ring with age");
inline constexpr Key ring_design =
    Key::number("optics.ring_design_c", "107", -60, 400,
                "With optics.multiplexer=ring: temperature at which a ring without offset is on its channel");
inline constexpr Key heater_efficiency =
    Key::number("optics.heater_k_per_mw", "100", 0.01, 1e4,
                "With optics.multiplexer=ring: temperature rise of a ring per unit of heater power");
inline constexpr Key max_heater = Key::number("optics.max_heater_mw", "1.3", 0, 1e4,
                                              "With optics.multiplexer=ring: maximum heater power per ring");

inline constexpr Key ambient = Key::tolerance(
    "optics.ambient_c", "none", -60, 200,
    "Ambient temperature, in place of optics.temperature_k; none leaves lasers and rings at 25", "none");
inline constexpr Key life =
    Key::number("optics.life_years", "0", 0, 100, "Age at which the budget must still close");
inline constexpr Key laser_derating =
    Key::number("optics.laser_db_per_k", "0.02", 0, 0.5,
                "With optics.ambient_c: fall in laser power with temperature, above 25 degrees Celsius");
inline constexpr Key laser_ageing = Key::number("optics.laser_db_per_year", "0.05", 0, 1,
                                                "With optics.life_years: fall in laser power with age");
inline constexpr Key receiver_ageing = Key::number("optics.receiver_db_per_year", "0.02", 0, 1,
                                                   "With optics.life_years: fall in responsivity with age");

/// Two keys that describe one thing. The first stands in place of the second, unless it is "none".
struct Alternatives {
  const Key* replacement;
  const Key* replaced;
};
inline constexpr Alternatives detector_gain{&responsivity, &efficiency};
inline constexpr Alternatives receiver_noise{&amplifier_noise, &load};
inline constexpr Alternatives receiver_temperature{&ambient, &temperature};
inline constexpr std::array alternatives{detector_gain, receiver_noise, receiver_temperature};

struct Additions {
  Key key;
  optics::ElementKind kind;
};

inline constexpr std::array<Additions, 3> additions{{
    {Key::tolerance("optics.losses.*", "", 0, 100,
                    "Extra loss in dB; NAME applies to every path, PATH.NAME to one kind of path"),
     optics::ElementKind::loss},
    {Key::tolerance("optics.gains.*", "", 0, 100,
                    "Gain in dB of an extra amplifier before the detector, as NAME or PATH.NAME"),
     optics::ElementKind::gain},
    {Key::tolerance("optics.penalties.*", "", 0, 100, "Extra power penalty in dB, as NAME or PATH.NAME"),
     optics::ElementKind::penalty},
}};

}  // namespace lightloom::systems::optics_key
