#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/devices/degraded_paths.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/photoreceiver.hpp"
#include "lightloom/models/devices/torus_router.hpp"
#include "lightloom/models/fabrics/sparse_torus/torus_config.hpp"

namespace lightloom::fabrics {

/// A sparse optical torus. A node's channel k is its link along dimension k, which has its own laser and
/// receiver. A frame follows the router table, one link per state of the table.
class TorusNetwork : public sc_core::sc_module, public core::SlottedFabric {
 public:
  /// Throws BadInput if the table is for another shape, or changes state before light has crossed a link.
  TorusNetwork(const sc_core::sc_module_name& name, core::Context& context, const TorusConfig& config,
               planning::TorusRouterTable table);

  /// See devices::TorusLinks::on_stray.
  std::function<void(core::PacketPtr)> on_stray;

  core::NodeId nodes() const override { return shape_.processors(); }
  std::uint32_t payload_bytes() const override { return config_.slot.payload_bytes; }
  std::uint32_t channels() const override { return shape_.dims; }

  void transmit(core::NodeId node, std::uint32_t channel, core::SlotRef slot, core::PacketPtr frame) override;
  /// The receivers are always on; the routers select what reaches them.
  void listen(core::NodeId /*node*/, std::uint32_t /*channel*/, core::SlotRef /*slot*/) override {}
  std::vector<core::ResourceUse> usage() const override;

  /// The link that leaves `position` along `dim`.
  static core::PartId link_id(const planning::TorusShape& shape, std::uint32_t position, std::uint32_t dim) {
    return core::part_id(core::PartKind::link, std::uint64_t{position} * shape.dims + dim);
  }

 private:
  /// Connects each node's laser for one dimension to that node's router.
  struct AddFibres final : devices::LightSink {
    AddFibres(TorusNetwork& owner, std::uint32_t dimension) : network(owner), dim(dimension) {}
    void shine(std::uint32_t /*laser*/, const devices::Light& light) override {
      network.routers_[light.source].shine(network.shape_.dims + dim, light);
    }

    TorusNetwork& network;
    std::uint32_t dim;
  };

  /// A port is a node's laser and receiver for one dimension.
  void launch(std::uint32_t port, const devices::Light& light) { lasers_[port].shine(0, light); }
  bool survives_link(std::uint32_t position, std::uint32_t dim, const devices::Light& light);
  void receive(std::uint32_t address, const devices::Light& light);
  void deliver(std::uint32_t node, const devices::Light& light) { sink().frame_arrived(node, light.packet); }
  /// Routers are stored level by level for cache locality: bursts launched together are on the same level.
  std::size_t index_of(std::uint32_t position) const {
    return std::size_t{shape_.level_of(position)} * shape_.processors() + shape_.node_at(position);
  }

  core::Context& context_;
  TorusConfig config_;
  planning::TorusShape shape_;
  core::SlotTiming timing_;
  std::uint32_t line_bits_;
  planning::TorusRouterTable table_;
  std::vector<core::ErrorRate> error_rates_;  ///< Indexed by the number of laps minus 1.
  devices::DegradedPaths degraded_;
  std::unordered_map<const core::Packet*, double>
      extra_loss_db_;  ///< Of the frames that degraded parts weakened.
  std::deque<AddFibres> add_fibres_;
  std::vector<devices::LaserBankCore> lasers_;
  std::vector<devices::TorusRouterCore> routers_;
  std::vector<devices::Photoreceiver> receivers_;  ///< Indexed by port.
  devices::Wiring<TorusNetwork, &TorusNetwork::launch> laser_wires_{*this};
  devices::Wiring<TorusNetwork, &TorusNetwork::receive> drop_fibres_{*this};
  devices::Wiring<TorusNetwork, &TorusNetwork::deliver> receiver_wires_{*this};
  devices::DelayLine deferred_{context_, laser_wires_};  ///< Bursts submitted before the start of their slot.
  devices::DelayLine decoders_{context_, receiver_wires_};
};

}  // namespace lightloom::fabrics
