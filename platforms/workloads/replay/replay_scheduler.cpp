#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/workloads/replay/replay_ids.hpp"

namespace lightloom::workloads {

void ReplayScheduler::add_stream(std::shared_ptr<ReplaySource> source) {
  streams_.push_back({std::move(source)});
  if (streams_.size() > 1) read_first_rows(static_cast<std::uint32_t>(streams_.size() - 1), 0);
}

std::optional<std::uint64_t> ReplayScheduler::begin_next(core::Time now) {
  for (;;) {
    while (earliest_unread() <= now && (due_.empty() || earliest_unread() < due_.top().first)) read_row(0);
    if (due_.empty() || due_.top().first > now) return std::nullopt;
    const std::uint64_t row = due_.top().second;
    due_.pop();
    // Read every row that this one may release.
    const std::uint32_t stream = stream_of(row);
    const std::uint64_t last = row + streams_[stream].source->reach();
    while (row_id(stream, streams_[stream].rows_read) <= last && read_row(stream)) continue;
    Entry& entry = entries_.at(row);
    entry.begun = true;
    release(entry.await_beginning, now);
    if (!entry.row.steps) return row;
    begin_steps(row, entry.start);
  }
}

void ReplayScheduler::begin_steps(std::uint64_t row, core::Time now) {
  if (free_streams_.empty()) {
    free_streams_.push_back(static_cast<std::uint32_t>(streams_.size()));
    streams_.emplace_back();
  }
  const std::uint32_t stream = free_streams_.back();
  streams_[stream] = {std::move(entries_.at(row).row.steps), row};
  read_first_rows(stream, now);
  if (streams_[stream].rows_read == 0) return end(row, now);
  free_streams_.pop_back();
}

void ReplayScheduler::end(std::uint64_t row, core::Time now) {
  release(entries_.extract(row).mapped().await_end, now);
  Stream& stream = streams_[stream_of(row)];
  stream.finish = std::max(stream.finish, now);
  if (++stream.rows_ended < stream.rows_read || !stream.parent) return;
  stream.source.reset();
  free_streams_.push_back(stream_of(row));
  end(*stream.parent, stream.finish);
}

core::Time ReplayScheduler::next_time() const {
  return std::min(earliest_unread(), due_.empty() ? core::never : due_.top().first);
}

std::vector<std::uint64_t> ReplayScheduler::in_progress() const {
  std::vector<std::uint64_t> rows;
  for (const auto& [row, entry] : entries_) {
    if (entry.begun) rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

std::vector<std::uint64_t> ReplayScheduler::find_cycle() {
  for (std::uint32_t stream = 0; stream < streams_.size(); ++stream) {
    while (streams_[stream].source && read_row(stream)) continue;
  }
  Blockers blocker_of;
  for (const auto& [row, entry] : entries_) {
    for (const std::uint64_t other : entry.await_end) blocker_of[other] = row;
    for (const std::uint64_t other : entry.await_beginning) blocker_of[other] = row;
  }
  return cycle_among(blocker_of);
}

void ReplayScheduler::read_first_rows(std::uint32_t stream, core::Time start) {
  while (streams_[stream].source->earliest_unread() != core::never && read_row(stream, start)) continue;
}

ReplayScheduler::Entry* ReplayScheduler::awaited_entry(std::uint64_t row) {
  const std::uint32_t stream = stream_of(row);
  if (stream >= streams_.size() || row >= row_id(stream, streams_[stream].rows_read)) return &entries_[row];
  const auto found = entries_.find(row);
  return found != entries_.end() ? &found->second : nullptr;
}

bool ReplayScheduler::read_row(std::uint32_t stream, core::Time start) {
  std::optional<ReplayRow> read = streams_[stream].source->next();
  if (!read) return false;
  const std::uint64_t row = row_id(stream, streams_[stream].rows_read++);
  Entry& entry = entries_[row];
  const auto wait_for = [&](std::uint64_t other, bool until_it_ends) {
    Entry* awaited = awaited_entry(other);
    if (awaited == nullptr || (awaited->begun && !until_it_ends)) return;
    (until_it_ends ? awaited->await_end : awaited->await_beginning).push_back(row);
    ++entry.waits;
  };
  for (const std::uint64_t other : read->after) wait_for(row_id(stream, other), true);
  for (const std::uint64_t other : read->follows) wait_for(row_id(stream, other), false);
  for (const std::uint64_t other : read->after_other_streams) wait_for(other, true);
  entry.start = std::max({start, read->time, read->delay});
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
