#include "lightloom/platforms/systems/bottleneck_search.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/platforms/systems/slot_keys.hpp"

namespace lightloom::systems {
namespace {

using scenario::Bottleneck;

/// docs/reference/results.md states these rules and their thresholds.
class BottleneckSearch {
 public:
  BottleneckSearch(const RunPlan& plan, const node::MessageService* messages,
                   const std::optional<ProcessorTime>& processor, const scenario::Result& result)
      : plan_(plan),
        messages_(messages),
        processor_(processor),
        result_(result),
        run_time_(core::from_ns(result.time_ns) / plan.coarsening()),
        peak_(result.utilisation.peak_of_capacity) {}

  Bottleneck find() const {
    if (run_time_ == 0) return {.reason = "nothing happened"};
    // In a saturated network some resource is at its limit, so a resource that is merely busy must not be
    // reported instead.
    const bool is_saturated = result_.status == "saturated";
    if (peak_ >= (is_saturated ? overloaded : full)) return busiest_resource();
    if (processor_ && processor_->computing + processor_->peer_wait >= processor_->network_wait)
      return processors();
    if (plan_.mode() == scenario::RunMode::fixed_schedule) return slots();
    if (const std::optional<Bottleneck> limit = flow_control_limit(true)) return *limit;
    // Steady-state traffic has its own saturation test. That test takes precedence, because the packets of
    // one long message also form a queue.
    const bool is_steady = result_.backlog.has_value();
    if (is_steady ? is_saturated : has_standing_queue()) return cause_of_queueing();
    if (!processor_) return {.reason = "no resource is at capacity, and the workload limits the rate"};
    if (peak_ >= half) return busiest_resource();
    return {.reason = "no resource is at capacity, and the processors wait on the network's latency"};
  }

 private:
  static constexpr double overloaded = 0.97;
  static constexpr double full = 0.9;
  static constexpr double half = 0.5;
  static constexpr double often = 0.25;
  static constexpr double idle = 0.1;

  static double percent(core::Time part, core::Time whole) {
    return std::min(100.0, 100 * static_cast<double>(part) / static_cast<double>(whole));
  }

  std::string capacity_key(std::string_view resource) const {
    const std::string flight_key = plan_.slot ? plan_.slotted()->flight_key() : "";
    return flight_key.empty() ? plan_.fabric->capacity_key(resource)
                              : slot_capacity_key(*plan_.slot, flight_key);
  }

  Bottleneck busiest_resource() const {
    const std::string name = result_.utilisation.busiest;
    return {Bottleneck::Kind::resource, name, fmt::format("it runs at {:.0f}% of its capacity", 100 * peak_),
            capacity_key(name)};
  }

  Bottleneck processors() const {
    return {Bottleneck::Kind::processor, fmt::format("processor {}", processor_->node),
            fmt::format("{:.0f}% of the time is spent computing",
                        percent(processor_->computing + processor_->peer_wait, run_time_)),
            "node.clock_mhz"};
  }

  Bottleneck slots() const {
    return {Bottleneck::Kind::resource, "schedule slots",
            fmt::format("they take {:.0f}% of the time",
                        percent(processor_ ? processor_->network_wait : run_time_, run_time_)),
            capacity_key("")};
  }

  /// The period that a sender's stalls are compared with: the processor's network wait, or else the time for
  /// which the sender has unacknowledged messages.
  core::Time reference_time(const node::MessageService::SenderLoad& load) const {
    return processor_ ? processor_->network_wait : load.unacknowledged.occupied_time(run_time_);
  }

  /// A full link or a slow receiver also fills the windows. The window itself is the limit only if its
  /// packets spend most of their time moving, and some of them never queue.
  static bool has_spare_capacity(const node::MessageService::SenderLoad& load) {
    return load.queueing + load.waiting_to_be_received < half * load.round_trips &&
           static_cast<double>(load.queued_packets) < full * static_cast<double>(load.packets);
  }

