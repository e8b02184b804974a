#pragma once

#include "lightloom/models/optics/link_budget.hpp"

namespace lightloom::optics {

/// A user-defined element, such as a connector.
struct AddedElement {
  std::string path;  ///< The kind of path that includes the element; empty for all kinds.
  Element element;
};

/// The components that optical fabrics have in common, used by both the link budget and the simulation. The
/// defaults are from the SCOPIN paper where it gives a value.
struct Components {
  Transceiver transceiver;
  double rate_gbps = 2;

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

  double ber_of(const Path& path) const {
    return forced_ber ? *forced_ber : link_budget(path, transceiver).ber;
  }
  double guard_ns() const { return laser_turn_on_ns + receiver_settling_ns + clock_recovery_ns; }
  double flight_ns(double fibre_m) const { return fibre_m * fibre_index / constants::light_speed * 1e9; }
  Loss fibre_loss(double fibre_m) const { return fibre_per_km * (fibre_m / 1000); }

  /// Builds a complete path from the fabric's elements `between` the laser and the detector, adding the
  /// losses at both ends and the user-defined elements.
  Path path(std::string name, const LossChain& between) const;
};

}  // namespace lightloom::optics
