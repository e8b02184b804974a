#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/platforms/workloads/traffic/backlog.hpp"

namespace lightloom::workloads {

/// A traffic run's counters at one instant.
struct TrafficSnapshot {
  core::Time time = 0;
  Backlog backlog;
  std::uint64_t bytes = 0;       ///< Delivered.
  std::uint64_t self_bytes = 0;  ///< Those of them that a node sent to itself.
  core::Time paused = 0;
  std::vector<core::ResourceUse> usage;

  /// What each resource has done since an earlier snapshot.
  std::vector<core::ResourceUse> usage_since(const TrafficSnapshot& earlier) const;
};

/// What sets how much a backlog may grow in a network that can carry its load.
struct TrafficScales {
  /// The variance of the count of messages over its mean. Bursts raise it.
  double dispersion = 1;
  /// A generous estimate of a message's time through the network, with no other message before it. An empty
  /// network fills for this long. In picoseconds.
  double transit = 0;
  /// A message's time on the line, in picoseconds; 0 until a packet has arrived.
  double serialisation = 0;
};

enum class Saturation : std::uint8_t { no, likely, certain };

/// Judges the time between two snapshots. docs/traffic.md gives the rule.
Saturation judge_saturation(const TrafficSnapshot& start, const TrafficSnapshot& end,
                            const TrafficScales& scales);

}  // namespace lightloom::workloads
