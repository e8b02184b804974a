#include "lightloom/platforms/workloads/replay/replay_ids.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::workloads {
namespace {

std::optional<std::uint64_t> number_of_id(std::string_view id) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(id.begin(), id.end(), number);
  return error == std::errc() && end == id.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

void RowIds::add(const std::string& id, std::uint64_t row) {
  if (const std::optional<std::uint64_t> number = number_of_id(id)) return add(*number, row);
  words_.emplace(id, row);
}

void RowIds::add(std::uint64_t id, std::uint64_t row) {
  if (const auto above = numbers_.upper_bound(id); above != numbers_.begin()) {
    auto& [first, run] = *std::prev(above);
    if (first + run.length == id && run.first_row + run.length == row) {
      ++run.length;
      return;
    }
  }
  numbers_.emplace(id, Run{row, 1});
}

std::optional<std::uint64_t> RowIds::find(const std::string& id) const {
  if (const std::optional<std::uint64_t> number = number_of_id(id)) return find(*number);
  const auto word = words_.find(id);
  return word == words_.end() ? std::nullopt : std::optional(word->second);
}

std::optional<std::uint64_t> RowIds::find(std::uint64_t id) const {
  const auto above = numbers_.upper_bound(id);
  if (above == numbers_.begin()) return std::nullopt;
  const auto& [first, run] = *std::prev(above);
  return id - first < run.length ? std::optional(run.first_row + (id - first)) : std::nullopt;
}

void WaitCheck::add(const std::string& id, std::size_t line, const std::vector<std::string>& awaited) {
  const std::uint64_t row = rows_++;
  Blocked state{id, line};
  for (const std::string& other : awaited) {
    const std::optional<std::uint64_t> above = ids_.find(other);
    if (above) reach_ = std::max(reach_, row - *above);
    if (above && !blocked_.contains(*above)) continue;
    (above ? blocked_[*above].blocks : unseen_[other]).push_back(row);
    ++state.blockers;
  }
  if (!id.empty()) {
    if (ids_.find(id)) scenario::refuse("{}:{}: an earlier row has the id {:.40} too", file_, line, id);
    ids_.add(id, row);
    if (auto waiting = unseen_.extract(id)) state.blocks = std::move(waiting.mapped());
  }
  if (state.blockers == 0) return unblock(std::move(state.blocks));
  blocked_.emplace(row, std::move(state));
}

void WaitCheck::unblock(std::vector<std::uint64_t> rows) {
  while (!rows.empty()) {
    const auto entry = blocked_.find(rows.back());
    rows.pop_back();
    if (--entry->second.blockers > 0) continue;
    rows.insert(rows.end(), entry->second.blocks.begin(), entry->second.blocks.end());
    blocked_.erase(entry);
  }
}

RowIds WaitCheck::finish() {
  if (!unseen_.empty()) {
    const auto& [id, rows] =
        *std::ranges::min_element(unseen_, {}, [](const auto& entry) { return entry.second.front(); });
    scenario::refuse("{}:{}: this row waits for {:.40}, and no row has that id", file_,
                     blocked_[rows.front()].line, id);
  }
  if (!blocked_.empty()) refuse_cycle();
  return std::move(ids_);
}

std::vector<std::uint64_t> cycle_among(const Blockers& blocker_of) {
  std::uint64_t first = blocker_of.begin()->first;
  for (std::set<std::uint64_t> seen; seen.insert(first).second;) first = blocker_of.at(first);
  std::vector cycle{first};
  while (blocker_of.at(cycle.back()) != first) cycle.push_back(blocker_of.at(cycle.back()));
  return cycle;
}

void WaitCheck::refuse_cycle() const {
  Blockers blocker_of;
  for (const auto& [row, state] : blocked_) {
    for (const std::uint64_t other : state.blocks) blocker_of[other] = row;
  }
  const std::vector<std::uint64_t> cycle = cycle_among(blocker_of);

  constexpr std::size_t max_named = 8;
  const std::size_t length = cycle.size();
  std::string chain;
  for (std::size_t index = 1; index < std::min(length, max_named); ++index) {
    const Blocked& state = blocked_.at(cycle[index]);
    chain += fmt::format("{:.40} (line {}), which waits for ", state.id, state.line);
  }
  if (length > max_named)
    chain += fmt::format("{} more rows, the last of which waits for ", length - max_named);
  const Blocked& start = blocked_.at(cycle.front());
  scenario::refuse("{0}:{1}: dependency cycle: {2:.40} waits for {3}{2:.40}", file_, start.line, start.id,
                   chain);
}

}  // namespace lightloom::workloads
