#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::fabrics {

/// The fibres between SCOPIN's routing nodes, and the shortest paths over the working fibres. Cluster `row *
/// cols + column` has one routing node. A link is one fibre per direction, and a ring of 2 has one link.
class FibreTorus {
 public:
  using Link = std::pair<std::uint32_t, std::uint32_t>;
  static constexpr std::uint32_t unreachable = 0xffff;
  /// Routing around failures needs an all-pairs distance table, which limits the size.
  static constexpr std::uint32_t max_clusters_with_failures = 4096;
  LIGHTLOOM_RENAMED_TO(max_clusters_with_failures)
  static constexpr auto most_clusters_with_failures = max_clusters_with_failures;

  explicit FibreTorus(std::uint32_t rows = 1, std::uint32_t cols = 1);

  /// Marks the links and routing nodes as failed. Throws BadInput if any of them does not exist.
  void fail(std::span<const Link> links, std::span<const std::uint32_t> routing_nodes);

  std::uint32_t rows() const { return rows_; }
  std::uint32_t cols() const { return cols_; }
  std::uint32_t clusters() const { return rows_ * cols_; }
  std::uint32_t fibres() const { return static_cast<std::uint32_t>(far_ends_.size()); }
  std::uint32_t near_end(std::uint32_t fibre) const { return fibre / degree_; }
  std::uint32_t far_end(std::uint32_t fibre) const { return far_ends_[fibre]; }
  std::optional<std::uint32_t> fibre_between(std::uint32_t from, std::uint32_t to) const;
  bool has_failed(std::uint32_t routing_node) const { return failed_nodes_[routing_node]; }

  /// The number of fibres on a shortest path, or `unreachable`.
  std::uint32_t distance(std::uint32_t from, std::uint32_t to) const;
  /// The clusters outside the largest connected component.
  std::vector<std::uint32_t> cut_off_clusters() const;
  /// The maximum distance over all connected pairs.
  std::uint32_t longest_distance() const { return longest_; }
  /// The next fibre towards `to`, which must be another, reachable cluster. Routes follow the row and then
  /// the column, unless a failure has made another path shorter.
  std::uint32_t fibre_towards(std::uint32_t from, std::uint32_t to) const;

 private:
  struct Position {
    std::uint32_t row;
    std::uint32_t column;
  };

  void find_distances_to(std::uint32_t target);

  std::uint32_t rows_;
  std::uint32_t cols_;
  std::uint32_t degree_;
  std::uint32_t longest_;
  std::vector<std::uint32_t> far_ends_;  ///< Per cluster: right, left, down and up, where they exist.
  std::vector<Position> positions_;      ///< By cluster. Routing would otherwise spend its time dividing.
  std::vector<bool> failed_fibres_;
  std::vector<bool> failed_nodes_;
  std::vector<std::uint16_t> distances_;  ///< Empty while nothing has failed.
};

}  // namespace lightloom::fabrics
