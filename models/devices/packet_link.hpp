#pragma once

#include <cstdint>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::devices {

/// A packet in transit, as a train of one flit per cycle. A device may be notified before the head flit
/// arrives. This struct holds everything that a router reads, so that a hop does not touch the packet itself.
struct Flits {
  core::PacketPtr packet;
  core::Time head = 0;         ///< The arrival time of the head flit.
  core::Time arbitration = 0;  ///< Accumulated along the route, as is `flight`.
  core::Time flight = 0;
  core::NodeId destination = 0;
  std::uint16_t count = 1;
  std::uint8_t vc = 0;
  std::uint8_t route_state = 0;  ///< Reserved for the routing function.
};

/// Returns buffer space to the sender. The first flit's credit arrives at `time`, and the rest follow at one
/// per cycle.
struct Credit {
  core::Time time = 0;
  std::uint16_t flits = 0;
  std::uint8_t vc = 0;
};

/// A device's entry points. Links are bidirectional, so a port receives both flits and the credits for flits
/// that it sent.
class LinkSink {
 public:
  virtual ~LinkSink() = default;
  virtual void receive(std::uint32_t port, Flits&& flits) = 0;
  virtual void credit(std::uint32_t port, const Credit& credit) = 0;
};

/// What both ends of a link agree on.
struct LinkFormat {
  core::Time cycle = 1000;
  std::uint32_t flit_bytes = 8;
  std::uint32_t vcs = 4;
  std::uint32_t buffer_flits = 8;  ///< Per virtual channel. A whole packet must fit.

  std::uint64_t flits_for(std::uint64_t bytes) const { return bytes == 0 ? 1 : (bytes - 1) / flit_bytes + 1; }
  std::uint32_t bits_of(const Flits& flits) const { return 8 * flit_bytes * flits.count; }
  core::Time duration_of(const Flits& flits) const { return cycle * flits.count; }
  /// The arrival time of the tail flit.
  core::Time tail_of(const Flits& flits) const { return flits.head + duration_of(flits) - cycle; }
  core::Time next_edge(core::Time time) const { return (time + cycle - 1) / cycle * cycle; }
  double rate_gbps() const { return 8.0 * flit_bytes / core::to_ns(cycle); }
};

}  // namespace lightloom::devices
