#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "lightloom/models/support/deprecated.hpp"

// The closed forms of Gourlay et al., "Supporting highly parallel computing with a high bandwidth optical
// interconnect". Equation numbers and defaults are the paper's. Sizes are in bits, times in nanoseconds, and
// rates in Gb/s (bits per nanosecond).

namespace lightloom::planning {

struct HighwayOptics {
  double channel_gbps = 1;             ///< f0: the rate of a transceiver pair with no relay between.
  std::uint32_t transceivers = 16384;  ///< N: per array and per bus.
  std::uint32_t buses = 1;
  double relay_efficiency = 0.95;
  double spacing_m = 1;
  double array_ns = 20;
};

/// X: the number of relays between the two farthest nodes of a ring.
constexpr std::uint32_t farthest_distance(std::uint32_t nodes) { return nodes < 2 ? 1 : nodes / 2; }

/// Eq. 2.
double channel_gbps_at(const HighwayOptics& optics, std::uint32_t distance);
double flight_ns(const HighwayOptics& optics, double distance);
/// B_optical, eq. 3 and 7.
double link_bandwidth_gbps(const HighwayOptics& optics, std::uint32_t nodes);
/// L_optical, eq. 4 to 6 and 8.
double link_latency_ns(const HighwayOptics& optics, std::uint32_t nodes);
/// The maximum number of nodes for which eq. 3 reaches `link_gbps`.
std::uint32_t max_nodes(const HighwayOptics& optics, double link_gbps);

/// A linear cost model: a fixed latency plus a time proportional to size.
struct Channel {
  double gbps = 1;
  double latency_ns = 10'000;

  /// Eq. 11 and 16.
  double transfer_ns(double bits) const { return latency_ns + bits / gbps; }
  /// n_1/2, eq. 13 and 19.
  double half_rate_bits() const { return gbps * latency_ns; }
  /// g(m), eq. 10, with the g_infinity of eq. 14 and 20.
  double ns_per_bit(double message_bits) const { return (half_rate_bits() / message_bits + 1) / gbps; }
  LIGHTLOOM_RENAMED_TO(ns_per_bit) double ns_a_bit(double message_bits) const {
    return ns_per_bit(message_bits);
  }
};

struct BspMachine {
  Channel host;  ///< B_PC and L_PC.
  Channel link;  ///< B_optical and L_optical.
  double operation_ns = 1;
};

/// The fractions of an exchange that cross the host links while the hosts compute.
struct Overlap {
  double r = 0;  ///< Array to host, after the exchange.
  double s = 0;  ///< Host to array, before the exchange.
};

/// B_eff and L_eff, eq. 17 and 18, for a node that sends or receives `messages` messages. With one message,
/// the transfer time is eq. 15. With no overlap and with full overlap, the rate gives the bounds of eq. 21
/// and 22.
Channel effective_channel(const BspMachine& machine, Overlap overlap, double messages = 1);

struct SuperstepCost {
  double work_ns = 0;
  double exchange_ns = 0;  ///< g h.
};
/// Eq. 9.
double program_ns(std::span<const SuperstepCost> supersteps, double barrier_ns);

/// The electrical baseline of section 4.2: hosts on one switch.
struct ClusterSwitch {
  double gbps = 1.3;
  double latency_ns = 10'000;
};
/// B_p and L_p: one pair's share of the switch.
Channel cluster_pair(const ClusterSwitch& cluster, std::uint32_t nodes);

struct SortProblem {
  double keys = 0;
  double nodes = 1;
  double key_bits = 32;
};

/// C_comp, eq. 23.
double sort_operations(const SortProblem& sort);
/// C_comm, the third term of eq. 24: 3p messages of n/p^2 keys.
double sort_communication_ns(const BspMachine& machine, const SortProblem& sort, Overlap overlap);
/// Eq. 24.
double sort_ns(const BspMachine& machine, const SortProblem& sort, Overlap overlap, double barrier_ns);

/// The minimum y of eq. 25. Empty if no run of up to 2^30 keys takes as long to sort as to send.
std::optional<std::uint32_t> min_run_log2(const BspMachine& machine, double key_bits);
/// The minimum k of eq. 28. Empty if k would exceed the total of 3p blocks.
std::optional<std::uint32_t> min_merge_blocks(const BspMachine& machine, const SortProblem& sort);
/// The overlap that eq. 26 and 29 predict for runs of 2^y keys and a merge that starts after k blocks. An
/// empty argument means that the direction does not stream. The resulting effective channel is that of
/// theorem 1.
Overlap sort_overlap(const SortProblem& sort, std::optional<std::uint32_t> y, std::optional<std::uint32_t> k);

}  // namespace lightloom::planning
