#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/models/core/time.hpp"

namespace lightloom::workloads {

/// Counts the messages that have been created and not yet delivered: in total, and for each source and
/// destination.
class Backlog {
 public:
  struct Counts {
    std::uint64_t created = 0;
    std::uint64_t delivered = 0;
    std::uint64_t held_back = 0;  ///< For a source: messages that flow control has not yet admitted.

    std::uint64_t waiting() const { return created - delivered; }
  };

  Backlog() : Backlog(0) {}
  explicit Backlog(core::NodeId nodes) : counts_(1 + 2 * std::size_t{nodes}) {}

  void add(core::Time now, core::NodeId source, core::NodeId destination) {
    count(now, source, destination, &Counts::created);
    ++counts_[of_source(source)].held_back;
  }
  void enter_fabric(core::NodeId source) { --counts_[of_source(source)].held_back; }
  void remove(core::Time now, core::NodeId source, core::NodeId destination) {
    count(now, source, destination, &Counts::delivered);
  }

  const Counts& total() const { return counts_.front(); }
  /// The total, followed by each node's counts as a source and as a destination.
  const std::vector<Counts>& all_counts() const { return counts_; }
  /// The total's integral from time 0, in message-picoseconds.
  double integral(core::Time now) const {
    return integral_ + static_cast<double>(total().waiting()) * static_cast<double>(now - last_change_);
  }

 private:
  static std::size_t of_source(std::size_t node) { return 1 + 2 * node; }
  static std::size_t of_destination(std::size_t node) { return 2 + 2 * node; }

  void count(core::Time now, std::size_t source, std::size_t destination, std::uint64_t Counts::* counter) {
    integral_ = integral(now);
    last_change_ = now;
    for (const std::size_t index : {std::size_t{0}, of_source(source), of_destination(destination)})
      ++(counts_[index].*counter);
  }

  std::vector<Counts> counts_;
  double integral_ = 0;
  core::Time last_change_ = 0;
};

}  // namespace lightloom::workloads
