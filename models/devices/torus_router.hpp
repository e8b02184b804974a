#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/planning/torus/torus_router_table.hpp"

namespace lightloom::devices {

/// One position of a sparse torus, with the links that leave it. It has no buffer and reads no address: its
/// table says, by the slot alone, where the light of each input goes. Light that passes through is delayed so
/// that it crosses the next link in the next slot.
///
/// With d dimensions, ports 0 to d - 1 are the links, in and out. At a processor, input d + k is the laser
/// for link k, and output d + k is the receiver for what comes in on link k.
class TorusRouter : public sc_core::sc_module, public LightSink {
 public:
  struct Config {
    std::uint32_t position = 0;
    core::Time slot_length = 1;
    core::Time flight = 0;  ///< Over one link.
    double rate_gbps = 2;
    bool stuck = false;  ///< A fault: light that should turn goes straight on.
  };

  /// The table must outlive the router.
  TorusRouter(const sc_core::sc_module_name& name, core::Context& context,
              const planning::TorusRouterTable& table, const Config& config);

  LightInput in;
  LightOutput out{"out"};

  /// `steer`, and `finish` when the last bit has crossed the link. A fabric calls those two itself, for all
  /// the light of a slot at once.
  void shine(std::uint32_t input, const Light& light) override;

  /// Returns the output that the light takes, and gives it the times and the slot in which it arrives there.
  /// The light must have a slot.
  std::uint32_t steer(std::uint32_t input, Light& light) {
    const auto dims = static_cast<std::uint32_t>(links_.size());
    std::uint32_t output = input - dims;
    if (input < dims) {
      if (state_slot_ != *light.slot + 1) switch_to(*light.slot + 1);
      if (state_[input] == planning::TorusRouterTable::drop) return dims + input;
      output = config_.stuck ? input : state_[input];
      light.start += config_.slot_length;
      ++*light.slot;
    } else {
      light.start += config_.flight;
    }
    Link& link = links_[output];
    if (std::exchange(link.lit_in, *light.slot) == *light.slot) {
      collide(output, light);
    } else {
      link.busy += light.duration;
    }
    return output;
  }

  /// The light has crossed link `output`. It is garbled if it did not have the link to itself.
  void finish(std::uint32_t output, Light& light) {
    ++context_.activity.hops;
    context_.activity.carried_data_in(*light.slot);
    if (!collisions_.empty() || !context_.probes.empty()) inspect(output, light);
  }

  /// Starts to fetch what `steer` and `finish` use. The routers of a large torus do not fit in the host's
  /// cache.
  void prefetch() const {
    constexpr std::size_t cache_line = 64;
    const auto* const end = reinterpret_cast<const char*>(&crossing_);
    for (const auto* line = reinterpret_cast<const char*>(&config_); line < end; line += cache_line)
      __builtin_prefetch(line);
    __builtin_prefetch(end - 1);
  }

  core::Time busy_time(std::uint32_t link) const { return links_[link].busy; }

 private:
  static constexpr std::uint64_t no_slot = ~std::uint64_t{0};

  struct Link {
    std::uint64_t lit_in = no_slot;
    core::Time busy = 0;
  };
  struct Collision {
    std::uint32_t link;
    std::uint64_t slot;
    bool operator==(const Collision&) const = default;
  };
  struct Crossing {
    std::uint32_t link;
    Light light;
  };

  void switch_to(std::uint64_t slot);
  void collide(std::uint32_t link, const Light& light);
  void inspect(std::uint32_t link, Light& light);
  void pass_on();

  Config config_;
  core::Context& context_;
  const planning::TorusRouterTable& table_;
  std::uint32_t level_;
  std::span<const std::uint8_t> state_;
  std::uint64_t state_slot_ = no_slot;
  std::vector<Collision> collisions_;
  boost::container::small_vector<Link, 4> links_;
  std::vector<Crossing> crossing_;  ///< What came in by `shine`.
};

}  // namespace lightloom::devices
