#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::workloads {

std::optional<std::uint64_t> ReplayScheduler::begin_next(core::Time now) {
  while (source_->earliest_unread() <= now && (due_.empty() || source_->earliest_unread() < due_.top().first))
    read_row();
  if (due_.empty() || due_.top().first > now) return std::nullopt;
  const std::uint64_t row = due_.top().second;
  due_.pop();
  // Read every row that may wait for this one now, because its entry is erased when it ends.
  while (rows_read_ <= row + source_->reach() && read_row()) continue;
  Entry& entry = entries_.at(row);
  entry.begun = true;
  release(entry.await_beginning, now);
  return row;
}

void ReplayScheduler::end(std::uint64_t row, core::Time now) {
  release(entries_.extract(row).mapped().await_end, now);
}

core::Time ReplayScheduler::next_time() const {
  return std::min(source_->earliest_unread(), due_.empty() ? core::never : due_.top().first);
}

std::vector<std::uint64_t> ReplayScheduler::in_progress() const {
  std::vector<std::uint64_t> rows;
  for (const auto& [row, entry] : entries_) {
    if (entry.begun) rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

bool ReplayScheduler::read_row() {
  std::optional<ReplayRow> read = source_->next();
  if (!read) return false;
  const std::uint64_t row = rows_read_++;
  for (const std::uint64_t other : read->after) entries_[other].await_end.push_back(row);
  for (const std::uint64_t other : read->follows) entries_[other].await_beginning.push_back(row);
  Entry& entry = entries_[row];
  entry.waits = read->after.size() + read->follows.size();
  entry.start = std::max(read->time, read->delay);
  entry.row = std::move(*read);
  if (entry.waits == 0) make_due(row, entry);
  return true;
}

void ReplayScheduler::release(const std::vector<std::uint64_t>& rows, core::Time now) {
  for (const std::uint64_t row : rows) {
    Entry& entry = entries_.at(row);
    if (--entry.waits > 0) continue;
    entry.start = std::max(entry.start, now + entry.row.delay);
    make_due(row, entry);
  }
}

void ReplayScheduler::make_due(std::uint64_t row, const Entry& entry) {
  if (entry.start > ReplayRow::latest)
    scenario::refuse("{}:{}: this row would begin after the limit of 1e15 ns", file_, entry.row.line);
  due_.emplace(entry.start, row);
}

}  // namespace lightloom::workloads
