#include "lightloom/models/fabrics/sparse_torus/torus_access.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {
namespace {

planning::TorusRouterTable holding_states(planning::TorusRouterTable table, std::uint32_t slots) {
  table.hold_states(slots);
  return table;
}

}  // namespace

TorusAccess::TorusAccess(const char* name, core::Context& context, const TorusConfig& config,
                         const planning::TorusCyclicSchedule& cycle)
    : context_(context),
      shape_(config.shape),
      timing_(config.slot_timing()),
      period_(cycle.table.period()),
      slots_per_state_(static_cast<std::uint32_t>(timing_.link_slots())),
      departures_(shape_.processors()),
      network_(name, context, config, holding_states(cycle.table, slots_per_state_)),
      loops_busy_(shape_.processors()) {
  if (context.failures.any()) steps_.resize(departures_.size());
  for (const planning::TorusRoute& route : cycle.routes) {
    if (context.failures.any()) steps_.at(route.offset).push_back(route.steps);
    departures_.at(route.offset)
        .push_back({route.slot % period_, route.steps.at(0), static_cast<std::uint32_t>(route.steps.size())});
  }
  for (core::NodeId offset = 1; offset < departures_.size(); ++offset) {
    if (departures_[offset].empty())
      throw BadInput(fmt::format("the cycle has no route from node 0 to node {}", offset));
  }
  network_.attach(*this);
  network_.on_stray = [this](core::PacketPtr packet) {
    sink().lost(std::move(packet), "no router drops it");
  };
}

[[gnu::flatten]] void TorusAccess::inject(core::PacketPtr packet) {
  const std::uint64_t pair = std::uint64_t{packet->source} << 32 | packet->destination;
  const auto [index, is_new] = queues_.open(pair);
  Queue& queue = queues_[index];
  if (!is_new) return queue.others.push(waiting_, waiting_.put({std::move(packet)}));
  const core::NodeId offset = shape_.offset_between(packet->source, packet->destination);
  queue = {this, pair, std::move(packet), context_.now(), offset};
  // A slot that has already been served cannot be used, even if it starts at the current time.
  schedule_departure(queue,
                     std::max(first_unserved_slot_, planning::ceil_div(context_.now(), timing_.length())));
}

core::Time TorusAccess::reply_delay(core::NodeId source, core::NodeId destination) const {
  if (source == destination) return timing_.length();
  const core::NodeId replier = destination;
  return departures_[shape_.offset_between(replier, source)].front().links * timing_.length() *
         slots_per_state_;
}

// Where a state lasts many slots, the first packets to arrive are those that did not wait for one.
core::Time TorusAccess::longest_idle_latency() const {
  if (slots_per_state_ == 1) return 0;
  return (period_ + shape_.max_laps() * shape_.side) * timing_.length() * slots_per_state_;
}

std::vector<core::ResourceUse> TorusAccess::usage() const {
  std::vector<core::ResourceUse> uses = network_.usage();
  for (std::size_t node = 0; node < loops_busy_.size(); ++node) {
    uses.push_back({fmt::format("loop-back {}", node), loops_busy_[node]});
  }
  const double ceiling = static_cast<double>(timing_.burst()) / static_cast<double>(timing_.length());
  for (core::ResourceUse& use : uses) use.ceiling = ceiling;
  return uses;
}

bool TorusAccess::has_direct_path(core::NodeId source, core::NodeId destination) const {
  const core::Failures& failures = context_.failures;
  if (source == destination || steps_.empty()) return true;
  if (failures.is_known_down({core::laser_id(source), core::router_id(shape_.position_of(source))}))
    return false;
  for (const std::vector<std::uint8_t>& route : steps_[shape_.offset_between(source, destination)]) {
    std::uint32_t position = shape_.position_of(source);
    for (const std::uint8_t dim : route) {
      const core::PartId link = TorusNetwork::link_id(shape_, position, dim);
      position = shape_.neighbour(position, dim);
      if (failures.is_known_down({link, core::router_id(position)})) return false;
    }
  }
  return true;
}

void TorusAccess::schedule_departure(Queue& queue, std::uint64_t first_slot) {
  const std::uint64_t state = state_in(first_slot);
  const auto phase = static_cast<std::uint32_t>(state % period_);
  std::uint32_t wait = queue.offset == 0 ? 0 : period_;
  for (const Departure& departure : departures_[queue.offset])
    wait = std::min(wait, departure.slot - phase + (departure.slot < phase ? period_ : 0));
  const std::uint64_t slot = std::max(first_slot, (state + wait) * slots_per_state_);
  context_.wheel.at<&Queue::serve>(slot * timing_.length(), queue);
}

[[gnu::flatten]] void TorusAccess::serve(Queue& queue) {
  __builtin_prefetch(queue.first.get());
  __builtin_prefetch(&queue.first->payload);
  queues_.prefetch(queue.pair);
  const auto node = static_cast<core::NodeId>(queue.pair >> 32);
  const core::SlotRef slot{context_.now() / timing_.length(), context_.now()};
  first_unserved_slot_ = slot.number + 1;
  if (queue.offset == 0) {
    loop_back_queue_.push(take_first(queue));
    context_.wheel.at<&TorusAccess::loop_back>(context_.now() + timing_.burst(), *this);
  } else {
    const std::uint64_t phase = state_in(slot.number) % period_;
    for (const Departure& departure : departures_[queue.offset]) {
      if (departure.slot == phase && queue.first)
        network_.transmit(node, departure.channel, slot, take_first(queue));
    }
  }
  if (queue.first) {
    schedule_departure(queue, slot.number + 1);
  } else {
    queues_.close(queue.pair);
  }
}

core::PacketPtr TorusAccess::take_first(Queue& queue) {
  core::PacketPtr packet = std::move(queue.first);
  if (!queue.others.empty()) queue.first = waiting_.take(queue.others.pop(waiting_)).packet;
  packet->delays.arbitration = context_.now() - std::exchange(queue.first_since, context_.now());
  return packet;
}

void TorusAccess::loop_back() {
  core::PacketPtr packet = loop_back_queue_.pop();
  packet->delays.serialisation = timing_.burst();
  const core::NodeId node = packet->source;
  loops_busy_[node] += timing_.burst();
  sink().arrived_at(node, std::move(packet));
}

void TorusAccess::frame_arrived(core::NodeId node, core::PacketPtr frame) {
  if (node == frame->destination) return sink().arrived_at(node, std::move(frame));
  context_.report(core::fault::misdelivery,
                  fmt::format("slot {}: packet {} from node {} to node {} arrives at node {}",
                              (context_.now() - 1) / timing_.length(), frame->id, frame->source,
                              frame->destination, node));
  sink().lost(std::move(frame), fmt::format("the routers take it to node {}", node));
}

}  // namespace lightloom::fabrics
