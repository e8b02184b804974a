#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/devices/smart_pixel_array.hpp"
#include "lightloom/models/optics/components.hpp"
#include "lightloom/models/planning/analytic/bsp_cost_model.hpp"

namespace lightloom::fabrics {

/// The hardware of an optical highway, from which both its budget and its timing follow. The defaults are
/// the paper's, where it gives one.
struct HighwayConfig {
  core::NodeId nodes = 64;
  planning::HighwayOptics bus;
  planning::Channel host;
  std::uint64_t buffer_bytes = 16 << 20;
  std::uint32_t packet_bytes = 2048;
  std::uint32_t header_bytes = 4;
  /// The detector's bandwidth is not read: each distance has its own.
  optics::Components optics{.transceiver = {.laser = optics::Range<optics::Dbm>::exactly({-5})}};

  std::uint32_t farthest() const { return planning::farthest_distance(nodes); }
  /// One transceiver's rate at each distance, from 1.
  std::vector<double> channel_rates() const;
  devices::TransceiverPool pool() const { return {channel_rates(), bus.transceivers, bus.buses}; }
  devices::SmartPixelArray::Config array(core::NodeId node) const;

  optics::Path path(std::uint32_t distance) const;
  /// The farthest has the least light. The nearest has the most, and also the most intensity noise, because
  /// it is the fastest.
  optics::Path weakest_path() const;
  double detector_bandwidth_hz(std::uint32_t distance) const {
    return planning::channel_gbps_at(bus, distance) * 1e9;
  }
  double ber_at(std::uint32_t distance) const;
};

}  // namespace lightloom::fabrics
