#pragma once

#include <map>
#include <string>
#include <vector>

#include "lightloom/platforms/explore/comparison_warnings.hpp"
#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

/// Collects a sweep's warnings from the records of its runs. Warnings that differ only in their numbers are
/// reported once.
class SweepWarnings {
 public:
  explicit SweepWarnings(const Sweep& sweep) : sweep_(sweep) {}

  /// Call this for the runs in order.
  void add(std::size_t run, const scenario::Value& record);
  /// Returns the warnings that `compare` would give for points that differ in scenario file or fabric,
  /// followed by the runs' own warnings.
  std::vector<std::string> sentences() const;

 private:
  struct Repeated {
    std::string first;  ///< The first occurrence, prefixed with its point's settings.
    std::size_t last_point = 0;
    std::size_t points = 0;
  };

  void add_warning(std::size_t point, const std::string& warning);
  void add_conditions(std::size_t point, const scenario::Value& record);

  const Sweep& sweep_;
  std::vector<Repeated> warnings_;
  std::map<std::string, std::size_t> by_wording_;
  /// The points to compare, grouped by the values of the keys that do not select the design.
  std::map<std::vector<std::string>, std::vector<Conditions>> compared_;
};

}  // namespace lightloom::explore
