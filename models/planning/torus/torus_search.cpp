#include "lightloom/models/planning/torus/torus_search.hpp"

#include <utility>

#include <boost/random/mersenne_twister.hpp>

#include "lightloom/models/planning/torus/torus_steps.hpp"

namespace lightloom::planning {
namespace {

/// A round can carry any set of packets that together use no dimension more than `side` times, so the order
/// of the steps is decided last. The search chooses only each packet's first round and how its steps are
/// divided among its laps, and uses simulated annealing to reduce the excess link load to zero.
class TorusRoundSearch {
 public:
  TorusRoundSearch(TorusShape shape, TorusRounds rounds, const std::vector<Slot>& open, std::uint32_t seed)
      : shape_(shape),
        open_(open),
        starts_(shape.max_laps() + 1),
        loads_(open.size(), TorusShare(shape.dims)),
        random_(seed) {
    for (const Slot round : open) {
      const auto next = std::ranges::lower_bound(open, rounds.after(round, 1));
      const bool is_open = next != open.end() && *next == rounds.after(round, 1);
      next_.push_back(is_open ? static_cast<std::size_t>(next - open.begin()) : closed);
    }
    for (std::size_t laps = 1; laps < starts_.size(); ++laps) {
      for (std::size_t start = 0; start < open.size(); ++start) {
        if (fits(start, laps)) starts_[laps].push_back(start);
      }
    }
  }

  /// Keeps the route's slot if possible. Returns false if no sequence of open rounds is long enough.
  bool add(TorusRoute route) {
    Packet packet;
    packet.laps.assign(route.steps.size() / shape_.side, TorusShare(shape_.dims));
    if (starts_[packet.laps.size()].empty()) return false;
    for (std::size_t link = 0; link < route.steps.size(); ++link)
      ++packet.laps[link / shape_.side][route.steps[link]];
    packet.start = static_cast<std::size_t>(std::ranges::find(open_, route.slot) - open_.begin());
    if (packet.start == open_.size() || !fits(packet.start, packet.laps.size()))
      packet.start = random_start(packet);
    packet.route = std::move(route);
    load(packets_.emplace_back(std::move(packet)), +1);
    return true;
  }

  bool anneal() {
    constexpr std::uint32_t max_moves = 60'000;
    for (std::uint32_t move = 0; move < max_moves && excess_ > 0; ++move) {
      Packet& packet = packets_[below(packets_.size())];
      if (packet.laps.size() > 1 && below(4) != 0) {
        try_trading_steps(packet);
      } else if (below(2) == 0) {
        try_moving(packet);
      } else {
        try_swapping(packet, packets_[below(packets_.size())]);
      }
    }
    return excess_ == 0;
  }

  std::vector<TorusRoute> routes() {
    std::vector<std::vector<TorusShare>> shares(open_.size());
    std::vector<std::vector<std::uint8_t*>> first_steps(open_.size());
    std::vector<TorusRoute> routes;
    routes.reserve(packets_.size());
    for (const Packet& packet : packets_) {
      TorusRoute& route = routes.emplace_back(packet.route);
      route.slot = open_[packet.start];
      for (std::size_t lap = 0, round = packet.start; lap < packet.laps.size(); ++lap, round = next_[round]) {
        shares[round].push_back(packet.laps[lap]);
        first_steps[round].push_back(&route.steps[lap * shape_.side]);
      }
    }
    for (std::size_t round = 0; round < open_.size(); ++round) {
      const auto steps = order_torus_steps(shares[round], shape_.dims, shape_.side);
      for (std::size_t index = 0; index < steps.size(); ++index)
        std::ranges::copy(steps[index], first_steps[round][index]);
    }
    return routes;
  }

 private:
  static constexpr std::size_t closed = ~std::size_t{0};

  struct Packet {
    TorusRoute route;
    std::size_t start = 0;  ///< An index into `open_`.
    std::vector<TorusShare> laps;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  bool fits(std::size_t round, std::size_t laps) const {
    for (; laps > 1 && round != closed; --laps) round = next_[round];
    return round != closed;
  }

