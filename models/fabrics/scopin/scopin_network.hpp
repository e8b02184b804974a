#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/degraded_paths.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/receiver_bank.hpp"
#include "lightloom/models/devices/star_coupler.hpp"
#include "lightloom/models/fabrics/scopin/scopin_config.hpp"
#include "lightloom/models/planning/scopin/wavelength_plan.hpp"

namespace lightloom::fabrics {

/// The devices of a SCOPIN network, and the bursts in flight through them. A burst keeps one wavelength from
/// the source's star, over the fibres, to the destination's star. Each star and each fibre is a "medium",
/// modelled as a star coupler in which bursts can collide. The stars are numbered before the fibres.
class ScopinNetwork : public sc_core::sc_module, devices::CollisionSink {
 public:
  enum class Obstacle : std::uint8_t { collision, busy_receiver };

  /// Callbacks from the hardware to the access method.
  class Observer {
   public:
    /// Called when the receiver of `node` has received the packet. The default calls `received`.
    virtual void received_at(core::NodeId /*node*/, core::PacketPtr packet) { received(std::move(packet)); }
    virtual void received(core::PacketPtr packet) = 0;
    /// A burst is lost, and its sender will detect that at `detected`. Must not call back into the network.
    virtual void obstructed(core::NodeId sender, Obstacle obstacle, core::Time detected) = 0;
    /// A scripted failure has destroyed a burst, unnoticed by its sender.
    virtual void destroyed(const core::PacketPtr& /*packet*/, core::Failures::EventIndex /*event*/) {}
    /// The end of a burst has left a cluster's star.
    virtual void carrier_ended(std::uint32_t /*cluster*/, std::uint32_t /*wavelength*/) {}

   protected:
    ~Observer() = default;
  };

  ScopinNetwork(const sc_core::sc_module_name& name, core::Context& context, const ScopinConfig& config,
                Observer& observer);

  const ScopinConfig& config() const { return config_; }
  std::uint32_t media() const { return static_cast<std::uint32_t>(media_.size()); }
  std::uint32_t cluster_of(core::NodeId node) const { return places_[node].cluster; }
  std::uint32_t wavelength_of(const core::Packet& packet) const {
    return plan_.between(places_[packet.source].index, places_[packet.destination].index);
  }
  core::Time duration_of(const core::Packet& packet) const;
  /// The propagation delay. For an unreachable destination it is the delay of one star.
  core::Time flight(core::NodeId source, core::NodeId destination) const;
  /// The time after the end of a burst by which any collision notification has reached the sender.
  core::Time round_trip(core::NodeId source, core::NodeId destination) const {
    return 2 * flight(source, destination) - star_flight_;
  }
  /// Gives a node the routes around the failures known by now. It keeps them until the next call, so that a
  /// path does not change between its reservation and its use.
  void update_routes(core::NodeId node);

  /// Describes the hardware failure that prevents sending the packet, if any.
  std::optional<std::string> failure_before(const core::Packet& packet) const;

  /// Calls `visit` with each medium on the packet's path, and the propagation delay to that medium.
  template <class Visit>
  void for_each_medium(const core::Packet& packet, Visit visit) const {
    core::Time offset = 0;
    for (std::uint32_t medium = cluster_of(packet.source);;
         medium = next_medium(routes_of(packet.source), medium, packet)) {
      visit(medium, offset);
      if (medium == cluster_of(packet.destination)) return;
      offset += flight_through(medium);
    }
  }

  /// Tunes the sender's laser, and returns the time from which it can send the packet.
  core::Time tune_for(const core::Packet& packet) {
    return lasers_[packet.source].tune(wavelength_of(packet));
  }
  /// True if there is a carrier on the packet's wavelength in the sender's star.
  bool senses_carrier(const core::Packet& packet) const {
    return media_[cluster_of(packet.source)].carrier_until(wavelength_of(packet)) > context_.now();
  }
  /// Starts sending now, and returns the burst ID.
  std::uint32_t launch(core::PacketPtr packet);
  /// Truncates a burst that is still being sent to `duration`.
  void cut_short(std::uint32_t burst, core::Time duration);

  std::vector<core::ResourceUse> usage() const;

 private:
  struct Burst {
    devices::Light light;  ///< The burst as it entered the latest medium.
    core::Time launched = 0;
    std::uint32_t medium = 0;  ///< The medium that the first bit enters next.
    std::uint32_t previous_medium = 0;
    bool lost = false;
    std::shared_ptr<const FibreTorus> routes;  ///< Null if no part can fail.
    core::Failures::Damage damage;
  };

  /// A node's cluster, and its index there.
  struct Place {
    std::uint32_t cluster;
    std::uint32_t index;
  };

  /// The busy time of one wavelength of one medium.
  struct Busy {
    core::Time total = 0;
    core::Time until = 0;
  };

  void add_medium(core::Time flight, std::string label);
  const FibreTorus& routes_of(core::NodeId node) const {
    return routes_.empty() ? config_.torus : *routes_[node];
  }
  std::shared_ptr<const FibreTorus> routes_around_known_failures() const;
  std::uint32_t next_medium(const FibreTorus& routes, std::uint32_t medium, const core::Packet& packet) const;
  core::ErrorRate error_rate_of(std::uint32_t fibres, double loss_db);
  core::Time flight_over(std::uint32_t fibres) const {
    return fibres == 0 || fibres == FibreTorus::unreachable ? star_flight_
                                                            : 2 * star_flight_ + fibres * fibre_flight_;
  }
  core::Time flight_through(std::uint32_t medium) const {
    return medium < clusters_ ? star_flight_ : fibre_flight_;
  }

  void out_of_laser(std::uint32_t laser, const devices::Light& light);
  void enter_medium(std::uint64_t number);
  /// Returns false if a failure stops the burst at the medium that it is entering.
  [[gnu::noinline]] bool survives_medium(Burst& burst, devices::Light& entering);
  void end_destroyed_burst(std::uint64_t number);
  void set_routing_node(const Burst& burst);
  void claim_receiver(const devices::Light& entering);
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
  core::Time decoding_;
  core::Time full_packet_time_;
  std::vector<Place> places_;
  std::vector<core::ErrorRate> error_rates_;  ///< Indexed by the number of fibres on the path.
  std::vector<std::uint32_t> feeders_;        ///< The medium switched onto each fibre and wavelength.
  devices::DegradedPaths degraded_;
  std::vector<std::shared_ptr<const FibreTorus>> routes_;  ///< By node; empty if no part can fail.
  std::shared_ptr<const FibreTorus> latest_routes_;
  core::Time latest_routes_expire_ = 0;
  std::vector<Busy> busy_;
  core::Pool<Burst> bursts_;
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_laser> laser_fibres_{*this};
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_medium> medium_ends_{*this};
  devices::Wiring<ScopinNetwork, &ScopinNetwork::out_of_receiver> receiver_wires_{*this};
  std::vector<devices::LaserBankCore> lasers_;
  std::vector<devices::StarCouplerCore> media_;
  std::vector<devices::ReceiverBankCore> receivers_;
};

}  // namespace lightloom::fabrics
