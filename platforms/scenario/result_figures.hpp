#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// The parts of a Result. docs/reference/results.md defines each figure.
namespace lightloom::scenario {

/// Named items, in the order in which they were added.
template <class Item>
using Named = std::vector<std::pair<std::string, Item>>;

/// What limited a run.
struct Bottleneck {
  enum class Kind : std::uint8_t { none, resource, protocol, processor };

  Kind kind = Kind::none;
  std::string name;    ///< For a protocol limit, the key to raise.
  std::string reason;  ///< Follows the name in the summary.
  std::string key;     ///< The key to change, if there is one.

  static Bottleneck protocol(const std::string& key, std::string reason) {
    return {Kind::protocol, key, std::move(reason), key};
  }
  /// The name, or "none".
  std::string label() const { return name.empty() ? "none" : name; }
};

struct SlotFigures {
  double total = 0, guard = 0, serialisation = 0, flight = 0, work = 0;
  double decoding = 0;
  bool pipelined = false;  ///< If true, `total` leaves out `flight` and `decoding`.
};

/// Closed forms, for comparison with the simulated slot count.
struct ScheduleFigures {
  std::optional<std::string> formula;
  std::optional<std::uint64_t> formula_slots;
  std::uint64_t lower_bound = 0;
};

struct MessageFigures {
  std::uint64_t created = 0, delivered = 0, dropped = 0, pending = 0, retransmitted = 0, delivered_bytes = 0;
};

/// The figures are empty if no message was measured.
struct LatencyDistribution {
  std::optional<double> mean, p50, p99, max;
};

struct LatencyFigures : LatencyDistribution {
  std::optional<double> queueing, arbitration, serialisation, flight;  ///< The parts of the mean.
  LatencyDistribution in_order;
};

struct HardwareFigures {
  std::uint64_t transmitters = 0, receivers = 0, wavelengths = 0, couplers = 0, routers = 0, amplifiers = 0,
                crosspoints = 0, rings = 0;
};

struct ErrorFigures {
  std::uint64_t bits = 0, bit_errors = 0;
  std::optional<std::uint64_t> codewords, corrected_codewords, uncorrectable_codewords;  ///< Only with FEC.
};

struct Utilisation {
  struct Resource {
    std::string name;
    double busy = 0;
  };

  std::string busiest;
  double peak = 0, peak_of_capacity = 0;
  std::vector<Resource> resources;
};

/// How the busiest processor spent a run. The three times add up to the run's time.
struct ProcessorFigures {
  /// The optional figures, here and below, are known only for firmware.
  struct Node {
    std::uint64_t cycles = 0, frame_bytes = 0;
    std::optional<std::uint64_t> instructions, stack_bytes;
  };
  static constexpr std::size_t max_listed_nodes = 4096;

  std::uint64_t cycles = 0;  ///< Summed over all nodes.
  std::uint32_t busiest = 0;
  double computing_ns = 0, network_wait_ns = 0, peer_wait_ns = 0;
  std::optional<std::uint64_t> instructions, max_stack_bytes;
  std::uint64_t max_frame_bytes = 0;
  std::vector<Node> nodes;  ///< Empty if there are more than `max_listed_nodes`.
};

/// One periodic task, over all nodes.
struct TaskFigures {
  std::string name;
  std::uint32_t priority = 0;
  double period_ns = 0, deadline_ns = 0, work_ns = 0;
  double best_response_ns = 0, worst_response_ns = 0, jitter_ns = 0;
  std::optional<double> bound_ns;  ///< Empty if more urgent tasks take all the time.
  std::uint64_t jobs = 0, missed = 0;
};

/// What the events of `faults.script` cost.
struct FaultFigures {
  struct Event {
    double time_ns = 0;
    std::string action, target;
    std::optional<double> db;
    bool happened = false;  ///< False if the run ended first.
    std::uint64_t lost_packets = 0;
    std::optional<double> recovery_ns;  ///< Empty unless this is a failure from which the run recovered.
  };

