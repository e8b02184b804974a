#pragma once

#include <map>
#include <string>
#include <vector>

#include "lightloom/platforms/explore/comparison_warnings.hpp"
#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

/// Gathers a sweep's warnings from the records of its runs. Those that differ only in their figures are given
/// once.
class SweepWarnings {
 public:
  explicit SweepWarnings(const Sweep& sweep) : sweep_(sweep) {}

  /// Takes the runs in order.
  void add(std::size_t run, const scenario::Value& record);
  /// Those of `compare` for the points that differ in their scenario file or fabric, and then the runs' own.
  std::vector<std::string> sentences() const;

 private:
  struct Repeated {
    std::string first;  ///< With the point that gave it.
    std::size_t last_point = 0;
    std::size_t points = 0;
  };

  void note(std::size_t point, const std::string& warning);
  void note_conditions(std::size_t point, const scenario::Value& record);

  const Sweep& sweep_;
  std::vector<Repeated> warnings_;
  std::map<std::string, std::size_t> by_wording_;
  /// By the values of the other keys.
  std::map<std::vector<std::string>, std::vector<Conditions>> rivals_;
};

}  // namespace lightloom::explore
