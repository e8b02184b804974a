#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/receiver_bank.hpp"
#include "lightloom/models/devices/star_coupler.hpp"
#include "lightloom/models/fabrics/scopin/scopin_config.hpp"
#include "lightloom/models/planning/scopin/wavelength_plan.hpp"

namespace lightloom::fabrics {

/// SCOPIN's devices, and the bursts on their way through them. A burst keeps one wavelength from its
/// cluster's star, over the fibres, to the destination's star. Each of those is a medium, with a star coupler
/// at its start in which bursts can collide. The clusters' stars are numbered first.
class ScopinNetwork : public sc_core::sc_module, devices::CollisionSink {
 public:
  enum class Obstacle : std::uint8_t { collision, busy_receiver };

  /// What an access method learns from the hardware.
  class Observer {
   public:
    /// The network calls this, with the node whose receiver heard the packet.
    virtual void received_at(core::NodeId /*node*/, core::PacketPtr packet) { received(std::move(packet)); }
    virtual void received(core::PacketPtr packet) = 0;
    /// A burst is lost, and its sender will hear of that at `heard`. Do not call the network from here.
    virtual void obstructed(core::NodeId sender, Obstacle obstacle, core::Time heard) = 0;
    /// The end of a burst has left a cluster's star.
    virtual void carrier_ended(std::uint32_t /*cluster*/, std::uint32_t /*wavelength*/) {}

   protected:
    ~Observer() = default;
  };

  ScopinNetwork(const sc_core::sc_module_name& name, core::Context& context, const ScopinConfig& config,
                Observer& observer);

  const ScopinConfig& config() const { return config_; }
  std::uint32_t media() const { return static_cast<std::uint32_t>(media_.size()); }
  std::uint32_t cluster_of(core::NodeId node) const { return node / config_.cluster_size; }
  std::uint32_t wavelength_of(const core::Packet& packet) const {
    return plan_.between(packet.source % config_.cluster_size, packet.destination % config_.cluster_size);
  }
  core::Time duration_of(const core::Packet& packet) const;
  /// Through a star alone where there is no way.
  core::Time flight(core::NodeId source, core::NodeId destination) const;
  /// Until the last news of a collision can have come back.
  core::Time round_trip(core::NodeId source, core::NodeId destination) const {
    return 2 * flight(source, destination) - star_flight_;
  }
  /// The failure that keeps a packet from being sent.
  std::optional<std::string> failure_before(const core::Packet& packet) const;

  /// Calls `visit` with each medium on a packet's way, and how long the light takes to get there.
  template <class Visit>
  void for_each_medium(const core::Packet& packet, Visit visit) const {
    core::Time offset = 0;
    for (std::uint32_t medium = cluster_of(packet.source);; medium = next_medium(medium, packet)) {
      visit(medium, offset);
      if (medium == cluster_of(packet.destination)) return;
      offset += flight_through(medium);
    }
  }

  /// Tunes the sender's laser, and returns the time from which it can send the packet.
  core::Time tune_for(const core::Packet& packet) {
    return lasers_[packet.source].tune(wavelength_of(packet));
  }
  /// Whether the sender sees light on the packet's wavelength, in its own cluster's star.
  bool senses_carrier(const core::Packet& packet) const {
    return media_[cluster_of(packet.source)].carrier_until(wavelength_of(packet)) > context_.now();
  }
  /// Starts to send now, and returns the burst's number.
  std::uint32_t launch(core::PacketPtr packet);
  /// Ends a burst that is still being sent after `duration`.
  void cut_short(std::uint32_t burst, core::Time duration);

  std::vector<core::ResourceUse> usage() const;

 private:
  struct Burst {
    devices::Light light;      ///< As it left the laser.
    std::uint32_t medium = 0;  ///< The one that its first bit enters next.
    std::uint32_t came_from = 0;
    bool lost = false;
  };

  /// One wavelength of one medium.
  struct Busy {
    core::Time total = 0;
    core::Time until = 0;
  };

  void add_medium(core::Time flight, std::string label);
  std::uint32_t next_medium(std::uint32_t medium, const core::Packet& packet) const;
  core::Time flight_through(std::uint32_t medium) const {
    return medium < clusters_ ? star_flight_ : fibre_flight_;
  }

  void out_of_laser(std::uint32_t laser, const devices::Light& light);
  void enter_medium(std::uint64_t number);
  void set_routing_node(const Burst& burst);
  void alert_receiver(const devices::Light& entering);
  void collided(const devices::Light& earlier, const devices::Light& later) override;
  void obstruct(const devices::Light& entering, Obstacle obstacle);
  void out_of_medium(std::uint32_t medium, const devices::Light& light);
  void out_of_receiver(std::uint32_t node, const devices::Light& light);

  core::Context& context_;
  const ScopinConfig config_;
  Observer& observer_;
  planning::WavelengthPlan plan_;
  std::uint32_t clusters_;
  core::Time star_flight_;
  core::Time fibre_flight_;
  core::Time preamble_;
  std::vector<core::ErrorRate> error_rates_;  ///< By the number of fibres.
  std::vector<std::uint32_t> feeders_;  ///< For each fibre and wavelength, the medium that is switched to it.
  std::vector<Busy> busy_;
  core::Pool<Burst> bursts_;
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_laser> laser_fibres_{*this};
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_medium> medium_ends_{*this};
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_receiver> receiver_wires_{*this};
  core::ModuleArray<devices::LaserBank> lasers_{"laser"};
  core::ModuleArray<devices::StarCoupler> media_{"coupler"};
  core::ModuleArray<devices::ReceiverBank> receivers_{"receiver"};
};

}  // namespace lightloom::fabrics
