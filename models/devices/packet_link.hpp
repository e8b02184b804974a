#pragma once

#include <cstdint>

#include "lightloom/models/core/packet.hpp"

namespace lightloom::devices {

/// One packet at one point of its way: a train of flits, one a cycle. A device may be told of it before its
/// head arrives. It holds all that a router reads, so that a hop does not touch the packet itself.
struct Flits {
  core::PacketPtr packet;
  core::Time head = 0;         ///< When the first flit is there.
  core::Time arbitration = 0;  ///< So far.
  core::Time flight = 0;       ///< So far.
  core::NodeId destination = 0;
  std::uint16_t count = 1;
  std::uint8_t vc = 0;
  std::uint8_t route_state = 0;  ///< The routing function's own.
};

/// Room in a buffer, handed back. The first flit's comes at `time`, and the others' one a cycle.
struct Credit {
  core::Time time = 0;
  std::uint16_t flits = 0;
  std::uint8_t vc = 0;
};

/// A device's entry points. A link runs both ways, so a port gets flits, and credits for those that it sent.
class LinkSink {
 public:
  virtual void receive(std::uint32_t port, Flits&& flits) = 0;
  virtual void credit(std::uint32_t port, const Credit& credit) = 0;

 protected:
  ~LinkSink() = default;
};

/// What both ends of a link agree on.
struct LinkFormat {
  core::Time cycle = 1000;
  std::uint32_t flit_bytes = 8;
  std::uint32_t vcs = 4;
  std::uint32_t buffer_flits = 8;  ///< Of each virtual channel. A packet must fit.

  std::uint64_t flits_for(std::uint64_t bytes) const { return bytes == 0 ? 1 : (bytes - 1) / flit_bytes + 1; }
  std::uint32_t bits_of(const Flits& flits) const { return 8 * flit_bytes * flits.count; }
  core::Time duration_of(const Flits& flits) const { return cycle * flits.count; }
  /// When the last flit is there.
  core::Time tail_of(const Flits& flits) const { return flits.head + duration_of(flits) - cycle; }
  core::Time next_edge(core::Time time) const { return (time + cycle - 1) / cycle * cycle; }
  double rate_gbps() const { return 8.0 * flit_bytes / core::to_ns(cycle); }
};

}  // namespace lightloom::devices
