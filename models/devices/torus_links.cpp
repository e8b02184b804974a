#include "lightloom/models/devices/torus_links.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/devices/torus_router_core.hpp"

namespace lightloom::devices {

[[gnu::flatten]] void TorusLinks::carry(TorusRouterCore& router, std::uint32_t output, Light&& light) {
  if (output >= router.dims()) return router.emit(output, light);
  if (router.is_stray(light)) return discard(std::move(light), router.dims());
  std::vector<Burst>& bursts = bursts_ending_at(std::max(light.end(), context_.now()));
  const std::uint32_t index = lights_.put(std::move(light));
  bursts.push_back({&lights_[index], &router, router.far_end(output), output, index});
}

std::vector<TorusLinks::Burst>& TorusLinks::bursts_ending_at(core::Time slot_end) {
  const auto [entry, is_new] = in_flight_.try_emplace(slot_end, std::move(spare_));
  if (is_new) context_.wheel.at<&TorusLinks::end_slot>(slot_end, *this);
  return entry->second;
}

inline bool TorusLinks::cross(Burst& burst) {
  Light& light = *burst.light;
  if (survives && !survives(burst.router->config_.position, burst.output, light)) {
    lights_.take(burst.index);
    return false;
  }
  if (has_collisions_ || !context_.probes.empty()) {
    burst.router->finish(burst.output, light);
  } else {
    TorusRouterCore::count_hop(context_.activity, light);
  }
  if (burst.far_end != nullptr) {
    TorusRouterCore& router = *(burst.router = burst.far_end);
    burst.output = router.steer(burst.output, light);
    if (burst.output < router.dims()) {
      burst.far_end = router.far_end(burst.output);
      if (!router.is_stray(light)) return true;
      strays_.push_back(burst);
      return false;
    }
  }
  __builtin_prefetch(light.packet.get());
  __builtin_prefetch(&light.packet->payload);
  leaving_.push_back(burst);
  return false;
}

[[gnu::flatten]] void TorusLinks::end_slot() {
  constexpr std::size_t look_ahead = 8;
  std::vector<Burst> bursts = std::move(in_flight_.extract(in_flight_.begin()).mapped());
  auto kept = bursts.begin();
  for (std::size_t index = 0, count = bursts.size(); index < count; ++index) {
    if (const Burst& soon = bursts[std::min(index + look_ahead, count - 1)]; soon.far_end != nullptr) {
      soon.far_end->prefetch();
      __builtin_prefetch(&soon.light->start);
      __builtin_prefetch(&soon.light->links);
    }
    Burst burst = bursts[index];
    if (cross(burst)) *kept++ = burst;
  }
  bursts.erase(kept, bursts.end());
  if (!bursts.empty()) {
    std::vector<Burst>& next = bursts_ending_at(bursts.front().light->end());
    std::ranges::move(next, std::back_inserter(bursts));
    next.swap(bursts);
    bursts.clear();
  }
  spare_ = std::move(bursts);

  // Emit last, because a node may reply immediately.
  if (before_leaving) {
    for (const Burst& burst : leaving_) before_leaving(*burst.light->packet);
  }
  for (const Burst& burst : leaving_) burst.router->emit(burst.output, lights_.take(burst.index));
  for (const Burst& burst : strays_) discard(lights_.take(burst.index), burst.router->dims());
  leaving_.clear();
  strays_.clear();
}

void TorusLinks::discard(Light light, std::uint32_t laps) {
  context_.report(core::fault::misdelivery,
                  fmt::format("{}: packet {} from node {} has made {} laps, and no router drops it",
                              describe_start(light), light.packet->id, light.source, laps));
  if (on_stray) on_stray(std::move(light.packet));
}

}  // namespace lightloom::devices
