#include "lightloom/platforms/workloads/traces/chakra_rows.hpp"

#include <cmath>
#include <utility>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"

namespace lightloom::workloads {

ChakraRows::ChakraRows(const ChakraTrace& trace, std::uint32_t rank, Mapping mapping)
    : trace_(trace), rank_(rank), own_(trace.ranks[rank]), mapping_(std::move(mapping)), reader_(own_.file) {}

std::optional<ReplayRow> ChakraRows::next() {
  if (rows_ == own_.rows) return std::nullopt;
  ++rows_;
  if (second_row_) return std::exchange(second_row_, std::nullopt);
  const std::optional<ChakraNode> node = reader_.next();
  if (!node) refuse_change();
  ReplayRow row{.kind = ReplayRow::Kind::wait, .source = mapping_.node_of(rank_), .line = node->id};
  add_dependencies(node->data_dependencies, row);
  if (own_.keeps_control_dependencies) add_dependencies(node->control_dependencies, row);
  if (node->kind == ChakraNode::Kind::compute) {
    const double duration = static_cast<double>(node->duration_us) * 1e6 * mapping_.time_scale;
    if (duration > static_cast<double>(ReplayRow::latest))
      reader_.reject(*node, "lasts longer than the limit of 1e15 ns");
    row.kind = ReplayRow::Kind::compute;
    row.duration = static_cast<core::Time>(std::llround(duration));
    row.on_host = node->on_host;
  } else if (node->kind == ChakraNode::Kind::send) {
    if (node->peer >= trace_.ranks.size()) refuse_change();
    row.kind = ReplayRow::Kind::transfer;
    row.destination = mapping_.node_of(node->peer);
    row.transfer_bytes = node->bytes.value_or(0);
    row.tag = static_cast<std::uint32_t>(node->tag);
  } else if (node->kind == ChakraNode::Kind::receive) {
    if (receives_ == own_.matching_sends.size()) refuse_change();
    row.after_other_streams = {own_.matching_sends[receives_++]};
  } else if (node->kind == ChakraNode::Kind::collective) {
    second_row_ = end_of_collective(*node);
  }
  return row;
}

void ChakraRows::add_dependencies(const std::vector<std::uint64_t>& ids, ReplayRow& row) const {
  for (const std::uint64_t id : ids) {
    const std::optional<std::uint64_t> other = own_.ids.find(id);
    if (!other) refuse_change();
    row.after.push_back(*other);
  }
}

ReplayRow ChakraRows::end_of_collective(const ChakraNode& node) {
  if (collectives_ == own_.collectives.size()) refuse_change();
  const ChakraTrace::Collective& collective = trace_.collectives[own_.collectives[collectives_++]];
  ReplayRow row{.kind = ReplayRow::Kind::wait, .after = {rows_ - 1}, .line = node.id};
  if (ReplayScheduler::stream_of(collective.arrivals.front()) == rank_) {
    row.after_other_streams = collective.arrivals;
    row.steps = mapping_.steps_of(collective.call);
  } else {
    row.after_other_streams = {collective.arrivals.front() + 1};
  }
  return row;
}

void ChakraRows::refuse_change() const { scenario::refuse("{} changed during the run", own_.file.string()); }

void refuse_chakra_cycle(const ChakraTrace& trace) {
  ReplayScheduler scheduler("");
  const ChakraRows::Mapping no_fabric{[](std::uint32_t rank) { return rank; },
                                      [](std::size_t /*call*/) { return nullptr; }, 0};
  for (std::uint32_t rank = 0; rank < trace.ranks.size(); ++rank)
    scheduler.add_stream(std::make_shared<ChakraRows>(trace, rank, no_fabric));
  std::uint64_t rows = 0;
  for (const ChakraTrace::Rank& rank : trace.ranks) rows += rank.rows;
  for (; const std::optional<std::uint64_t> row = scheduler.begin_next(0); --rows) scheduler.end(*row, 0);
  if (rows == 0) return;

  const std::vector<std::uint64_t> cycle = scheduler.find_cycle();
  std::vector<std::string> names;
  for (const std::uint64_t row : cycle) {
    std::string name =
        fmt::format("node {} of rank {}", scheduler[row].line, ReplayScheduler::stream_of(row));
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  constexpr std::size_t max_named = 8;
  if (names.size() > max_named + 1) {
    names[max_named] = fmt::format("{} more nodes in turn", names.size() - max_named);
    names.resize(max_named + 1);
  }
  if (names.size() == 1 || names.back() != names.front()) names.push_back(names.front());
  scenario::refuse("{}: dependency cycle: {} waits for {}",
                   trace.ranks[ReplayScheduler::stream_of(cycle.front())].file.string(), names.front(),
                   scenario::joined(std::span(names).subspan(1), ", which waits for "));
}

}  // namespace lightloom::workloads
