#pragma once

#include <span>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/serial_link.hpp"
#include "lightloom/models/devices/smart_pixel_pool.hpp"
#include "lightloom/models/devices/smart_pixel_store.hpp"

namespace lightloom::devices {

/// The relays between two nodes of a ring, the short way round.
constexpr std::uint32_t ring_distance(core::NodeId from, core::NodeId to, core::NodeId nodes) {
  const std::uint32_t apart = from > to ? from - to : to - from;
  return std::min(apart, nodes - apart);
}

/// Joins one host to an optical highway: a full-duplex host link, a buffer, and a logical link to each other
/// array. docs/highway.md is the datasheet.
class SmartPixelArray : public sc_core::sc_module, public core::NodeBuffer {
 public:
  struct Config {
    core::NodeId node = 0;
    core::NodeId nodes = 2;
    double host_gbps = 1;
    core::Time host_latency = core::from_ns(10'000);
    core::Time latency = core::from_ns(20);  ///< Combining, routing and both conversions.
    std::uint64_t buffer_bytes = 16 << 20;   ///< Half for each direction.
    std::uint32_t packet_bytes = 2048;
    std::uint32_t header_bytes = 4;

    static constexpr std::uint32_t crc_bytes = 4;
    std::uint32_t framing_bytes() const { return header_bytes + crc_bytes; }
    std::uint64_t least_buffer_bytes() const { return 2 * (std::uint64_t{packet_bytes} + framing_bytes()); }
  };

  struct Counts {
    std::uint64_t staged_bytes = 0;
    std::uint64_t held_bytes = 0;
    std::uint64_t combined_packets = 0;
    std::uint64_t peak_bytes = 0;  ///< Of the buffer, counting room that is promised.
  };

  /// Throws BadInput if the pool leaves a link dark, or the buffer is below its least.
  SmartPixelArray(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
                  TransceiverPool pool);

  LightInput from_host;                  ///< The address is the destination.
  LightOutput to_host{"to_host"};        ///< The address is the source.
  LightInput from_highway;               ///< The address is the source.
  LightOutput to_highway{"to_highway"};  ///< The address is the destination.

  /// The entry points that the sockets call.
  void host_sends(std::uint32_t destination, const Light& light);
  void light_arrives(std::uint32_t source, const Light& light);

  /// Every array of the highway, by node. An array that knows them sends only when the other has room. One
  /// that does not sends at once, and reports a conflict if light reaches it with its own buffer full.
  void connect_credits(std::span<SmartPixelArray* const> arrays) { arrays_ = arrays; }

  void stage(std::uint64_t address, std::span<const std::byte> data) override;
  void unstage() override;
  std::optional<std::uint32_t> read_staged(std::uint64_t address, std::span<std::byte> into) override;
  core::Time bring_down(const core::Packet& packet) override;

  const Counts& counts() const { return counts_; }
  core::Time uplink_busy_time() const { return uplink_.busy_time(context_.now()); }
  core::Time downlink_busy_time() const { return downlink_.busy_time(context_.now()); }
  /// Of the busiest logical link that leaves here.
  core::Time link_busy_time() const;

 private:
  struct LogicalLink {
    core::Fifo<core::PacketPtr> queue;    ///< The first is leaving, or waits for room at the other end.
    core::Time follows_at = core::never;  ///< When the first can join the burst before it.
    core::Time busy = 0;
  };

  std::uint64_t size_of(const core::Packet& packet) const {
    return packet.payload.size() + config_.framing_bytes();
  }
  /// Returns when the last bit leaves.
  core::Time carry(SerialLink& link, std::uint64_t bytes);
  void note_peak();

  void enter_uplink(std::uint64_t pending);
  void feed_uplink();
  void stream_staged();
  void reach_array();

  void ask_for_room(core::NodeId destination);
  void launch(core::NodeId destination);
  void end_launch(std::uint64_t destination);

  void grant_room();
  void detect(std::uint64_t pending);
  void accept(core::PacketPtr packet);
  void free_inbound(std::uint64_t bytes);
  void free_held(std::uint64_t bytes);
  void reach_host();
  void hand_to_host(const core::PacketPtr& packet);

  core::Context& context_;
  Config config_;
  TransceiverPool pool_;
  Wiring<SmartPixelArray, &SmartPixelArray::host_sends> host_port_{*this};
  Wiring<SmartPixelArray, &SmartPixelArray::light_arrives> highway_port_{*this};
  std::span<SmartPixelArray* const> arrays_;
  core::Pool<Light> pending_;  ///< Bursts whose time has not come.
  Counts counts_;

  std::uint64_t half_bytes_;
  /// What staged and held data may take of their halves. The rest keeps packets moving.
  std::uint64_t parking_bytes_;

  SerialLink uplink_;
  StagingStore store_;
  std::vector<std::uint32_t> hurried_;
  bool streaming_ = false;
  core::Fifo<core::PacketPtr> on_host_;
  core::Fifo<core::PacketPtr> going_up_;
  std::uint64_t outbound_bytes_ = 0;
  std::vector<LogicalLink> links_;

  core::Fifo<SmartPixelArray*> senders_waiting_;
  std::uint64_t inbound_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;  ///< Of the inbound bytes.
  SerialLink downlink_;
  core::Fifo<core::PacketPtr> going_down_;
};

}  // namespace lightloom::devices
