#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lightloom/models/core/node_buffer.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/buffer_credit_socket.hpp"
#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/photoreceiver.hpp"
#include "lightloom/models/devices/serial_link.hpp"
#include "lightloom/models/devices/smart_pixel_pool.hpp"
#include "lightloom/models/devices/smart_pixel_store.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::devices {

/// The number of relays between two nodes of a ring, in the shorter direction.
constexpr std::uint32_t ring_distance(core::NodeId from, core::NodeId to, core::NodeId nodes) {
  const std::uint32_t difference = from > to ? from - to : to - from;
  return std::min(difference, nodes - difference);
}

/// Connects one host to an optical highway. It has a full-duplex host link, a buffer, and a logical link to
/// every other array. See docs/datasheets/smart-pixel-array.md.
class SmartPixelArray : public sc_core::sc_module, public core::NodeBuffer, BufferCreditSink {
 public:
  struct Config {
    core::NodeId node = 0;
    core::NodeId nodes = 2;
    double host_gbps = 1;
    core::Time host_latency = core::from_ns(10'000);
    core::Time latency = core::from_ns(20);  ///< Covers combining, routing, and E/O and O/E conversion.
    std::uint64_t buffer_bytes = 16 << 20;   ///< Half for each direction.
    std::uint32_t packet_bytes = 2048;
    std::uint32_t header_bytes = 4;
    optics::FecCode fec;  ///< The pool's rates are those of the data, without this code's parity.
    OpticalParts optics;  ///< Its transceivers. If given, it replaces `fec`.

    static constexpr std::uint32_t crc_bytes = 4;
    std::uint32_t framing_bytes() const { return header_bytes + crc_bytes; }
    std::uint64_t min_buffer_bytes() const { return 2 * (std::uint64_t{packet_bytes} + framing_bytes()); }
    LIGHTLOOM_RENAMED_TO(min_buffer_bytes) std::uint64_t least_buffer_bytes() const {
      return min_buffer_bytes();
    }
  };

  struct Counts {
    std::uint64_t staged_bytes = 0;
    std::uint64_t held_bytes = 0;
    std::uint64_t combined_packets = 0;
    std::uint64_t peak_bytes = 0;  ///< Peak buffer occupancy, including reserved space.
  };

  /// Throws BadInput if the pool gives a link no transceiver, or the buffer is below the minimum size.
  SmartPixelArray(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
                  TransceiverPool pool);

  LightInput from_host;     ///< The address is the destination.
  LightOutput to_host;      ///< The address is the source.
  LightInput from_highway;  ///< The address is the source.
  LightOutput to_highway;   ///< The address is the destination.
  /// The sockets for flow control. The first call creates them, and so must be made during elaboration. Once
  /// `out` is bound, the array sends only when the receiver has buffer space. Otherwise it sends immediately,
  /// and reports a conflict if a packet arrives while it is full.
  BufferCreditPort& credits();

  /// The input sockets call these.
  void host_sends(std::uint32_t destination, const Light& light);
  void light_arrives(std::uint32_t source, const Light& light);

  /// Frees the buffer space that was granted for light that will not arrive.
  void light_lost(const Light& light);

  /// Enables flow control without sockets, given all arrays of the highway indexed by node.
  void connect_credits(std::span<SmartPixelArray* const> arrays) { peers_ = arrays; }

  void stage(std::uint64_t address, std::span<const std::byte> data) override;
  void unstage() override;
  std::optional<std::uint32_t> read_staged(std::uint64_t address, std::span<std::byte> into) override;
  core::Time bring_down(const core::Packet& packet) override;

  const Counts& counts() const { return counts_; }
  core::Time uplink_busy_time() const { return uplink_.busy_time(context_.now()); }
  core::Time downlink_busy_time() const { return downlink_.busy_time(context_.now()); }
  /// The busy time of the busiest outgoing logical link.
  core::Time link_busy_time() const;

 private:
  struct LogicalLink {
    core::Fifo<core::PacketPtr> queue;    ///< The head is being sent, or waits for space at the receiver.
    core::Time combine_at = core::never;  ///< If the head starts at this time, it extends the previous burst.
    core::Time busy = 0;
    bool awaits_grant = false;
  };

  bool has_flow_control() const { return !peers_.empty() || (credit_port_ && credit_port_->out.size() > 0); }
  std::uint64_t size_of(const core::Packet& packet) const { return packet.size() + config_.framing_bytes(); }
  /// For staged data, only the framing crosses the uplink. It acts as the command to send the data.
  std::uint64_t uplink_bytes(const core::Packet& packet) const {
    return has_flag(packet, core::BufferFlag::staged) ? config_.framing_bytes() : size_of(packet);
  }
  /// Returns the time at which the last bit leaves.
  core::Time carry(SerialLink& link, std::uint64_t bytes);
  void update_peak();

  void enter_uplink(std::uint64_t pending);
  void feed_uplink();
  void stream_staged();
  void reach_array();

  void request_credit(core::NodeId destination);
  void send_credit(core::NodeId to, const BufferCredit& credit);
  void credit(core::NodeId to, const BufferCredit& credit) override;
  void launch(core::NodeId destination);
  void end_launch(std::uint64_t destination);

  void grant_credits();
  void detect(std::uint64_t pending);
  void accept(core::PacketPtr packet);
  void free_inbound(std::uint64_t bytes);
  void free_held(std::uint64_t bytes);
  void reach_host();
  void deliver_to_host(const core::PacketPtr& packet);

  core::Context& context_;
  Config config_;
  TransceiverPool pool_;
  Wiring<SmartPixelArray, &SmartPixelArray::host_sends> host_port_{*this};
  Wiring<SmartPixelArray, &SmartPixelArray::light_arrives> highway_port_{*this};
  std::span<SmartPixelArray* const> peers_;  ///< From `connect_credits`.
  std::unique_ptr<BufferCreditPort> credit_port_;
  Photoreceiver photoreceiver_;
  optics::Signal transmitted_;
  core::Pool<Light> pending_;  ///< Bursts that wait for a timing wheel event.
  Counts counts_;

  std::uint64_t half_bytes_;
  /// The limit on staged data, and separately on held data. The rest of each half of the buffer is reserved
  /// for packets in transit.
  std::uint64_t storage_limit_;

  SerialLink uplink_;
  StagingStore store_;
  std::vector<std::uint32_t> late_chunks_;
  bool streaming_ = false;
  core::Fifo<core::PacketPtr> host_queue_;
  core::Fifo<core::PacketPtr> on_uplink_;
  std::uint64_t outbound_bytes_ = 0;
  std::vector<LogicalLink> links_;

  core::Fifo<BufferCredit> requests_;
  std::uint64_t inbound_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;  ///< Included in inbound_bytes_.
  SerialLink downlink_;
  core::Fifo<core::PacketPtr> on_downlink_;
};

}  // namespace lightloom::devices