  double detection_ns = 0;
  std::uint64_t lost_packets = 0, relayed_packets = 0;
  std::optional<double> recovery_ns;  ///< The longest; empty if there was no failure or one had no recovery.
  std::vector<Event> events;
};

/// Traffic, as a fraction of the line rate.
struct LoadFigures {
  double requested = 0, offered = 0, accepted = 0, accepted_self = 0, accepted_gbps = 0;
};

/// Messages that steady traffic has created and the network has not yet delivered.
struct BacklogFigures {
  std::uint64_t at_start = 0, at_end = 0;
  double mean = 0;
  std::optional<bool> saturated;  ///< As the status says, unless that is "degraded".
};

struct LaserFigures {
  double peak_w = 0;  ///< At the wall plug.
  std::uint64_t count = 0, max_lit = 0;
  std::optional<bool> gated;       ///< Empty if there are no lasers.
  std::optional<double> mean_lit;  ///< Known only after a run.
};

struct EnergyFigures {
  struct Part {
    double static_j = 0, dynamic_j = 0, mean_w = 0;
    std::optional<double> pj_per_bit;
  };

  double total_j = 0, static_j = 0, dynamic_j = 0;
  std::optional<double> pj_per_bit, network_pj_per_bit;
  double mean_w = 0;
  Named<double> breakdown;  ///< Each part's total in joules.
  Named<Part> parts;
};

/// The power budget of one optical path.
struct PathBudget {
  struct Loss {
    std::string name, kind;
    double db = 0, min_db = 0, typ_db = 0, max_db = 0;
  };

  std::string path;
  double laser_dbm = 0, loss_db = 0, received_dbm = 0, detector_dbm = 0;
  std::optional<double> sensitivity_dbm, margin_db;  ///< Empty if no power reaches the target BER.
  double strongest_dbm = 0;
  std::optional<double> overload_dbm, overload_db;
  bool overloads = false;
  std::optional<double> crosstalk_db;
  double q = 0, ber = 0;
  bool closes = false;
  std::vector<Loss> losses;
  std::optional<std::string> strongest_path;  ///< Only in the budget of a whole fabric.
  double post_fec_ber = 0, fec_threshold_ber = 0;
  std::optional<double> forced_post_fec_ber;  ///< What FEC leaves of `faults.ber`, if there are both.
  double launch_dbm = 0, launch_oma_dbm = 0, received_oma_dbm = 0;
  std::optional<double> sensitivity_oma_dbm;
  double fibre_power_dbm = 0;
  std::optional<double> max_fibre_dbm;
  bool has_fec = false;
  std::string route;  ///< Which path of its kind this is, if they differ.
};

/// One microring, over its fabrication offset and the ambient temperature.
struct RingFigures {
  double heater_mw = 0, max_heater_mw = 0, max_detuning_ghz = 0;
};

/// The distribution of a margin in dB.
struct MarginDistribution {
  double mean = 0, sigma = 0, min = 0, p1 = 0, p50 = 0, p99 = 0, max = 0;
  std::vector<std::uint64_t> histogram;  ///< Bins of equal width, from `min` to `max`.
};

/// The Monte Carlo estimates of `yield.samples`.
struct YieldFigures {
  /// For one path, or for the whole system. `yield` is empty if the system is too large to sample.
  struct Estimate {
    std::optional<double> yield, low, high, laser_dbm;
    std::uint64_t samples = 0, over_limit = 0;
  };
  struct Tolerance {
    std::string name;
    double sigma_db = 0, share = 0;
  };

  std::string path_name;
  double target = 0;
  Estimate path, system;
  std::optional<MarginDistribution> margin_db, system_margin_db;
  std::vector<Tolerance> tolerances;
};

/// The largest fabric whose budget closes. `value` and `nodes` are empty if none does.
struct LargestSize {
  std::vector<std::string> keys;
  std::optional<std::uint64_t> value, nodes;
  std::optional<std::string> fabric, limit;
};

/// The results that only `lightloom budget` computes.
struct BudgetAnalysis {
  struct AtTemperature {
    double ambient_c = 0;
    std::optional<double> margin_db;
    bool closes = false;
  };

  Named<PathBudget> paths;
  std::optional<double> least_laser_dbm;
  std::optional<LargestSize> largest;
  std::vector<std::string> remedies, leaves_out, ignored;
  std::vector<AtTemperature> by_temperature;  ///< The worst path, with all other tolerances at their worst.
};

}  // namespace lightloom::scenario
