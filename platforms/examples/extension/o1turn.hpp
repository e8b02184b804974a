// A routing algorithm for 2D meshes. A packet goes along x and then y, or along y and then x. Each order has
// half of the virtual channels to itself, so neither can deadlock. The first router picks the less congested
// order.
#pragma once

#include <lightloom/models/fabrics/packet/routing.hpp>
#include <lightloom/models/support/bad_input.hpp>

namespace example {

using namespace lightloom;

class O1Turn final : public fabrics::Routing {
 public:
  O1Turn(const topology::Topology& mesh, std::uint32_t vcs)
      : adjacency_(mesh), width_(mesh.parameters[0]), vcs_per_order_(static_cast<std::uint8_t>(vcs / 2)) {}

  devices::Turn route(const fabrics::RouteRequest& request) override {
    if (request.state() == undecided)
      request.state() =
          spare_flits(request, next_hop(request, y_first)) > spare_flits(request, next_hop(request, x_first))
              ? y_first
              : x_first;
    return next_hop(request, request.state());
  }

  std::uint32_t distance(topology::Router from, topology::Router to) override {
    return gap(from % width_, to % width_) + gap(from / width_, to / width_);
  }

 private:
  static constexpr std::uint64_t undecided = 0, x_first = 1, y_first = 2;

  static std::uint32_t gap(std::uint32_t one, std::uint32_t other) {
    return std::max(one, other) - std::min(one, other);
  }

  static int spare_flits(const fabrics::RouteRequest& request, devices::Turn turn) {
    return static_cast<int>(request.credits(turn.port, turn.first_vc) - request.queued_flits(turn.port));
  }

  devices::Turn next_hop(const fabrics::RouteRequest& request, std::uint64_t order) const {
    const topology::Router at = request.at, target = request.target;
    const bool along_x = order == x_first ? at % width_ != target % width_ : at / width_ == target / width_;
    const topology::Router next = along_x ? (at % width_ < target % width_ ? at + 1 : at - 1)
                                          : (at < target ? at + width_ : at - width_);
    return {fabrics::neighbour_index(adjacency_, at, next),
            order == x_first ? std::uint8_t{0} : vcs_per_order_, vcs_per_order_};
  }

  topology::Adjacency adjacency_;
  std::uint32_t width_;
  std::uint8_t vcs_per_order_;
};

inline fabrics::RoutingAlgorithm o1turn_algorithm() {
  return {.name = "o1turn",
          .help = "XY or YX on a 2D mesh, whichever is less congested",
          .make = [](const topology::Topology& mesh, std::uint32_t vcs,
                     core::Random /*random*/) { return std::make_unique<O1Turn>(mesh, vcs); },
          .check =
              [](const topology::Topology& mesh, std::uint32_t vcs) {
                if (mesh.family != topology::Family::mesh || mesh.parameters.size() != 2)
                  throw BadInput("o1turn needs a 2D mesh");
                if (vcs < 2) throw BadInput("o1turn needs 2 virtual channels");
              },
          .method = {}};
}

}  // namespace example
