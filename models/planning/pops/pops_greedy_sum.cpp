#include <algorithm>
#include <list>
#include <numeric>
#include <vector>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include "lightloom/models/planning/pops/pops_pipelined_sums.hpp"

namespace lightloom::planning {
namespace {

class GreedyJoiner {
 public:
  GreedyJoiner(PopsShape shape, Schedule& schedule)
      : shape_(shape),
        schedule_(schedule),
        sent_in_(shape.nodes(), none),
        received_in_(shape.nodes(), none),
        coupler_used_in_(std::size_t{shape.g} * shape.g, none),
        busy_in_pass_(shape.nodes()) {}

  /// Joins as many of a lane's holders as fit in the slot, and removes the senders from `holders`. Returns
  /// false if no pair was joined.
  bool join_pairs(Slot slot, Lane lane, std::vector<NodeId>& holders) {
    ++pass_;
    std::vector<NodeId> senders;
    std::vector<std::vector<NodeId>> receivers(shape_.g);
    shuffle(holders);
    for (const NodeId node : holders) {
      if (sent_in_[node] != slot) senders.push_back(node);
      if (received_in_[node] != slot) receivers[shape_.group_of(node)].push_back(node);
    }
    std::vector<std::uint32_t> open_groups;
    for (std::uint32_t group = 0; group < shape_.g; ++group) {
      if (!receivers[group].empty()) open_groups.push_back(group);
    }

    // If one sender of a group finds no free coupler, the group's other senders will not either.
    std::vector<bool> blocked(shape_.g);
    bool joined = false;
    for (const NodeId sender : senders) {
      if (busy_in_pass_[sender] == pass_ || blocked[shape_.group_of(sender)]) continue;
      if (join_one(slot, lane, sender, open_groups, receivers)) {
        joined = true;
      } else if (received_in_[sender] == slot) {
        blocked[shape_.group_of(sender)] = true;
      }
    }
    std::erase_if(holders, [&](NodeId node) { return busy_in_pass_[node] == pass_ && was_sender_[node]; });
    return joined;
  }

 private:
  static constexpr Slot none = ~Slot{0};

  bool join_one(Slot slot, Lane lane, NodeId sender, const std::vector<std::uint32_t>& groups,
                std::vector<std::vector<NodeId>>& receivers) {
    if (groups.empty()) return false;
    const std::size_t first = below(groups.size());
    for (std::size_t offset = 0; offset < groups.size(); ++offset) {
      const std::uint32_t group = groups[(first + offset) % groups.size()];
      Slot& coupler = coupler_used_in_[std::size_t{group} * shape_.g + shape_.group_of(sender)];
      if (coupler == slot) continue;
      std::vector<NodeId>& waiting = receivers[group];
      const auto receiver = std::find_if(waiting.rbegin(), waiting.rend(), [&](NodeId node) {
        return node != sender && busy_in_pass_[node] != pass_;
      });
      if (receiver == waiting.rend()) continue;

      shape_.join(schedule_, slot, sender, *receiver, lane);
      coupler = sent_in_[sender] = received_in_[*receiver] = slot;
      busy_in_pass_[sender] = busy_in_pass_[*receiver] = pass_;
      was_sender_[sender] = true;
      was_sender_[*receiver] = false;
      while (!waiting.empty() && busy_in_pass_[waiting.back()] == pass_) waiting.pop_back();
      return true;
    }
    return false;
  }

  std::size_t below(std::size_t limit) {
    return boost::random::uniform_int_distribution<std::size_t>(0, limit - 1)(random_);
  }

  /// Without shuffling, the nodes of a group would contend for the same few couplers.
  void shuffle(std::vector<NodeId>& nodes) {
    for (std::size_t count = nodes.size(); count > 1; --count)
      std::swap(nodes[count - 1], nodes[below(count)]);
  }

  PopsShape shape_;
  Schedule& schedule_;
  std::vector<Slot> sent_in_;
  std::vector<Slot> received_in_;
  std::vector<Slot> coupler_used_in_;
  std::vector<std::uint64_t> busy_in_pass_;
  std::vector<bool> was_sender_ = std::vector<bool>(shape_.nodes());
  std::uint64_t pass_ = 0;
  boost::random::mt19937 random_;  // The default seed makes the plan reproducible.
};

}  // namespace

void plan_greedy_sum(PopsShape shape, const Collective& sum, Plan& plan) {
  struct OpenLane {
    std::size_t index;
    std::vector<NodeId> holders;
  };
  plan.holders.assign(sum.lanes.size(), 0);
  if (shape.nodes() == 1) return;

  std::vector<NodeId> all_nodes(shape.nodes());
  std::iota(all_nodes.begin(), all_nodes.end(), 0);
  GreedyJoiner joiner(shape, plan.schedule);
  std::list<OpenLane> open;
  std::size_t started = 0;
  for (Slot slot = 0; started < sum.lanes.size() || !open.empty(); ++slot) {
    for (OpenLane& lane : open) joiner.join_pairs(slot, sum.lanes[lane.index], lane.holders);
    while (started < sum.lanes.size()) {
      OpenLane fresh{started, all_nodes};
      if (!joiner.join_pairs(slot, sum.lanes[started], fresh.holders)) break;
      open.push_back(std::move(fresh));
      ++started;
    }
    for (const OpenLane& lane : open) plan.holders[lane.index] = lane.holders.front();
    open.remove_if([](const OpenLane& lane) { return lane.holders.size() == 1; });
  }
}

}  // namespace lightloom::planning
