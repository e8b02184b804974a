#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/light.hpp"

namespace lightloom::devices {

class TorusRouterCore;

/// The bursts on the outgoing links of a set of torus routers. A network's routers share one, so that a
/// single event advances all the bursts of a slot.
class TorusLinks {
 public:
  explicit TorusLinks(core::Context& context) : context_(context) {}

  /// Called for a frame that no router drops. The frame is discarded after one lap per dimension, which is at
  /// least as long as any shortest path.
  std::function<void(core::PacketPtr)> on_stray;

  /// Optional. Called as light is about to leave the link from `position` along `dim`. It returns false if a
  /// failure has destroyed the light.
  std::function<bool(std::uint32_t position, std::uint32_t dim, const Light&)> survives;

  /// Optional. Called for all the bursts that leave the links together, before any of them is passed on.
  std::function<void(const core::Packet&)> before_leaving;

  /// Takes light that `router` has steered to `output`.
  void carry(TorusRouterCore& router, std::uint32_t output, Light&& light);
  /// From now on, each burst's router is asked whether it collided.
  void note_collision() { has_collisions_ = true; }

 private:
  struct Burst {
    Light* light;
    TorusRouterCore* router;
    TorusRouterCore* far_end;
    std::uint32_t output;
    std::uint32_t index;  ///< Of the light, in `lights_`.
  };

  /// The bursts that leave their links at `slot_end`, for which an event is then scheduled.
  std::vector<Burst>& bursts_ending_at(core::Time slot_end);
  void end_slot();
  /// Advances the burst by one link. Returns false if it has left the links.
  bool cross(Burst& burst);
  [[gnu::cold, gnu::noinline]] void discard(Light light, std::uint32_t laps);

  core::Context& context_;
  core::Pool<Light> lights_;
  bool has_collisions_ = false;
  std::map<core::Time, std::vector<Burst>> in_flight_;  ///< By the time at which they leave their links.
  std::vector<Burst> spare_;                            ///< Empty; its capacity is reused for the next slot.
  std::vector<Burst> leaving_;
  std::vector<Burst> strays_;
};

}  // namespace lightloom::devices
