#include "lightloom/models/fabrics/sparse_torus/torus_network.hpp"

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {

TorusNetwork::TorusNetwork(const sc_core::sc_module_name& name, core::Context& context,
                           const TorusConfig& config, planning::TorusRouterTable table)
    : sc_module(name),
      context_(context),
      shape_(config.shape),
      format_(config.slot),
      timing_(config.slot_timing()),
      table_(std::move(table)),
      receivers_busy_(std::size_t{shape_.processors()} * shape_.dims) {
  if (table_.shape().side != shape_.side || table_.shape().dims != shape_.dims) {
    throw BadInput(
        fmt::format("a router table for {} cannot switch {}", table_.shape().title(), shape_.title()));
  }
  const double rate = config.optics.rate_gbps;
  for (std::uint32_t dim = 0; dim < shape_.dims; ++dim) {
    add_fibres_.emplace_back(*this, dim);
    error_rates_.emplace_back(config.optics.ber_of(config.path(dim + 1)));
  }
  for (core::NodeId node = 0; node < shape_.processors(); ++node) {
    for (AddFibres& fibres : add_fibres_)
      lasers_.add(context, devices::LaserBank::Config{node, 1, rate}).out.connect(fibres);
  }
  for (std::uint32_t index = 0; index < shape_.positions(); ++index) {
    const std::uint32_t position = shape_.position_of(index % nodes(), index / nodes());
    routers_.add(context, table_,
                 devices::TorusRouter::Config{position, timing_.length(), timing_.flight, rate,
                                              position == config.stuck_router});
  }
  for (std::uint32_t link = 0; link < shape_.positions() * shape_.dims; ++link) {
    const std::uint32_t position = shape_.neighbour(link / shape_.dims, link % shape_.dims);
    far_ends_.push_back({&routers_[index_of(position)], position});
  }
}

void TorusNetwork::transmit(core::NodeId node, std::uint32_t channel, core::SlotRef slot,
                            core::PacketPtr frame) {
  Burst burst{{.packet = std::move(frame),
               .start = slot.launch,
               .duration = timing_.burst(),
               .bits = 8 * format_.bytes(),
               .slot = slot.number},
              shape_.position_of(node),
              channel};
  // A link remembers only its latest slot, so bursts must reach it in slot order.
  if (slot.launch <= context_.now() + timing_.work) return launch(burst);
  context_.wheel.at<&TorusNetwork::launch_deferred>(slot.launch, *this, deferred_.put(std::move(burst)));
}

std::vector<core::ResourceUse> TorusNetwork::usage() const {
  std::vector<core::ResourceUse> uses;
  uses.reserve(2 * lasers_.size() + far_ends_.size());
  for (std::size_t port = 0; port < lasers_.size(); ++port) {
    const std::string name = fmt::format("{} x{}", port / shape_.dims, port % shape_.dims + 1);
    uses.push_back({"transmitter " + name, lasers_[port].busy_time()});
    uses.push_back({"receiver " + name, receivers_busy_[port]});
  }
  for (std::uint32_t link = 0; link < far_ends_.size(); ++link) {
    uses.push_back({fmt::format("link {}->{}", link / shape_.dims, far_ends_[link].position),
                    routers_[index_of(link / shape_.dims)].busy_time(link % shape_.dims)});
  }
  return uses;
}

void TorusNetwork::launch(const Burst& burst) { lasers_[port_of(burst)].shine(0, burst.light); }

void TorusNetwork::add(std::uint32_t dim, const devices::Light& light) {
  Burst burst{light, shape_.position_of(light.source), dim};
  burst.router = &routers_[light.source];
  burst.router->steer(shape_.dims + dim, burst.light);
  schedule_slot_end(burst.light.end());
  in_flight_.push_back(std::move(burst));
}

void TorusNetwork::schedule_slot_end(core::Time slot_end) {
  if (std::exchange(scheduled_slot_end_, slot_end) != slot_end)
    context_.wheel.at<&TorusNetwork::end_slot>(slot_end, *this);
}

// One event advances all the bursts of a slot, so that the routers of later bursts can be prefetched.
void TorusNetwork::end_slot() {
  constexpr std::size_t look_ahead = 8;
  auto kept = in_flight_.begin();
  for (std::size_t index = 0; index < in_flight_.size(); ++index) {
    if (index + 2 * look_ahead < in_flight_.size()) {
      __builtin_prefetch(&far_end_of(in_flight_[index + 2 * look_ahead]));
      in_flight_[index + look_ahead].router->prefetch();
      far_end_of(in_flight_[index + look_ahead]).router->prefetch();
    }
    Burst& burst = in_flight_[index];
    if (burst.light.end() <= context_.now() && !cross(burst)) continue;
    if (&*kept != &burst) *kept = std::move(burst);
    ++kept;
  }
  in_flight_.erase(kept, in_flight_.end());

  // Deliver after the loop, because a node may reply immediately, which appends to `in_flight_`.
  for (Burst& burst : dropped_) receive(burst);
  for (Burst& burst : strays_) discard(burst);
  dropped_.clear();
  strays_.clear();
}

bool TorusNetwork::cross(Burst& burst) {
  burst.router->finish(burst.dim, burst.light);
  const FarEnd far_end = far_end_of(burst);
  burst.router = far_end.router;
  burst.position = far_end.position;
  const std::uint32_t output = burst.router->steer(burst.dim, burst.light);
  if (output >= shape_.dims) {
    dropped_.push_back(std::move(burst));
    return false;
  }
  if (++burst.links > shape_.dims * shape_.side) {
    strays_.push_back(std::move(burst));
    return false;
  }
  burst.dim = output;
  schedule_slot_end(burst.light.end());
  return true;
}

void TorusNetwork::receive(Burst& burst) {
  const devices::Light& light = burst.light;
  light.packet->delays.serialisation = light.duration;
  light.packet->delays.flight = (burst.links - 1) * timing_.length() + timing_.flight;
  receivers_busy_[port_of(burst)] += light.duration;
  context_.activity.detected_bits += light.bits;
  const core::ErrorRate rate = error_rates_[burst.links / shape_.side - 1];
  sink().frame_arrived(shape_.node_at(burst.position),
                       context_.bit_errors.pass(light.packet, light.bits, rate));
}

void TorusNetwork::discard(Burst& burst) {
  context_.report(
      core::fault::misdelivery,
      fmt::format("{}: packet {} from node {} has made {} laps, and no router drops it",
                  describe_start(burst.light), burst.light.packet->id, burst.light.source, shape_.dims));
  if (on_stray) on_stray(std::move(burst.light.packet));
}

}  // namespace lightloom::fabrics
