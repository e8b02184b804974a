#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::explore {

/// Points times seeds.
inline constexpr std::size_t max_sweep_runs = 100'000;

/// Varied like a key, with scenario files for its values.
inline constexpr std::string_view scenario_file_key = "scenario";
/// The value that leaves a key out of a point.
inline constexpr std::string_view key_left_out = "-";

/// The statuses that a sweep adds to those of a run.
namespace sweep_status {
inline constexpr std::string_view invalid = "invalid";
inline constexpr std::string_view crashed = "crashed";
inline constexpr std::string_view timed_out = "timed-out";
inline constexpr std::string_view missing = "missing";
inline constexpr std::string_view no_saturation = "no-saturation";
}  // namespace sweep_status

inline bool is_passing_status(std::string_view status) { return status == "ok" || status == "saturated"; }

struct VariedKey {
  std::string name;
  std::vector<std::string> values;  ///< Each as it would follow "name=" on a command line.
  bool is_numeric = false;
  /// Moves in step with the key before it, where otherwise it would be crossed with it.
  bool is_paired = false;
};

/// All that defines a sweep. Its points count with the last key fastest, and a point's seeds are consecutive
/// runs.
struct Sweep {
  std::vector<std::string> arguments;  ///< The scenario's file and overrides, as `run` takes them.
  std::vector<VariedKey> varied;
  std::size_t seeds = 1;
  bool budgets_only = false;
  bool seeks_saturation = false;
  std::string version;  ///< Of the program, since another's results may differ.
  /// The settings that the points share, and a digest of each input file.
  std::map<std::string, std::string> sources;

  // These do not make it another sweep.
  std::filesystem::path directory;  ///< What relative paths start from.
  double timeout_s = 0;             ///< For each run; 0 for none.
  std::vector<std::string> command;
  scenario::Value scenario;

  /// Each stops counting at one past `max_sweep_runs`.
  std::size_t points() const;
  std::size_t runs() const;
  /// One for each varied key.
  std::vector<std::string> values_at(std::size_t point) const;
};

/// What first tells the two apart, as in "--seeds is 3 there and 5 here". Empty for the same sweep.
std::string first_difference(const Sweep& there, const Sweep& here);

/// A number where the text is one, and otherwise the text.
scenario::Value number_or_text(const std::string& text);

}  // namespace lightloom::explore
