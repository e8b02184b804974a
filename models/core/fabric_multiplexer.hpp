#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "lightloom/models/core/fabric.hpp"

namespace lightloom::core {

/// Forwards every call to another fabric. It is the base of a class that stands between a fabric and its
/// user.
class FabricProxy : public Fabric {
 public:
  explicit FabricProxy(Fabric& fabric) : fabric_(fabric) {}

  NodeId nodes() const override { return fabric_.nodes(); }
  std::uint32_t payload_bytes() const override { return fabric_.payload_bytes(); }
  void inject(PacketPtr packet) override { fabric_.inject(std::move(packet)); }
  Time reply_delay(NodeId source, NodeId destination) const override {
    return fabric_.reply_delay(source, destination);
  }
  std::vector<ResourceUse> usage() const override { return fabric_.usage(); }
  Time longest_idle_latency() const override { return fabric_.longest_idle_latency(); }
  std::uint64_t settling_packets() const override { return fabric_.settling_packets(); }
  Clocking clocking() const override { return fabric_.clocking(); }
  Time paused_time() const override { return fabric_.paused_time(); }
  NodeBuffer* buffer(NodeId node) override { return fabric_.buffer(node); }

 private:
  Fabric& fabric_;
};

/// Shares one fabric among several message services. They compete for its bandwidth, but each has its own
/// queues and order, so a message that waits for its receiver blocks no other service.
class FabricMultiplexer final : PacketSink {
 public:
  explicit FabricMultiplexer(Fabric& fabric) : fabric_(fabric) { fabric.attach(*this); }

  /// The fabric as one service sees it.
  Fabric& port(std::uint8_t service) {
    while (ports_.size() <= service) ports_.emplace_back(fabric_, static_cast<std::uint8_t>(ports_.size()));
    return ports_[service];
  }

 private:
  class Port final : public FabricProxy {
   public:
    Port(Fabric& fabric, std::uint8_t service) : FabricProxy(fabric), service_(service) {}

    using FabricProxy::sink;
    void inject(PacketPtr packet) override {
      packet->service = service_;
      FabricProxy::inject(std::move(packet));
    }

   private:
    std::uint8_t service_;
  };

  PacketSink& sink_of(const Packet& packet) const { return ports_.at(packet.service).sink(); }
  void arrived_at(NodeId node, PacketPtr packet) override { sink_of(*packet).arrived_at(node, packet); }
  void arrived(PacketPtr packet) override { sink_of(*packet).arrived(packet); }
  void lost(PacketPtr packet, const std::string& reason) override { sink_of(*packet).lost(packet, reason); }
  void no_path(PacketPtr packet, const std::string& reason) override {
    sink_of(*packet).no_path(packet, reason);
  }

  Fabric& fabric_;
  std::deque<Port> ports_;
};

}  // namespace lightloom::core
