#pragma once

#include "lightloom/platforms/workloads/traffic_sources.hpp"

namespace lightloom::workloads {

/// Warms up, measures a window, and drains for a bounded time.
class SteadyTraffic final : public TrafficSources {
 public:
  struct Times {
    core::Time warm_up;
    core::Time window;
    core::Time drain;
  };

  SteadyTraffic(Injection how, std::string name, DestinationRule rule, Times times)
      : TrafficSources(std::move(how)), name_(std::move(name)), rule_(std::move(rule)), times_(times) {}

  std::string algorithm() const override { return name_; }

 private:
  struct Counts {
    std::uint64_t created = 0;
    std::uint64_t in_flight = 0;
    std::uint64_t bytes = 0;
    std::vector<core::ResourceUse> usage;
  };

  void begin() override;
  void message_arrived(bool measured) override;
  void add_figures(scenario::Result& result) override;

  Counts counts() const { return {created, in_flight(), arrived_bytes, service().fabric().usage()}; }
  void open_window();
  void close_window();
  void wind_down();
  void end_drain();
  void give_up();

  std::string name_;
  DestinationRule rule_;
  Times times_;
  Counts at_open_;
  std::optional<Counts> at_close_;
  std::uint64_t measured_arrivals_ = 0;
  bool saturated_ = false;
  bool stalled_ = false;
};

/// Each sender makes a set number of messages. A phase starts when all of the one before have arrived.
class BatchTraffic final : public TrafficSources {
 public:
  BatchTraffic(Injection how, std::string name, std::vector<DestinationRule> phases, std::uint64_t messages)
      : TrafficSources(std::move(how)),
        name_(std::move(name)),
        phases_(std::move(phases)),
        messages_(messages) {}

  std::string algorithm() const override { return name_; }

 private:
  void begin() override;
  void message_arrived(bool measured) override;
  void add_figures(scenario::Result& result) override;

  std::string name_;
  std::vector<DestinationRule> phases_;
  std::uint64_t messages_;
  std::vector<core::Time> phase_ends_;
};

}  // namespace lightloom::workloads
