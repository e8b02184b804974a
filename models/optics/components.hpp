#pragma once

#include "lightloom/models/optics/channel_grid.hpp"
#include "lightloom/models/optics/link_budget.hpp"
#include "lightloom/models/optics/microrings.hpp"

namespace lightloom::optics {

/// A user-defined element, such as a connector.
struct AddedElement {
  std::string path;  ///< The kind of path that includes the element; empty for all kinds.
  Element element;
};

/// How a port combines its lanes.
enum class Multiplexer : std::uint8_t {
  filter,  ///< A tree of two-way filters at each end.
  ring,
  none,  ///< Each lane has its own fibre, and all have the same wavelength.
};

/// The components that optical fabrics have in common, used by both the link budget and the simulation. The
/// defaults are from the SCOPIN paper where it gives a value.
struct Components {
  Transceiver transceiver;
  double rate_gbps = 2;  ///< Per lane, including FEC parity.

  double laser_turn_on_ns = 2;
  double receiver_settling_ns = 2;
  double clock_recovery_ns = 4;

  Loss insertion = Loss::exactly({1});
  Loss detector_coupling = Loss::exactly({0.5});
  Loss fibre_per_km = Loss::exactly({0.2});
  double fibre_index = 1.468;
  Loss penalty = Loss::exactly({0});
  Loss reserve = Loss::exactly({3});

  std::optional<double> forced_ber;  ///< Overrides every path's computed bit-error rate.
  std::vector<AddedElement> added;   ///< Inserted in this order, just before the detector.

  std::uint32_t lanes = 1;
  Multiplexer multiplexer = Multiplexer::filter;
  Loss multiplexer_stage = Loss::exactly({0.5});
  ChannelGrid lane_grid;  ///< The spacing of a port's lanes, and the filter that selects each.
  Microrings rings;       ///< Used only with Multiplexer::ring.
  /// The ports that share one external comb laser. Empty if each lane has its own laser.
  std::optional<std::uint32_t> comb_ports;
  Loss star_excess = Loss::exactly({0});  ///< Per doubling of a star's or a splitter's outputs.
  Decibels isi_penalty;                   ///< See `bandwidth_penalty`.
  double fec_latency_ns = 0;
  Environment environment;

  double symbol_rate_gbaud() const { return rate_gbps / bits_per_symbol(transceiver.detector.modulation); }
  /// The rate of all of a port's lanes, including FEC parity.
  double port_rate_gbps() const { return lanes * rate_gbps; }
  double data_rate_gbps() const { return port_rate_gbps() * transceiver.fec.rate(); }
  std::uint32_t line_bits(std::uint64_t frame_bytes) const {
    return static_cast<std::uint32_t>(transceiver.fec.line_bits(8 * frame_bytes));
  }
  /// At least one picosecond, so that every frame takes simulated time.
  double serialisation_ns(std::uint64_t frame_bytes) const {
    return std::max(1e-3, line_bits(frame_bytes) / port_rate_gbps());
  }

  bool has_rings() const { return multiplexer == Multiplexer::ring; }
  std::uint32_t lanes_per_fibre() const { return multiplexer == Multiplexer::none ? 1 : lanes; }
  std::uint32_t fibres_per_port() const { return lanes / lanes_per_fibre(); }
  /// The loss of the ring at one end when it is off its channel.
  Decibels detuning_loss(Location end, double detuning_ghz) const;

  /// The raw bit-error rate of a run.
  double ber_of(const Path& path) const {
    return forced_ber ? *forced_ber : link_budget(path, transceiver).ber;
  }
  /// The same, if the signal starts weaker by `extra_loss`.
  double ber_of(const Path& path, Decibels extra_loss) const;

  double guard_ns() const { return laser_turn_on_ns + receiver_settling_ns + clock_recovery_ns; }
  double flight_ns(double fibre_m) const { return fibre_m * fibre_index / constants::light_speed * 1e9; }
  Loss fibre_loss(double fibre_m) const { return fibre_per_km * (fibre_m / 1000); }
  /// The splitting and excess loss of a star.
  LossChain star(const std::string& name, std::uint32_t outputs) const;

  /// Builds a complete path from the fabric's elements `between` the laser and the detector, adding the
  /// losses at both ends and the user-defined elements.
  Path path(std::string name, const LossChain& between) const;
  /// Sets the ambient temperature, and the detector's to its maximum.
  void set_ambient(Range<double> ambient_c);
  /// Returns `original` with its two ends replaced by those of these components.
  Path with_own_ends(Path original) const;
};

}  // namespace lightloom::optics
