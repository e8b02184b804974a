#include "lightloom/models/fabrics/scopin/fibre_torus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::fabrics {
namespace {

std::uint32_t ways_round(std::uint32_t side) { return std::min(side - 1, 2U); }

std::uint32_t ring_distance(std::uint32_t from, std::uint32_t to, std::uint32_t side) {
  const std::uint32_t forward = (to + side - from) % side;
  return std::min(forward, side - forward);
}

/// 0 for forward and 1 for backward. Half of those who could go either way take each.
std::uint32_t shorter_way(std::uint32_t from, std::uint32_t to, std::uint32_t side) {
  const std::uint32_t forward = (to + side - from) % side;
  if (2 * forward == side) return from % ways_round(side);
  return 2 * forward < side ? 0 : 1;
}

}  // namespace

FibreTorus::FibreTorus(std::uint32_t rows, std::uint32_t cols)
    : rows_(rows),
      cols_(cols),
      degree_(ways_round(rows) + ways_round(cols)),
      longest_(rows / 2 + cols / 2),
      failed_nodes_(clusters()) {
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < cols; ++column) {
      if (cols > 1) far_ends_.push_back(row * cols + (column + 1) % cols);
      if (cols > 2) far_ends_.push_back(row * cols + (column + cols - 1) % cols);
      if (rows > 1) far_ends_.push_back((row + 1) % rows * cols + column);
      if (rows > 2) far_ends_.push_back((row + rows - 1) % rows * cols + column);
    }
  }
  failed_fibres_.resize(fibres());
}

void FibreTorus::fail(std::span<const Link> links, std::span<const std::uint32_t> routing_nodes) {
  if (links.empty() && routing_nodes.empty()) return;
  if (clusters() > max_clusters_with_failures) {
    throw BadInput(
        fmt::format("failures are routed around in at most {} clusters", max_clusters_with_failures));
  }
  for (const auto& [one, other] : links) {
    if (!fibre_between(one, other))
      throw BadInput(fmt::format("no fibre joins clusters {} and {}", one, other));
    failed_fibres_[*fibre_between(one, other)] = failed_fibres_[*fibre_between(other, one)] = true;
  }
  for (const std::uint32_t node : routing_nodes) {
    if (node >= clusters()) throw BadInput(fmt::format("there is no routing node {}", node));
    failed_nodes_[node] = true;
  }
  for (std::uint32_t fibre = 0; fibre < fibres(); ++fibre) {
    if (failed_nodes_[near_end(fibre)] || failed_nodes_[far_end(fibre)]) failed_fibres_[fibre] = true;
  }
  distances_.assign(std::size_t{clusters()} * clusters(), unreachable);
  longest_ = 0;
  for (std::uint32_t target = 0; target < clusters(); ++target) find_distances_to(target);
}

void FibreTorus::find_distances_to(std::uint32_t target) {
  const std::span distance = std::span(distances_).subspan(std::size_t{target} * clusters(), clusters());
  std::vector<std::uint32_t> reached{target};
  distance[target] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::uint32_t from = reached[next];
    for (std::uint32_t fibre = from * degree_; fibre < (from + 1) * degree_; ++fibre) {
      if (failed_fibres_[fibre] || distance[far_end(fibre)] != unreachable) continue;
      distance[far_end(fibre)] = static_cast<std::uint16_t>(distance[from] + 1);
      reached.push_back(far_end(fibre));
    }
  }
  longest_ = std::max<std::uint32_t>(longest_, distance[reached.back()]);
}

std::optional<std::uint32_t> FibreTorus::fibre_between(std::uint32_t from, std::uint32_t to) const {
  if (from >= clusters()) return std::nullopt;
  for (std::uint32_t fibre = from * degree_; fibre < (from + 1) * degree_; ++fibre) {
    if (far_end(fibre) == to) return fibre;
  }
  return std::nullopt;
}

std::uint32_t FibreTorus::distance(std::uint32_t from, std::uint32_t to) const {
  if (!distances_.empty()) return distances_[std::size_t{to} * clusters() + from];
  return ring_distance(from % cols_, to % cols_, cols_) + ring_distance(from / cols_, to / cols_, rows_);
}

std::vector<std::uint32_t> FibreTorus::cut_off_clusters() const {
  if (distances_.empty()) return {};
  std::vector<std::uint32_t> fewest;
  for (std::uint32_t to = 0; to < clusters(); ++to) {
    std::vector<std::uint32_t> apart;
    for (std::uint32_t from = 0; from < clusters(); ++from) {
      if (distance(from, to) == unreachable) apart.push_back(from);
    }
    // On a tie, blame the cluster whose own routing node has failed.
    const bool is_better = apart.size() < fewest.size() || (apart.size() == fewest.size() && !has_failed(to));
    if (to == 0 || is_better) fewest = std::move(apart);
    if (2 * fewest.size() < clusters()) break;
  }
  return fewest;
}

std::uint32_t FibreTorus::fibre_towards(std::uint32_t from, std::uint32_t to) const {
  std::uint32_t way = from % cols_ != to % cols_
                          ? shorter_way(from % cols_, to % cols_, cols_)
                          : ways_round(cols_) + shorter_way(from / cols_, to / cols_, rows_);
  const auto leads_nearer = [&](std::uint32_t fibre) {
    return !failed_fibres_[fibre] && distance(far_end(fibre), to) < distance(from, to);
  };
  while (!distances_.empty() && !leads_nearer(from * degree_ + way)) way = (way + 1) % degree_;
  return from * degree_ + way;
}

}  // namespace lightloom::fabrics
