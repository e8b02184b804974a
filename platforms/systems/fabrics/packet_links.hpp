#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lightloom/models/fabrics/packet/link_models.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::systems {

std::vector<scenario::Key> packet_link_keys();

/// Reads what the links are made of, into a configuration that has its topologies and its plan.
void read_link_media(scenario::Scenario& scenario, fabrics::PacketConfig& config);

/// What a design needs to know of the links of all its topologies.
class LinkSurvey {
 public:
  LinkSurvey() = default;
  explicit LinkSurvey(const fabrics::PacketConfig& config);

  std::uint64_t optical_ports() const { return optical_ports_; }
  bool has_flight() const { return has_flight_; }
  /// Includes the latency of switches.
  std::uint64_t slowest_link_cycles() const { return slowest_link_cycles_; }
  double longest_fibre_m() const;

  /// The worst fixed link and the worst circuit, each with its name.
  std::vector<optics::Path> paths(const fabrics::LinkMedia& media) const;

  /// Counts the links of the first topology.
  void describe(scenario::Result& result) const;

 private:
  struct NamedLink {
    fabrics::LinkModel model;
    std::string name;
  };

  void add_optical(const topology::Topology& topology, topology::Link link, const fabrics::LinkModel& model);

  /// The longest and the shortest optical link, by the switches that they pass through.
  std::map<std::uint8_t, std::array<NamedLink, 2>> extremes_;
  std::uint64_t optical_ports_ = 0;
  std::uint64_t optical_links_ = 0;
  std::uint64_t electrical_links_ = 0;
  std::uint64_t slowest_link_cycles_ = 0;
  bool has_flight_ = false;
};

std::vector<scenario::FailureTarget> packet_failure_targets(const fabrics::PacketConfig& config);

}  // namespace lightloom::systems
