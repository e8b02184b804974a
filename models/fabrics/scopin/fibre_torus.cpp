#include "lightloom/models/fabrics/scopin/fibre_torus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/models/topology/breadth_first_search.hpp"

namespace lightloom::fabrics {
namespace {

std::uint32_t ring_degree(std::uint32_t side) { return std::min(side - 1, 2U); }

std::uint32_t steps_forward(std::uint32_t from, std::uint32_t to, std::uint32_t side) {
  return to - from + (to < from ? side : 0);
}

std::uint32_t ring_distance(std::uint32_t from, std::uint32_t to, std::uint32_t side) {
  const std::uint32_t forward = steps_forward(from, to, side);
  return std::min(forward, side - forward);
}

/// Returns 0 for forward and 1 for backward. On a tie, even sources go forward and odd sources backward.
std::uint32_t shorter_direction(std::uint32_t from, std::uint32_t to, std::uint32_t side) {
  const std::uint32_t forward = steps_forward(from, to, side);
  return static_cast<std::uint32_t>(2 * forward + (side > 2 ? from % 2 : 0) > side);
}

}  // namespace

FibreTorus::FibreTorus(std::uint32_t rows, std::uint32_t cols)
    : rows_(rows),
      cols_(cols),
      degree_(ring_degree(rows) + ring_degree(cols)),
      longest_(rows / 2 + cols / 2),
      failed_nodes_(clusters()) {
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < cols; ++column) {
      positions_.push_back({row, column});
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
  const auto search = topology::breadth_first_search(clusters(), target, [&](std::uint32_t from, auto visit) {
    for (std::uint32_t fibre = from * degree_; fibre < (from + 1) * degree_; ++fibre) {
      if (!failed_fibres_[fibre]) visit(far_end(fibre));
    }
  });
  for (const std::uint32_t from : search.order)
    distances_[std::size_t{target} * clusters() + from] = static_cast<std::uint16_t>(search.distance[from]);
  longest_ = std::max(longest_, search.distance[search.order.back()]);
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
  return ring_distance(positions_[from].column, positions_[to].column, cols_) +
         ring_distance(positions_[from].row, positions_[to].row, rows_);
}

std::vector<std::uint32_t> FibreTorus::cut_off_clusters() const {
  if (distances_.empty()) return {};
  std::vector<std::uint32_t> smallest;
  for (std::uint32_t to = 0; to < clusters(); ++to) {
    std::vector<std::uint32_t> cut_off;
    for (std::uint32_t from = 0; from < clusters(); ++from) {
      if (distance(from, to) == unreachable) cut_off.push_back(from);
    }
    // On a tie, report the cluster whose own routing node has failed.
    const bool is_better =
        cut_off.size() < smallest.size() || (cut_off.size() == smallest.size() && !has_failed(to));
    if (to == 0 || is_better) smallest = std::move(cut_off);
    if (2 * smallest.size() < clusters()) break;
  }
  return smallest;
}

std::uint32_t FibreTorus::fibre_towards(std::uint32_t from, std::uint32_t to) const {
  std::uint32_t direction =
      positions_[from].column != positions_[to].column
          ? shorter_direction(positions_[from].column, positions_[to].column, cols_)
          : ring_degree(cols_) + shorter_direction(positions_[from].row, positions_[to].row, rows_);
  const auto leads_nearer = [&](std::uint32_t fibre) {
    return !failed_fibres_[fibre] && distance(far_end(fibre), to) < distance(from, to);
  };
  while (!distances_.empty() && !leads_nearer(from * degree_ + direction))
    direction = (direction + 1) % degree_;
  return from * degree_ + direction;
}

}  // namespace lightloom::fabrics