  /// The flow-control limit that held a sender back for longest.
  struct Stall {
    core::NodeId node = 0;
    bool is_window = false;
    core::Time time = 0;
  };

  Stall stall_of(core::NodeId node) const {
    const node::MessageService::SenderLoad& load = messages_->load_of(node);
    const core::Time for_window = load.full_windows.occupied_time(run_time_);
    const core::Time for_queue = load.full_queue.occupied_time(run_time_);
    // A full window also fills the queue, so the window takes precedence.
    return 2 * for_window >= for_queue ? Stall{node, true, for_window} : Stall{node, false, for_queue};
  }

  /// By Little's law, a full window completes round trips continuously. If it does not, its packets are
  /// stuck.
  bool completes_round_trips(const Stall& stall) const {
    const node::MessageService::Config& config = messages_->config();
    const double in_flight = stall.is_window ? config.window_packets : config.queue_messages;
    return messages_->load_of(stall.node).round_trips >= half * in_flight * static_cast<double>(stall.time);
  }

  /// With `needs_proof`, only senders whose packets show that the fabric could take more are considered.
  std::optional<Bottleneck> flow_control_limit(bool needs_proof) const {
    Stall longest;
    for (core::NodeId node = 0; messages_ != nullptr && node < messages_->nodes(); ++node) {
      const node::MessageService::SenderLoad& load = messages_->load_of(node);
      const Stall stall = stall_of(node);
      const bool is_frequent =
          static_cast<double>(stall.time) >= often * static_cast<double>(reference_time(load));
      const bool is_proven = has_spare_capacity(load) && completes_round_trips(stall);
      if (stall.time > longest.time && is_frequent && (is_proven || !needs_proof)) longest = stall;
    }
    if (longest.time == 0) return std::nullopt;
    return Bottleneck::protocol(
        longest.is_window ? "messages.window_packets" : "messages.queue",
        fmt::format("node {} waits for acknowledgements {:.0f}% of the time", longest.node,
                    percent(longest.time, reference_time(messages_->load_of(longest.node)))));
  }

  Bottleneck cause_of_queueing() const {
    if (std::optional<Bottleneck> limit = plan_.access.limit ? plan_.access.limit(peak_) : std::nullopt) {
      if (peak_ > 0)
        limit->reason +=
            fmt::format("; {} runs at {:.0f}% of its capacity", result_.utilisation.busiest, 100 * peak_);
      return *limit;
    }
    // A run of only one or two round trips has too few packets for `needs_proof`, so idle links
    // serve as the evidence instead.
    if (const std::optional<Bottleneck> limit = flow_control_limit(false); limit && peak_ < idle)
      return *limit;
    return peak_ > 0 ? busiest_resource()
                     : Bottleneck{.reason = "packets queue, but no resource reports any utilisation"};
  }

  /// Whether some sender nearly always has packets in flight that spend most of their time queueing.
  bool has_standing_queue() const {
    const auto span = static_cast<double>(processor_ ? processor_->network_wait : run_time_);
    for (core::NodeId node = 0; messages_ != nullptr && node < messages_->nodes(); ++node) {
      const node::MessageService::SenderLoad& load = messages_->load_of(node);
      const auto active = static_cast<double>(load.unacknowledged.occupied_time(run_time_));
      if (active >= full * span && load.queueing > half * load.round_trips) return true;
    }
    return false;
  }

  const RunPlan& plan_;
  const node::MessageService* messages_;
  const std::optional<ProcessorTime>& processor_;
  const scenario::Result& result_;
  core::Time run_time_;
  double peak_;
};

}  // namespace

void add_bottleneck(const RunPlan& plan, const node::MessageService* messages,
                    const std::optional<ProcessorTime>& processor, scenario::Result& result) {
  const Bottleneck& found = result.bottleneck = BottleneckSearch(plan, messages, processor, result).find();
  if (found.kind == Bottleneck::Kind::protocol)
    result.warn(fmt::format("{} limits this run, so it does not show what the links can carry", found.name));
}

}  // namespace lightloom::systems