  std::size_t random_start(const Packet& packet) {
    const std::vector<std::size_t>& starts = starts_[packet.laps.size()];
    return starts[below(starts.size())];
  }

  void load(const Packet& packet, int sign) {
    std::size_t round = packet.start;
    for (const TorusShare& share : packet.laps) {
      for (std::uint32_t dim = 0; dim < shape_.dims; ++dim) {
        std::uint32_t& links = loads_[round][dim];
        excess_ -= std::max(links, shape_.side);
        links = sign > 0 ? links + share[dim] : links - share[dim];
        excess_ += std::max(links, shape_.side);
      }
      round = next_[round];
    }
  }

  /// Each additional unit of excess load makes a move 64 times less likely to be accepted.
  bool accepts(std::int64_t before) {
    const std::int64_t worse = excess_ - before;
    return worse <= 0 || (worse <= 3 && below(std::size_t{1} << 6 * worse) == 0);
  }

  void start_at(Packet& packet, std::size_t start) {
    load(packet, -1);
    packet.start = start;
    load(packet, +1);
  }

  void try_moving(Packet& packet) {
    const std::int64_t before = excess_;
    const std::size_t start = packet.start;
    start_at(packet, random_start(packet));
    if (!accepts(before)) start_at(packet, start);
  }

  void try_swapping(Packet& one, Packet& other) {
    if (!fits(one.start, other.laps.size()) || !fits(other.start, one.laps.size())) return;
    const auto swap_starts = [&] {
      const std::size_t start = one.start;
      start_at(one, other.start);
      start_at(other, start);
    };
    const std::int64_t before = excess_;
    swap_starts();
    if (!accepts(before)) swap_starts();
  }

  /// Two laps exchange some steps along one dimension for as many steps along another.
  void try_trading_steps(Packet& packet) {
    const std::size_t lap = below(packet.laps.size());
    TorusShare& one = packet.laps[lap];
    TorusShare& other = packet.laps[(lap + 1 + below(packet.laps.size() - 1)) % packet.laps.size()];
    const std::size_t given = random_dimension(one);
    const std::size_t taken = random_dimension(other);
    const auto steps = static_cast<std::uint32_t>(1 + below(std::min(one[given], other[taken])));
    const auto trade = [&](std::size_t out, std::size_t in) {
      load(packet, -1);
      one[out] -= steps;
      one[in] += steps;
      other[in] -= steps;
      other[out] += steps;
      load(packet, +1);
    };
    const std::int64_t before = excess_;
    trade(given, taken);
    if (!accepts(before)) trade(taken, given);
  }

  /// Returns the dimension of a random step of the lap.
  std::size_t random_dimension(const TorusShare& share) {
    std::size_t dim = 0;
    for (std::size_t step = below(shape_.side); step >= share[dim]; ++dim) step -= share[dim];
    return dim;
  }

  TorusShape shape_;
  const std::vector<Slot>& open_;
  std::vector<std::size_t> next_;
  std::vector<std::vector<std::size_t>> starts_;  ///< The feasible first rounds, indexed by number of laps.
  std::vector<TorusShare> loads_;
  std::vector<Packet> packets_;
  std::int64_t excess_ = 0;
  boost::random::mt19937 random_;
};

}  // namespace

std::optional<std::vector<TorusRoute>> search_torus_rounds(TorusShape shape, TorusRounds rounds,
                                                           const std::vector<Slot>& open,
                                                           std::vector<TorusRoute> loose,
                                                           std::uint32_t seed) {
  TorusRoundSearch search(shape, rounds, open, seed);
  for (TorusRoute& route : loose) {
    if (!search.add(std::move(route))) return std::nullopt;
  }
  if (!search.anneal()) return std::nullopt;
  return search.routes();
}

}  // namespace lightloom::planning
