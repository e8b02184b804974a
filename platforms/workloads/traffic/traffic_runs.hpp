#pragma once

#include "lightloom/platforms/workloads/traffic/traffic_sources.hpp"

namespace lightloom::workloads {

/// Warms up, measures a window, and drains for a bounded time. docs/reference/traffic.md gives the rules.
class SteadyTraffic final : public TrafficSources {
 public:
  struct Times {
    core::Time warm_up;
    core::Time window;
    core::Time drain;
    // An automatic time is only an initial value, which the run adapts.
    bool automatic_warm_up = false;
    bool automatic_window = false;
    bool automatic_drain = false;
  };

  SteadyTraffic(Injection how, std::string name, DestinationRule rule, Times times)
      : TrafficSources(std::move(how)), name_(std::move(name)), rule_(std::move(rule)), times_(times) {}

  std::string algorithm() const override { return name_; }
  std::optional<double> progress(const core::Context& shared, core::NodeId nodes) const override;

 private:
  void begin() override;
  void message_arrived(bool measured) override;
  void add_figures(scenario::Result& result) override;

  // Work is counted in packets, as a measure of what a run costs to simulate.
  double work_per_message() const;
  double work_done() const;
  double work_allowed() const;
  /// Doubles the length of the current phase, unless the phase would then exceed its share of the allowed
  /// work.
  bool extend(core::Time& phase, double share);
  void limit_initial_times();

  bool is_filling() const;
  void end_warm_up();
  void end_window();
  bool window_covers_latency(double times) const;
  bool window_has_enough_messages() const;
  std::uint64_t measured_messages() const;
  void wind_down();
  void end_drain();
  void check_drain();
  void add_warnings(scenario::Result& result) const;

  std::string name_;
  DestinationRule rule_;
  Times times_;
  double work_before_phase_ = 0;
  std::optional<TrafficSnapshot> at_open_;
  std::optional<TrafficSnapshot> at_close_;
  std::uint64_t measured_arrivals_ = 0;
  bool saturated_ = false;
  bool stalled_ = false;
};

/// Each sender creates a fixed number of messages per phase. A phase starts when all messages of the previous
/// phase have arrived.
class BatchTraffic final : public TrafficSources {
 public:
  BatchTraffic(Injection how, std::string name, std::vector<DestinationRule> phases, std::uint64_t messages)
      : TrafficSources(std::move(how)),
        name_(std::move(name)),
        phases_(std::move(phases)),
        messages_(messages) {}

  std::string algorithm() const override { return name_; }
  std::optional<double> progress(const core::Context& shared, core::NodeId nodes) const override;

 private:
  void begin() override;
  void message_arrived(bool measured) override;
  void add_figures(scenario::Result& result) override;

  std::string name_;
  std::vector<DestinationRule> phases_;
  std::uint64_t messages_;
  std::uint64_t expected_ = 0;  ///< The messages of the phases that have begun.
  std::vector<core::Time> phase_ends_;
};

}  // namespace lightloom::workloads
