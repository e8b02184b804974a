#include "lightloom/models/planning/torus/torus_steps.hpp"

#include <algorithm>
#include <stdexcept>

namespace lightloom::planning {
namespace {

/// Adds dummy packets on the idle links, so that each slot is a perfect matching.
void fill_idle_torus_links(std::vector<TorusShare>& shares, std::uint32_t dims, std::uint32_t slots) {
  TorusShare idle(dims, slots);
  for (const TorusShare& share : shares) {
    for (std::uint32_t dim = 0; dim < dims; ++dim) idle[dim] -= share[dim];
  }
  while (shares.size() < dims) {
    TorusShare& filler = shares.emplace_back(dims);
    std::uint32_t wanted = slots;
    for (std::uint32_t dim = 0; dim < dims; ++dim) {
      filler[dim] = std::min(wanted, idle[dim]);
      idle[dim] -= filler[dim];
      wanted -= filler[dim];
    }
  }
}

/// Matches each dimension to a packet that still needs it, using augmenting paths.
class TorusMatching {
 public:
  explicit TorusMatching(const std::vector<TorusShare>& shares)
      : shares_(shares), packet_on_(shares.size(), unmatched) {
    for (std::size_t packet = 0; packet < shares.size(); ++packet) {
      tried_.assign(shares.size(), false);
      if (!place(packet)) throw std::logic_error("more packets than a sparse torus's links can carry");
    }
  }

  std::size_t packet_on(std::size_t dim) const { return packet_on_[dim]; }

 private:
  static constexpr std::size_t unmatched = ~std::size_t{0};

  bool place(std::size_t packet) {
    for (std::size_t dim = 0; dim < shares_.size(); ++dim) {
      if (shares_[packet][dim] == 0 || tried_[dim]) continue;
      tried_[dim] = true;
      if (packet_on_[dim] != unmatched && !place(packet_on_[dim])) continue;
      packet_on_[dim] = packet;
      return true;
    }
    return false;
  }

  const std::vector<TorusShare>& shares_;
  std::vector<std::size_t> packet_on_;
  std::vector<bool> tried_;
};

}  // namespace

std::vector<std::vector<std::uint8_t>> order_torus_steps(std::vector<TorusShare> shares, std::uint32_t dims,
                                                         std::uint32_t slots) {
  const std::size_t packets = shares.size();
  fill_idle_torus_links(shares, dims, slots);
  std::vector<std::vector<std::uint8_t>> steps(dims);
  while (steps.front().size() < slots) {
    // Each matching is kept for as long as possible, so that packets seldom turn.
    const TorusMatching matching(shares);
    std::uint32_t run = slots;
    for (std::uint32_t dim = 0; dim < dims; ++dim) run = std::min(run, shares[matching.packet_on(dim)][dim]);
    for (std::uint32_t dim = 0; dim < dims; ++dim) {
      const std::size_t packet = matching.packet_on(dim);
      shares[packet][dim] -= run;
      steps[packet].insert(steps[packet].end(), run, static_cast<std::uint8_t>(dim));
    }
  }
  steps.resize(packets);
  return steps;
}

}  // namespace lightloom::planning
