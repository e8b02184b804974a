#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "lightloom/models/devices/torus_links.hpp"
#include "lightloom/models/planning/torus/torus_router_table.hpp"

namespace lightloom::devices {

/// The behaviour of a TorusRouter, without its sockets.
class TorusRouterCore : public LightSink {
 public:
  struct Config {
    std::uint32_t position = 0;
    core::Time slot_length = 1;
    core::Time flight = 0;  ///< Propagation delay of one link.
    double rate_gbps = 2;
    bool stuck = false;  ///< Injects a fault: light that should turn goes straight on.
    optics::Decibels link_loss;
    optics::Decibels router_loss{0.3};       ///< For light that arrives on a link.
    optics::Decibels delay_line_loss{0.15};  ///< For light that passes through.
    std::uint32_t first_address = 0;         ///< Light that leaves port p has address first_address + p.
  };

  /// The table must outlive the router, and so must `name`, which is for error messages.
  TorusRouterCore(core::Context& context, const planning::TorusRouterTable& table, const Config& config,
                  std::shared_ptr<TorusLinks> links, const char* name = "a router");

  void connect(LightSink& output) { output_ = &output; }

  /// Calls `steer` now, and `finish` when the last bit has crossed the link.
  void shine(std::uint32_t input, const Light& light) override;
  /// For speed, leads a link straight to the next router instead of to the output. Both routers must have the
  /// same TorusLinks.
  void join(std::uint32_t link, TorusRouterCore& next) { links_.at(link).far_end = &next; }

  /// Returns the output port for the light, and updates the light's start time and slot to its arrival there.
  /// `light.slot` must be set.
  std::uint32_t steer(std::uint32_t input, Light& light) {
    std::uint32_t output = input - dims_;
    if (input < dims_) {
      if (light.signal) light.attenuate(config_.router_loss);
      const std::uint64_t slot = *light.slot + link_slots_;
      switch_to(slot);
      if (state_[input] == planning::TorusRouterTable::drop) return dims_ + input;
      output = stuck_ ? input : state_[input];
      light.start += link_time_;
      *light.slot = slot;
      ++light.links;
      if (light.signal) light.attenuate(config_.delay_line_loss + config_.link_loss);
    } else {
      light.start += config_.flight;
      light.links = 1;
      light.attenuate(config_.link_loss);
    }
    Link& link = links_[output];
    if (std::exchange(link.last_slot, *light.slot) == *light.slot) {
      collide(output, light);
    } else {
      link.busy += light.duration;
    }
    return output;
  }

  /// Called when the light has crossed link `output`. Corrupts the packet if it collided on that link.
  void finish(std::uint32_t output, Light& light) {
    count_hop(context_.activity, light);
    if (!collisions_.empty() || !context_.probes.empty()) inspect(output, light);
  }

  /// Prefetches the members that `steer` uses. The routers of a large torus do not fit in the host's cache.
  void prefetch() const {
    constexpr std::size_t cache_line = 64;
    for (std::size_t line = 0; line < 3; ++line)
      __builtin_prefetch(reinterpret_cast<const char*>(this) + line * cache_line);
  }

  core::Time busy_time(std::uint32_t link) const { return links_[link].busy; }

 private:
  friend TorusLinks;

  static constexpr std::uint64_t no_slot = ~std::uint64_t{0};

  struct Link {
    std::uint64_t last_slot = no_slot;
    core::Time busy = 0;
    TorusRouterCore* far_end = nullptr;
  };
  struct Collision {
    std::uint32_t link;
    std::uint64_t slot;
    bool operator==(const Collision&) const = default;
  };

  static void count_hop(core::Activity& activity, const Light& light) {
    ++activity.hops;
    activity.carried_data_in(*light.slot);
  }
  std::uint32_t dims() const { return dims_; }
  TorusRouterCore* far_end(std::uint32_t link) const { return links_[link].far_end; }
  bool is_stray(const Light& light) const { return light.links > max_links_; }
  void emit(std::uint32_t output, const Light& light) {
    output_->shine(config_.first_address + output, light);
  }
  // An idle router keeps its state, so an idle network uses no switching energy.
  void switch_to(std::uint64_t slot) {
    const std::uint8_t* const state =
        table_.state(link_slots_ == 1 ? slot : slot / link_slots_, level_).data();
    unsigned changes = 0;
    for (std::uint32_t input = 0; input < dims_; ++input) changes |= state[input] ^ state_[input];
    context_.activity.switchings += static_cast<unsigned>(changes != 0) & static_cast<unsigned>(!stuck_);
    state_ = state;
  }
  [[gnu::cold, gnu::noinline]] void collide(std::uint32_t link, const Light& light);
  [[gnu::noinline]] void inspect(std::uint32_t link, Light& light);

  // What a passing burst needs comes first, to share cache lines.
  core::Context& context_;
  const planning::TorusRouterTable& table_;
  const std::uint8_t* state_;
  core::Time link_time_;
  std::uint32_t level_;
  std::uint32_t link_slots_;
  std::uint32_t max_links_;
  std::uint16_t dims_;
  bool stuck_;
  boost::container::small_vector<Link, 4> links_;
  Config config_;
  std::vector<Collision> collisions_;
  std::shared_ptr<TorusLinks> carrier_;
  LightSink* output_ = nullptr;
  const char* name_;
};

}  // namespace lightloom::devices
