#include "lightloom/models/fabrics/scopin/scopin_reservation.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lightloom::fabrics {

ScopinReservation::ScopinReservation(const char* name, core::Context& shared, const ScopinConfig& hardware,
                                     std::optional<core::Time> request)
    : ScopinAccess(name, shared, hardware),
      request_(request),
      medium_free_(std::size_t{network.media()} * hardware.cluster_size),
      receiver_free_(hardware.nodes()) {}

// Nothing is booked ahead, so a packet that has to wait keeps no other from its way.
void ScopinReservation::contend(std::uint64_t node) {
  const core::Packet& packet = *first_packet(node);
  const core::Time flight = network.flight(packet.source, packet.destination);
  const auto free_from = [&,
                          wavelength = network.wavelength_of(packet)](std::uint32_t medium) -> core::Time& {
    return medium_free_[std::size_t{medium} * network.config().cluster_size + wavelength];
  };

  core::Time start = std::max(context.now(), packet.injected + request_.value_or(2 * flight));
  const auto wait_for = [&start](core::Time free, core::Time offset) {
    if (free > start + offset) start = free - offset;
  };
  wait_for(receiver_free_[packet.destination], flight);
  if (start == context.now()) {
    network.for_each_medium(
        packet, [&](std::uint32_t medium, core::Time offset) { wait_for(free_from(medium), offset); });
  }
  if (start > context.now()) return context.wheel.at<&ScopinReservation::contend>(start, *this, node);

  const core::Time end = start + network.duration_of(packet);
  receiver_free_[packet.destination] = end + flight;
  network.for_each_medium(packet,
                          [&](std::uint32_t medium, core::Time offset) { free_from(medium) = end + offset; });
  launch(node);
  context.wheel.at<&ScopinReservation::retire>(end, *this, node);
}

void ScopinReservation::obstructed(core::NodeId sender, ScopinNetwork::Obstacle obstacle,
                                   core::Time /*heard*/) {
  count(obstacle);
  context.report(core::fault::conflict, fmt::format("at {} ns: the reserved burst of node {} meets another",
                                                    core::to_ns(context.now()), sender));
}

}  // namespace lightloom::fabrics
