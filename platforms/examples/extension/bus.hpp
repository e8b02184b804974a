// A fabric written outside Lightloom: one wire that all nodes share, first come, first served.
#pragma once

#include <algorithm>

#include <lightloom/models/core/context.hpp>
#include <lightloom/models/core/fifo.hpp>
#include <lightloom/platforms/drawing/network_shapes.hpp>
#include <lightloom/platforms/scenario/fabric_design.hpp>
#include <lightloom/platforms/scenario/registry.hpp>

namespace example {

using namespace lightloom;

class Bus final : public core::Fabric {
 public:
  Bus(core::Context& context, core::NodeId nodes, double rate_gbps)
      : context_(context), nodes_(nodes), rate_gbps_(rate_gbps) {}

  core::NodeId nodes() const override { return nodes_; }
  std::uint32_t payload_bytes() const override { return 64; }
  core::Time reply_delay(core::NodeId /*source*/, core::NodeId /*destination*/) const override {
    return 1000;
  }
  std::vector<core::ResourceUse> usage() const override { return {{"bus", busy_}}; }

  void inject(core::PacketPtr packet) override {
    constexpr std::uint32_t header_bytes = 8;
    packet->delays.serialisation =
        core::serialisation_time(header_bytes + packet->payload.size(), rate_gbps_);
    free_at_ = std::max(free_at_, context_.now()) + packet->delays.serialisation;
    queue_.push(std::move(packet));
    context_.wheel.at<&Bus::deliver>(free_at_, *this);
  }

 private:
  void deliver() {
    core::PacketPtr packet = queue_.pop();
    busy_ += packet->delays.serialisation;
    ++context_.activity.hops;
    // Every station hears the bus, and the one that is addressed takes the packet.
    const core::NodeId station = packet->destination;
    sink().arrived_at(station, std::move(packet));
  }

  core::Context& context_;
  core::NodeId nodes_;
  double rate_gbps_;
  core::Fifo<core::PacketPtr> queue_;
  core::Time free_at_ = 0;
  core::Time busy_ = 0;
};

inline constexpr scenario::Key stations_key =
    scenario::Key::integer("fabric.stations", "", 2, 1024, "Number of nodes");
inline constexpr scenario::Key rate_key =
    scenario::Key::number("fabric.bus_gbps", "10", 0.1, 1000, "Line rate of the bus");

class BusDesign final : public scenario::FabricDesign {
 public:
  explicit BusDesign(scenario::Scenario& scenario)
      : nodes_(scenario.count(stations_key)), rate_gbps_(scenario.number(rate_key)) {}

  std::string title() const override { return "a shared bus"; }
  core::NodeId nodes() const override { return nodes_; }
  double line_rate_gbps() const override { return rate_gbps_; }
  scenario::HardwareCounts hardware() const override { return {}; }

  scenario::MediumAccess read_access(scenario::Scenario& /*scenario*/) const override {
    scenario::MediumAccess access;
    access.build = [this](core::Context& context) {
      return scenario::BuiltFabric{std::make_unique<Bus>(context, nodes_, rate_gbps_), {}};
    };
    return access;
  }

  scenario::FabricDrawing draw() const override {
    drawing::GraphDrawing picture("");
    drawing::add_star(picture, "bus", nodes_, {}, drawing::wire_style);
    return {picture.svg(), "Every station is on the same wire."};
  }

 private:
  core::NodeId nodes_;
  double rate_gbps_;
};

inline scenario::FabricKind bus_kind() {
  return {{"bus", "One shared wire", {stations_key, rate_key}},
          [](scenario::Scenario& scenario) { return std::make_unique<BusDesign>(scenario); },
          {}};
}

}  // namespace example
