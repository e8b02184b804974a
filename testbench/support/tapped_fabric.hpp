#pragma once

#include <functional>

#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"

namespace lightloom::testbench {

/// A fabric and a message service, with a tap between them at which a test can read and alter packets. Every
/// node accepts whatever it is sent.
class TappedFabric final : core::Fabric, core::PacketSink, node::MessageClient {
 public:
  explicit TappedFabric(std::string_view settings,
                        const scenario::Registry& registry = systems::built_in_registry())
      : system_("system", plan_with(settings, std::make_unique<NoWorkload>(), registry)),
        fabric_(*system_.fabric()),
        service_(system_.context(), *this, system_.plan().messages) {
    fabric_.attach(*this);
    for (core::NodeId node = 0; node < service_.nodes(); ++node) service_.attach(node, *this);
  }

  std::function<void(core::Packet&)> on_inject = [](core::Packet&) {};
  std::function<void(core::Packet&)> on_arrival = [](core::Packet&) {};
  bool uses_arrived_at = true;  ///< If false, packets go to PacketSink::arrived, not arrived_at.
  int copies = 1;               ///< How many times each packet is delivered.

  node::MessageService& service() { return service_; }
  scenario::Result result() { return system_.result(); }

 private:
  core::NodeId nodes() const override { return fabric_.nodes(); }
  std::uint32_t payload_bytes() const override { return fabric_.payload_bytes(); }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override {
    return fabric_.reply_delay(source, destination);
  }
  std::vector<core::ResourceUse> usage() const override { return fabric_.usage(); }
  void inject(core::PacketPtr packet) override {
    on_inject(*packet);
    fabric_.inject(std::move(packet));
  }

  void arrived_at(core::NodeId node, core::PacketPtr packet) override {
    if (!uses_arrived_at) return arrived(std::move(packet));
    on_arrival(*packet);
    for (int copy = 0; copy < copies; ++copy) sink().arrived_at(node, packet);
  }
  void arrived(core::PacketPtr packet) override {
    on_arrival(*packet);
    sink().arrived(std::move(packet));
  }
  void lost(core::PacketPtr packet, const std::string& reason) override {
    sink().lost(std::move(packet), reason);
  }
  void no_path(core::PacketPtr packet, const std::string& reason) override {
    sink().no_path(std::move(packet), reason);
  }

  void fetch(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<std::byte> /*into*/) override {}
  void announced(const node::Message& message) override {
    service_.accept(message.destination, message.source);
  }
  void store(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}
  void delivered(const node::Message& /*message*/, core::Time /*arrival*/) override {}

  systems::System system_;
  core::Fabric& fabric_;
  node::MessageService service_;
};

}  // namespace lightloom::testbench
