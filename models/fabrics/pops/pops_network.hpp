#pragma once

#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/degraded_paths.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/receiver_bank.hpp"
#include "lightloom/models/devices/star_coupler.hpp"
#include "lightloom/models/fabrics/pops/pops_config.hpp"

namespace lightloom::fabrics {

/// A partitioned optical passive stars network. Coupler c(x,i) connects group i to group x. It is channel x
/// for the senders of group i, and channel i for the receivers of group x.
class PopsNetwork : public sc_core::sc_module, public core::SlottedFabric {
 public:
  PopsNetwork(const sc_core::sc_module_name& name, core::Context& context, const PopsConfig& config);

  core::NodeId nodes() const override { return config_.nodes(); }
  std::uint32_t payload_bytes() const override { return config_.slot.payload_bytes; }
  std::uint32_t channels() const override { return config_.g; }

  void transmit(core::NodeId node, std::uint32_t channel, core::SlotRef slot, core::PacketPtr frame) override;
  void listen(core::NodeId node, std::uint32_t channel, core::SlotRef slot) override;
  std::vector<core::ResourceUse> usage() const override;

  /// False if the source's lasers, or the coupler to the destination's group, are known to be down.
  bool connects(core::NodeId source, core::NodeId destination) const {
    return !context_.failures.is_known_down(
        {core::laser_id(source),
         core::coupler_id(coupler_between(destination / config_.d, source / config_.d))});
  }

 private:
  struct Listener {
    core::NodeId node;
    std::uint64_t slot;
  };

  /// A burst on its way to a coupler, or a listening window that has not opened yet.
  struct InFibre {
    std::uint32_t channel = 0;
    core::NodeId node = 0;
    devices::Light light;
  };

  void out_of_laser(std::uint32_t laser, const devices::Light& light);
  template <auto Arrive>
  void after_fibre(std::uint32_t channel, core::NodeId node, const devices::Light& light);
  template <auto Arrive>
  void leave_fibre(std::uint64_t index);
  void into_coupler(std::uint32_t channel, core::NodeId node, const devices::Light& light);
  void open_window(std::uint32_t channel, core::NodeId node, const devices::Light& window);
  void out_of_coupler(std::uint32_t coupler, const devices::Light& light);
  void pass_to_listeners(std::uint32_t coupler, const devices::Light& light);
  void out_of_receiver(std::uint32_t node, const devices::Light& light);
  std::uint32_t coupler_between(std::uint32_t to_group, std::uint32_t from_group) const {
    return to_group * config_.g + from_group;
  }

  core::Context& context_;
  PopsConfig config_;
  core::SlotTiming timing_;
  /// With pipelined slots, the flight time passes before a burst reaches its coupler. Each coupler and
  /// receiver then holds one slot at a time, however many are in flight.
  core::Time fibre_delay_;
  std::uint32_t line_bits_;
  core::ErrorRate error_rate_;
  devices::DegradedPaths degraded_;
  core::Pool<InFibre> in_fibres_;
  devices::Wiring<PopsNetwork, &PopsNetwork::out_of_laser> laser_fibres_{*this};
  devices::Wiring<PopsNetwork, &PopsNetwork::out_of_coupler> coupler_fibres_{*this};
  devices::Wiring<PopsNetwork, &PopsNetwork::out_of_receiver> receiver_wires_{*this};
  std::vector<devices::LaserBankCore> lasers_;
  std::vector<devices::StarCouplerCore> couplers_;
  std::vector<devices::ReceiverBankCore> receivers_;
  /// The nodes listening to each coupler. Light reaches a whole group, but only listeners need to be called.
  std::vector<std::vector<Listener>> listeners_;
};

}  // namespace lightloom::fabrics
