#include "lightloom/platforms/workloads/size_only/collective_rows.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/platforms/workloads/size_only/transfer_phases.hpp"

namespace lightloom::workloads {

ChunkedPlan::ChunkedPlan(TransferPlan whole, std::uint32_t rank_count, std::uint32_t chunk_count)
    : phases(std::move(whole)), ranks(rank_count), chunks(chunk_count) {
  CollectiveRows rows(*this, std::vector<core::NodeId>(ranks));
  for (std::uint64_t number = 0; const std::optional<ReplayRow> row = rows.next(); ++number) {
    ++sizes[row->transfer_bytes];
    const std::vector<std::uint64_t>& awaited = row->follows.empty() ? row->after : row->follows;
    if (awaited.empty()) {
      first_rows = number + 1;
    } else {
      reach = std::max(reach, number - std::ranges::max(awaited));
    }
  }
  for (const TransferPhase& phase : phases) {
    for (std::uint32_t step = 0; step < phase.steps; ++step) {
      Transfers sent = phase.transfers_of(step);
      std::erase_if(sent, [](const Transfer& each) { return each.bytes == 0; });
      if (!sent.empty()) ++step_sizes[std::ranges::min(sent, {}, &Transfer::bytes).bytes / chunks];
    }
  }
}

std::optional<ReplayRow> CollectiveRows::next() {
  while (next_transfer_ < step_.size() || advance()) {
    if (step_.empty()) continue;
    const Transfer& transfer = step_[next_transfer_++];
    const std::uint64_t bytes = phases::Pieces{transfer.bytes, plan_.chunks}.bytes(chunk_);
    if (bytes == 0) continue;
    ReplayRow row{.kind = ReplayRow::Kind::transfer,
                  .source = nodes_[transfer.from],
                  .destination = nodes_[transfer.to],
                  .transfer_bytes = bytes,
                  .reduces = plan_.phases[phase_].reduces};
    // Later sends follow the first, so that n sends after n receives do not make n^2 dependencies.
    Progress& sender = progress_of(transfer.from);
    if (sender.first_send) {
      row.follows = {*sender.first_send};
    } else {
      row.after = std::exchange(sender.awaited, {});
      sender.first_send = rows_;
    }
    sent_.push_back({rows_++, transfer.from, transfer.to});
    return row;
  }
  return std::nullopt;
}

bool CollectiveRows::advance() {
  progress_.resize(std::size_t{plan_.chunks} * plan_.ranks);
  for (const Sent& each : sent_) {
    progress_of(each.from).first_send.reset();
    progress_of(each.from).awaited.push_back(each.row);
    progress_of(each.to).awaited.push_back(each.row);
  }
  sent_.clear();
  next_transfer_ = 0;
  if (!step_.empty() && ++chunk_ < plan_.chunks) return true;
  chunk_ = 0;
  step_.clear();
  for (; phase_ < plan_.phases.size(); ++phase_, next_step_ = 0) {
    if (next_step_ == plan_.phases[phase_].steps) continue;
    step_ = plan_.phases[phase_].transfers_of(next_step_++);
    return true;
  }
  return false;
}

}  // namespace lightloom::workloads
