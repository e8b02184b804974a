#pragma once

#include <string_view>
#include <vector>

#include "lightloom/models/core/activity.hpp"
#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::systems {

/// Turns what a fabric has, and what its devices counted, into joules. docs/energy.md describes it.
struct EnergyModel {
  /// A standing power, or a cost for each count of one of the activity's counters.
  struct Charge {
    std::string_view part;
    double watts = 0;
    double joules_each = 0;
    std::uint64_t core::Activity::* counter = nullptr;
  };

  std::vector<Charge> charges;
  std::uint64_t lasers = 0;
  std::uint64_t lasers_lit = 0;                                         ///< The most at once.
  LIGHTLOOM_RENAMED_MEMBER(double, watts_per_laser, watts_a_laser, 0);  ///< At the wall plug.
  bool gated = true;

  /// The figures that are known without simulating.
  scenario::LaserFigures laser_figures() const;
  /// Sets the result's `energy` and `lasers`.
  void report(const core::Activity& activity, core::Time span, scenario::Result& result) const;

  LIGHTLOOM_RENAMED_TO(laser_figures) void describe_lasers(scenario::Value& fields) const;
  [[deprecated("pass the Result")]] void report(const core::Activity& activity, core::Time span,
                                                scenario::Value& fields) const;
};

scenario::KeyGroup energy_keys();
/// Whether a key of that group belongs to the optics, and so to a preset.
bool is_optical_energy_key(std::string_view name);

/// Whether a laser is lit only while it sends.
bool read_laser_gating(scenario::Scenario& scenario);
/// A model of the lasers alone.
EnergyModel read_laser_energy(scenario::Scenario& scenario, const scenario::FabricDesign& fabric);
/// Reads a key only where there is such hardware.
EnergyModel read_energy(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                        bool has_processors);

}  // namespace lightloom::systems
