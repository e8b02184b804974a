#include "lightloom/models/devices/torus_links.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/devices/torus_router.hpp"

namespace lightloom::devices {

void TorusLinks::carry(TorusRouter& router, std::uint32_t output, Light&& light) {
  if (output >= router.dims()) return router.emit(output, light);
  if (router.is_stray(light)) return discard(light, router.dims());
  std::vector<Burst>& bursts = bursts_ending_at(std::max(light.end(), context_.now()));
  bursts.emplace_back(std::move(light), router, output);
}

std::vector<TorusLinks::Burst>& TorusLinks::bursts_ending_at(core::Time slot_end) {
  const auto [entry, is_new] = in_flight_.try_emplace(slot_end, std::move(spare_));
  if (is_new) context_.wheel.at<&TorusLinks::end_slot>(slot_end, *this);
  return entry->second;
}

inline bool TorusLinks::cross(Burst& burst) {
  if (survives && !survives(burst.router->config_.position, burst.output, burst.light)) return false;
  burst.router->finish(burst.output, burst.light);
  if (TorusRouter* far_end = burst.router->far_end(burst.output)) {
    burst.router = far_end;
    burst.output = far_end->steer(burst.output, burst.light);
    if (burst.output < far_end->dims()) {
      if (!far_end->is_stray(burst.light)) return true;
      strays_.push_back(std::move(burst));
      return false;
    }
  }
  leaving_.push_back(std::move(burst));
  return false;
}

void TorusLinks::end_slot() {
  constexpr std::size_t look_ahead = 8;
  std::vector<Burst> bursts = std::move(in_flight_.extract(in_flight_.begin()).mapped());
  auto kept = bursts.begin();
  for (std::size_t index = 0; index < bursts.size(); ++index) {
    if (index + 2 * look_ahead < bursts.size()) {
      bursts[index + 2 * look_ahead].router->prefetch();
      const Burst& soon = bursts[index + look_ahead];
      if (const TorusRouter* far_end = soon.router->far_end(soon.output)) far_end->prefetch();
    }
    Burst& burst = bursts[index];
    if (!cross(burst)) continue;
    if (&*kept != &burst) *kept = std::move(burst);
    ++kept;
  }
  bursts.erase(kept, bursts.end());
  if (!bursts.empty()) {
    std::vector<Burst>& next = bursts_ending_at(bursts.front().light.end());
    std::ranges::move(next, std::back_inserter(bursts));
    next.swap(bursts);
    bursts.clear();
  }
  spare_ = std::move(bursts);

  // Emit last, because a node may reply immediately.
  for (Burst& burst : leaving_) burst.router->emit(burst.output, burst.light);
  for (Burst& burst : strays_) discard(burst.light, burst.router->dims());
  leaving_.clear();
  strays_.clear();
}

void TorusLinks::discard(Light& light, std::uint32_t laps) {
  context_.report(core::fault::misdelivery,
                  fmt::format("{}: packet {} from node {} has made {} laps, and no router drops it",
                              describe_start(light), light.packet->id, light.source, laps));
  if (on_stray) on_stray(std::move(light.packet));
}

}  // namespace lightloom::devices
