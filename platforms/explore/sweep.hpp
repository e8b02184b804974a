#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// The limit on the number of points times the number of seeds.
inline constexpr std::size_t max_sweep_runs = 100'000;

/// A pseudo-key whose values are scenario files.
inline constexpr std::string_view scenario_file_key = "scenario";
/// The value that leaves a key out of a point.
inline constexpr std::string_view omitted_value = "-";

/// The statuses that a sweep adds to those of a run.
namespace sweep_status {
inline constexpr std::string_view invalid = "invalid";
inline constexpr std::string_view crashed = "crashed";
inline constexpr std::string_view timed_out = scenario::timed_out_status;
inline constexpr std::string_view missing = "missing";
inline constexpr std::string_view no_saturation = "no-saturation";
}  // namespace sweep_status

inline bool is_passing_status(std::string_view status) {
  return status == "ok" || status == "saturated" || status == "degraded";
}

struct VariedKey {
  std::string name;
  std::vector<std::string> values;  ///< Each as it would follow "name=" on a command line.
  bool is_numeric = false;
  /// Whether the key advances together with the previous key, instead of forming a cross product with it.
  bool is_paired = false;
};

/// The definition of a sweep. Points are numbered with the last key varying fastest, and a point's seeds are
/// consecutive runs.
struct Sweep {
  std::vector<std::string> arguments;  ///< The scenario's file and overrides, as `run` takes them.
  std::vector<VariedKey> varied;
  std::size_t seeds = 1;
  bool budgets_only = false;
  bool seeks_saturation = false;
  std::string version;  ///< The program's version, because another version may give different results.
  /// The settings that the points share, and a digest of each input file.
  std::map<std::string, std::string> sources;

  // The members below may change without making this a different sweep.
  std::filesystem::path directory;  ///< The base of relative paths.
  double timeout_s = 0;             ///< The time limit per run; 0 means no limit.
  std::vector<std::string> command;
  scenario::Value scenario;

  /// Both counts saturate at `max_sweep_runs` + 1.
  std::size_t points() const;
  std::size_t runs() const;
  /// Returns one value per varied key.
  std::vector<std::string> values_at(std::size_t point) const;
};

/// Describes the first difference, as in "--seeds is 3 in the folder and 5 in this command". Empty if the
/// sweeps are the same.
std::string first_difference(const Sweep& there, const Sweep& here);

/// Converts the text to a number if possible, and otherwise returns it unchanged.
scenario::Value number_or_text(const std::string& text);

}  // namespace lightloom::explore
