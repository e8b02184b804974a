#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lightloom/models/optics/tolerance_model.hpp"
#include "lightloom/models/support/progress.hpp"

namespace lightloom::optics {

struct YieldRequest {
  std::uint64_t samples = 10'000;
  /// By default a large system gets fewer than `samples`, so that the time depends little on its size.
  std::optional<std::uint64_t> system_samples;
  std::uint64_t seed = 1;
  double target = 0.99;  ///< The yield for which the laser power is wanted.
  /// The system has this many transmit ports, and as many receive ports.
  std::uint64_t ports = 1;
  /// Each channel leads from this many transmit ports to as many receive ports, as a star does.
  std::uint32_t ports_per_channel = 1;
};

/// The samples of one path, or of a whole system.
struct YieldEstimate {
  std::uint64_t samples = 0;
  double yield = 0;
  double low = 0;  ///< With `high`, Wilson's 95% confidence interval.
  double high = 0;
  /// The least typical laser power that gives the target yield. Empty if none does, or if there are too few
  /// samples to tell.
  std::optional<Dbm> laser_for_target;
  /// Ascending. A system's margin is that of its worst lane. Empty if there is an error floor.
  std::vector<double> margins_db;
  std::uint64_t over_limit = 0;  ///< The samples with too much power for a receiver or a fibre.
};

struct YieldAnalysis {
  std::string path_name;  ///< The kind of path with the lowest yield.
  YieldEstimate path;
  std::optional<YieldEstimate> system;  ///< Empty if the system has more than `max_sampled_lanes`.
  std::vector<ToleranceModel::Contribution> contributions;
};

inline constexpr std::uint64_t max_sampled_lanes = std::uint64_t{1} << 20;

/// Whether at least one of the samples is expected to fail at this yield.
constexpr bool can_resolve(std::uint64_t samples, double yield) {
  return static_cast<double>(samples) * (1 - yield) > 1 - 1e-9;
}

/// Estimates yields by Monte Carlo. A sample of the system draws each part once, however many paths share it.
YieldAnalysis estimate_yield(const Components& components, std::span<const Path> paths,
                             const YieldRequest& request, const ProgressCallback& progress = {});

}  // namespace lightloom::optics
