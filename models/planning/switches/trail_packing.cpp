#include "lightloom/models/planning/switches/trail_packing.hpp"

#include <functional>
#include <limits>
#include <list>
#include <map>
#include <set>

namespace lightloom::planning::crosspoint {
namespace {

constexpr Port cable_end = std::numeric_limits<Port>::max();

/// A sequence of ports that alternate between the two sides of one switch.
struct Piece {
  std::list<Port> ports;
  bool closed = true;

  std::size_t size() const { return ports.size(); }

  /// Splits off `size` ports, including one end of a new cable. The remainder of a closed trail has the other
  /// end in second place, so that the next cut takes it with both its neighbours and no link crosses two
  /// cables.
  Piece cut(std::size_t size) {
    Piece part{.closed = closed};
    while (part.size() + 1 < size) part.ports.splice(part.ports.end(), ports, ports.begin());
    part.ports.push_back(cable_end);
    ports.push_front(cable_end);
    if (closed) ports.splice(ports.begin(), ports, std::prev(ports.end()));
    return part;
  }
};

class TrailPacker {
 public:
  explicit TrailPacker(std::size_t capacity) : capacity_(capacity) {}

  void add(Piece piece) {
    while (piece.size() > capacity_) bins_.emplace_back().push_back(piece.cut(capacity_));
    waiting_[piece.size()].push_back(std::move(piece));
  }

  /// Starts each switch with the largest remaining piece, and fills it as fully as the other pieces allow.
  void pack_whole_pieces() {
    while (!waiting_.empty()) {
      std::vector<Piece>& bin = bins_.emplace_back();
      bin.push_back(take(waiting_.begin()->first));
      for (const std::size_t size : sizes_to_fill(capacity_ - bin[0].size())) bin.push_back(take(size));
    }
  }

  /// Redistributes the emptiest switch over the gaps in the others, and repeats until that fails.
  void empty_switches() {
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      std::size_t gap = capacity_;
      for (const Piece& piece : bins_[bin]) gap -= piece.size();
      gaps_.emplace(gap, bin);
    }
    while (!gaps_.empty()) {
      std::vector<Piece>& emptiest = bins_[gaps_.extract(std::prev(gaps_.end())).value().second];
      std::ranges::stable_sort(emptiest, std::greater(), &Piece::size);
      std::vector<Move> moves;
      for (Piece& piece : emptiest) {
        if (!reserve_space(piece, moves)) return;
      }
      for (const auto [piece, size, bin] : moves)
        bins_[bin].push_back(size < piece->size() ? piece->cut(size) : std::move(*piece));
      emptiest.clear();
    }
  }

  std::vector<Placement> placements(std::size_t ports) const {
    std::vector<Placement> placements(ports);
    Placement next;
    for (const std::vector<Piece>& bin : bins_) {
      for (const Piece& piece : bin) {
        for (const Port port : piece.ports) {
          if (port != cable_end) placements[port] = next;
          next = next.opposite();
        }
      }
      if (!bin.empty()) next = {next.switch_index + 1, 0};
    }
    return placements;
  }

 private:
  struct Move {
    Piece* piece;
    std::size_t size;
    std::size_t bin;
  };

  Piece take(std::size_t size) {
    const auto entry = waiting_.find(size);
    Piece piece = std::move(entry->second.front());
    entry->second.pop_front();
    if (entry->second.empty()) waiting_.erase(entry);
    return piece;
  }

  /// Solves subset sum, preferring large pieces because small ones are needed for later gaps.
  std::vector<std::size_t> sizes_to_fill(std::size_t gap) const {
    struct Subset {
      std::size_t last_size = 0;
      std::size_t repeats = 0;
    };
    std::vector<Subset> subsets(gap + 1);
    const auto reached = [&](std::size_t total) { return total == 0 || subsets[total].last_size != 0; };
    for (auto entry = waiting_.lower_bound(gap); entry != waiting_.end() && !reached(gap); ++entry) {
      const std::size_t size = entry->first;
      for (std::size_t total = size; total <= gap; ++total) {
        const Subset& before = subsets[total - size];
        const std::size_t repeats = before.last_size == size ? before.repeats + 1 : 1;
        if (!reached(total) && reached(total - size) && repeats <= entry->second.size())
          subsets[total] = {size, repeats};
      }
    }
    while (!reached(gap)) --gap;
    std::vector<std::size_t> sizes;
    for (; gap > 0; gap -= sizes.back()) sizes.push_back(subsets[gap].last_size);
    return sizes;
  }

  /// Reserves the smallest gap that holds the piece, first cutting it to fill the largest gaps if needed.
  bool reserve_space(Piece& piece, std::vector<Move>& moves) {
    for (std::size_t left = piece.size(); !gaps_.empty();) {
      const auto tightest = gaps_.lower_bound({left, 0});
      const bool whole = tightest != gaps_.end();
      const auto [gap, bin] = gaps_.extract(whole ? tightest : std::prev(gaps_.end())).value();
      const std::size_t size = whole ? left : gap - (piece.closed ? gap % 2 : 0);
      if (!whole && size <= 2) return false;
      gaps_.emplace(gap - size, bin);
      moves.push_back({&piece, size, bin});
      if (whole) return true;
      left -= size - 2;
    }
    return false;
  }

  std::size_t capacity_;
  std::map<std::size_t, std::list<Piece>, std::greater<>> waiting_;
  std::vector<std::vector<Piece>> bins_;
  std::set<std::pair<std::size_t, std::size_t>> gaps_;  ///< Free ports, and the bin that has them.
};

std::vector<Placement> place_trails(std::span<const Trail> trails, std::uint32_t radix,
                                    bool cuts_to_save_switches) {
  std::size_t ports = 0;
  for (const Trail& trail : trails) ports += trail.nodes.size();
  TrailPacker packer(2 * std::min<std::size_t>(radix, ports));
  Port next = 0;
  for (const Trail& trail : trails) {
    Piece piece{.closed = trail.closed};
    while (piece.size() < trail.nodes.size()) piece.ports.push_back(next++);
    packer.add(std::move(piece));
  }
  packer.pack_whole_pieces();
  if (cuts_to_save_switches) packer.empty_switches();
  return packer.placements(ports);
}

}  // namespace

std::vector<Placement> pack_trails(std::span<const Trail> trails, std::uint32_t radix) {
  return place_trails(trails, radix, true);
}

std::vector<Placement> pack_whole_trails(std::span<const Trail> trails, std::uint32_t radix) {
  return place_trails(trails, radix, false);
}

}  // namespace lightloom::planning::crosspoint
