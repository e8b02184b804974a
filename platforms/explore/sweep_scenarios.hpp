#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "lightloom/platforms/explore/sweep.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"
#include "lightloom/platforms/scenario/settings.hpp"

namespace lightloom::explore {

/// The settings of a sweep's runs, and the files that they read.
class SweepScenarios {
 public:
  /// Reads the files, and fills in the sweep's `sources` and `scenario` from them. Throws BadInput for an
  /// error that would affect every point.
  SweepScenarios(const scenario::Registry& registry, Sweep sweep);

  const scenario::Registry& registry() const { return registry_; }
  const Sweep& sweep() const { return sweep_; }
  scenario::Settings settings_at(std::size_t point) const;
  std::vector<std::filesystem::path> inputs() const;

  /// Refuses a point whose input files have changed since the sweep started.
  void refuse_changed_inputs(std::size_t point) const;

 private:
  void load(const std::string& varied_file);
  void refuse_contradictions() const;
  void record_inputs(const scenario::Settings& settings, const std::string& prefix);
  /// The keys of the map have the form "FILE (KEY)".
  std::map<std::string, std::filesystem::path> files_named_in(const scenario::Settings& settings) const;

  const scenario::Registry& registry_;
  std::vector<scenario::Key> keys_;
  Sweep sweep_;
  /// Indexed by the value of `scenario_file_key`, or by "" if that key is not varied.
  std::map<std::string, scenario::Settings> shared_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> modified_at_;
};

/// The input files that a stored sweep names and that still exist. None of them is read.
std::vector<std::filesystem::path> recorded_inputs(const Sweep& sweep);

}  // namespace lightloom::explore
