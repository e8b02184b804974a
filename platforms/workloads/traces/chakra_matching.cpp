#include "lightloom/platforms/workloads/traces/chakra_matching.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"

namespace lightloom::workloads {

void ChakraMatching::add(std::uint32_t rank, std::uint64_t row, const ChakraNode& node) {
  ChakraTrace::Rank& own = trace_.ranks[rank];
  End end{rank, ReplayScheduler::row_id(rank, row), node.id, 0, node.bytes, node.collective};
  for (const auto& [name, members] : node.declared_groups) declared_[name][rank] = members;
  if (node.kind == ChakraNode::Kind::send) channels_[{rank, node.peer, node.tag}].sends.push_back(end);
  if (node.kind == ChakraNode::Kind::receive) {
    end.place = own.matching_sends.size();
    own.matching_sends.emplace_back();
    channels_[{node.peer, rank, node.tag}].receives.push_back(end);
  }
  if (node.kind == ChakraNode::Kind::collective) {
    end.place = own.collectives.size();
    own.collectives.emplace_back();
    groups_[node.group][rank].push_back(end);
  }
}

void ChakraMatching::finish() {
  for (const auto& [key, channel] : channels_) {
    const auto& [source, destination, tag] = key;
    match_channel(source, destination, tag, channel);
  }
  for (const auto& [name, ends] : groups_) {
    // Ranks may use one name for different groups.
    std::set<Members> groups;
    for (const auto& [rank, own] : ends) {
      const Members& members = *groups.insert(members_of(name, rank)).first;
      if (std::ranges::count(members, rank) != 1)
        scenario::refuse("{} is in process group {:.40}, whose ranks must include rank {} once",
                         label(own.front()), name, rank);
    }
    std::set<std::uint32_t> seen;
    for (const Members& members : groups) {
      for (const std::uint32_t rank : members) {
        if (!seen.insert(rank).second)
          scenario::refuse(
              "the ranks disagree on the members of process group {:.40}, which has rank {} twice", name,
              rank);
      }
      match_group(name, members, ends);
    }
  }
}

std::string ChakraMatching::label(const End& end) const {
  return fmt::format("{}: node {}", trace_.ranks[end.rank].file.string(), end.id);
}

void ChakraMatching::match_channel(std::uint32_t source, std::uint32_t destination, std::uint64_t tag,
                                   const Channel& channel) {
  const auto& [sends, receives] = channel;
  if (sends.size() != receives.size()) {
    const bool lacks_send = sends.size() < receives.size();
    const End& unmatched = lacks_send ? receives[sends.size()] : sends[receives.size()];
    const std::uint32_t peer = lacks_send ? source : destination;
    scenario::refuse("{} is an unmatched {} rank {} with tag {}: {}", label(unmatched),
                     lacks_send ? "receive from" : "send to", peer, static_cast<std::int64_t>(tag),
                     peer >= trace_.ranks.size() ? fmt::format("the file of rank {} is missing", peer)
                                                 : fmt::format("that pair has {} sends and {} receives",
                                                               sends.size(), receives.size()));
  }
  Transfers& totals = trace_.demand.pair_totals;
  if (totals.empty() || totals.back().from != source || totals.back().to != destination)
    totals.push_back({source, destination});
  for (std::size_t index = 0; index < sends.size(); ++index) {
    const std::uint64_t bytes = sends[index].bytes.value_or(0);
    const End& receive = receives[index];
    if (receive.bytes.value_or(bytes) < bytes) {
      scenario::refuse("{} receives {} bytes, but the matching send, node {} of rank {}, has {}",
                       label(receive), *receive.bytes, sends[index].id, source, bytes);
    }
    trace_.ranks[destination].matching_sends[receive.place] = sends[index].row;
    totals.back().bytes += bytes;
    ++trace_.demand.message_sizes[bytes];
    std::uint64_t& most = trace_.demand.rank_sizes[bytes];
    for (const std::uint32_t rank : {source, destination})
      most = std::max(most, ++rank_messages_[{rank, bytes}]);
  }
  trace_.sends += sends.size();
}

// A group that nobody declares consists of the ranks that use it.
ChakraMatching::Members ChakraMatching::members_of(const std::string& group, std::uint32_t rank) const {
  Members all(trace_.ranks.size());
  std::iota(all.begin(), all.end(), 0);
  if (group.empty()) return all;
  const auto declarations = declared_.find(group);
  if (declarations == declared_.end()) {
    std::erase_if(all, [&users = groups_.at(group)](std::uint32_t each) { return !users.contains(each); });
    return all;
  }
  const std::map<std::uint32_t, Members>& by_rank = declarations->second;
  auto found = by_rank.find(rank);
  if (found == by_rank.end())
    found = std::ranges::find_if(
        by_rank, [rank](const auto& other) { return std::ranges::count(other.second, rank) > 0; });
  const Members& members = (found != by_rank.end() ? found : by_rank.begin())->second;
  return members.empty() ? all : members;
}

void ChakraMatching::match_group(const std::string& group, const Members& members, const EndsByRank& ends) {
  const auto count_of = [&ends](std::uint32_t rank) {
    return ends.contains(rank) ? ends.at(rank).size() : 0;
  };
  const auto [fewest, most] = std::ranges::minmax(members, {}, count_of);
  if (count_of(fewest) != count_of(most)) {
    scenario::refuse(
        "{} is a collective of {} that rank {} never joins: {}", label(ends.at(most)[count_of(fewest)]),
        group.empty() ? "all ranks" : fmt::format("process group {:.40}", group), fewest,
        fewest >= trace_.ranks.size()
            ? fmt::format("the file of rank {} is missing", fewest)
            : fmt::format("it has {} of them, and rank {} has {}", count_of(fewest), most, count_of(most)));
  }
  for (std::size_t index = 0; index < count_of(most); ++index) {
    std::vector<End> together;
    together.reserve(members.size());
    for (const std::uint32_t rank : members) together.push_back(ends.at(rank)[index]);
    add_collective(members, together);
  }
}

void ChakraMatching::add_collective(const Members& members, const std::vector<End>& ends) {
  using enum CollectiveShape::Kind;
  const End& first = ends.front();
  CollectiveShape shape{first.collective, static_cast<std::uint32_t>(members.size())};
  const bool sizes_must_agree = shape.kind == all_reduce || shape.kind == reduce || shape.kind == broadcast;
  ChakraTrace::Collective& collective = trace_.collectives.emplace_back();
  for (const End& end : ends) {
    if (end.collective != first.collective || (sizes_must_agree && end.bytes != first.bytes)) {
      scenario::refuse("{} is {} of {} bytes, but its counterpart, node {} of rank {}, is {} of {}",
                       label(end), CollectiveShape{end.collective}.name(), end.bytes.value_or(0), first.id,
                       first.rank, shape.name(), first.bytes.value_or(0));
    }
    shape.bytes = std::max(shape.bytes, end.bytes.value_or(0));
    collective.arrivals.push_back(end.row);
    trace_.ranks[end.rank].collectives[end.place] = trace_.collectives.size() - 1;
  }
  // A node gives the size of its input, which here is one rank's part of the buffer.
  if (shape.kind == all_gather || shape.kind == gather) shape.bytes *= shape.ranks;
  std::vector<CollectiveCall>& calls = trace_.demand.calls;
  const auto [call, is_new] = calls_.try_emplace({shape.kind, shape.bytes, members}, calls.size());
  if (is_new) calls.push_back({shape, {members}, 0});
  ++calls[collective.call = call->second].repeats;
}

}  // namespace lightloom::workloads
