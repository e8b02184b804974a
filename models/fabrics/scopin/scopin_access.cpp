#include "lightloom/models/fabrics/scopin/scopin_access.hpp"

#include <utility>

namespace lightloom::fabrics {

ScopinAccess::ScopinAccess(const char* name, core::Context& shared, const ScopinConfig& hardware)
    : context(shared), network(name, shared, hardware, *this), queues_(hardware.nodes()) {}

void ScopinAccess::inject(core::PacketPtr packet) {
  const core::NodeId node = packet->source;
  if (queues_[node].packets.empty()) context.wheel.at<&ScopinAccess::prepare>(context.now(), *this, node);
  queues_[node].packets.push(std::move(packet));
}

void ScopinAccess::prepare(std::uint64_t node) {
  network.update_routes(static_cast<core::NodeId>(node));
  if (const auto failure = network.failure_before(*first_packet(node))) {
    core::PacketPtr packet = first_packet(node);
    retire(node);
    return sink().no_path(std::move(packet), *failure);
  }
  queues_[node].first_since = context.now();
  context.wheel.at<&ScopinAccess::contend>(network.tune_for(*first_packet(node)), *this, node);
}

std::uint32_t ScopinAccess::launch(std::uint64_t node) {
  ++counts_.bursts;
  const core::Time wait = first_packet(node)->delays.arbitration = context.now() - queues_[node].first_since;
  if (wait > counts_.longest_wait) {
    counts_.longest_wait = wait;
    counts_.longest_waiter = static_cast<core::NodeId>(node);
  }
  return network.launch(first_packet(node));
}

void ScopinAccess::retire(std::uint64_t node) {
  queues_[node].packets.pop();
  if (!queues_[node].packets.empty()) context.wheel.at<&ScopinAccess::prepare>(context.now(), *this, node);
}

void ScopinAccess::give_up(std::uint64_t node, const std::string& reason) {
  core::PacketPtr packet = first_packet(node);
  retire(node);
  sink().lost(std::move(packet), reason);
}

void ScopinAccess::received_at(core::NodeId node, core::PacketPtr packet) {
  sink().arrived_at(node, std::move(packet));
}

void ScopinAccess::received(core::PacketPtr packet) { sink().arrived(std::move(packet)); }

}  // namespace lightloom::fabrics
