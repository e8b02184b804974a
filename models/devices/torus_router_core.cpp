#include "lightloom/models/devices/torus_router_core.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lightloom::devices {

TorusRouterCore::TorusRouterCore(core::Context& context, const planning::TorusRouterTable& table,
                                 const Config& config, std::shared_ptr<TorusLinks> links, const char* name)
    : context_(context),
      table_(table),
      state_(table.state(0, table.shape().level_of(config.position)).data()),
      link_time_(table.slots_per_state() * config.slot_length),
      level_(table.shape().level_of(config.position)),
      link_slots_(table.slots_per_state()),
      max_links_(table.shape().dims * table.shape().side),
      dims_(static_cast<std::uint16_t>(table.shape().dims)),
      stuck_(config.stuck),
      links_(table.shape().dims),
      config_(config),
      carrier_(std::move(links)),
      name_(name) {}

void TorusRouterCore::shine(std::uint32_t input, const Light& light) {
  if (light.duration > config_.slot_length) {
    context_.report(
        core::fault::conflict,
        fmt::format("{}: a burst of {} ns overruns the slot of {} ns at {}", describe_start(light),
                    core::to_ns(light.duration), core::to_ns(config_.slot_length), name_));
  }
  Light steered = light;
  if (!steered.slot) steered.slot = light.start / config_.slot_length;
  const std::uint32_t output = steer(input, steered);
  carrier_->carry(*this, output, std::move(steered));
}

void TorusRouterCore::collide(std::uint32_t link, const Light& light) {
  // Keep the collisions of the slots whose bursts may still be in flight.
  std::erase_if(collisions_, [&](const Collision& past) { return past.slot + link_slots_ < *light.slot; });
  collisions_.push_back({link, *light.slot});
  carrier_->note_collision();
  context_.report(
      core::fault::conflict,
      fmt::format("{}: packet {} from node {} collides with another on the link from position {} to {}",
                  describe_start(light), light.packet->id, light.source, config_.position,
                  table_.shape().neighbour(config_.position, link)));
}

void TorusRouterCore::inspect(std::uint32_t link, Light& light) {
  if (std::ranges::count(collisions_, Collision{link, *light.slot}) > 0)
    light.packet = context_.packets.corrupted_copy(*light.packet);
  context_.trace({*light.slot, light.end(), config_.position,
                  table_.shape().neighbour(config_.position, link), *light.packet});
}

}  // namespace lightloom::devices
