#include "lightloom/platforms/workloads/replay/replay_file.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lightloom::workloads {
namespace {

/// Checks that every node in a file exists in the fabric, and that all nodes enter the same number of
/// barriers.
class NodeCheck {
 public:
  explicit NodeCheck(const scenario::FabricDesign& fabric) : fabric_(fabric), barriers_(fabric.nodes()) {}

  void add(const ReplayRow& row) {
    const core::NodeId highest = std::max(row.source, row.destination);
    nodes_ = std::max(nodes_, highest + std::uint64_t{1});
    if (highest < fabric_.nodes()) {
      barriers_[row.source] += row.is_barrier() ? 1 : 0;
    } else if (first_bad_node_.empty()) {
      first_bad_node_ = fmt::format(":{}: there is no node {}", row.line, highest);
    }
  }

  void check(const std::string& file, std::uint64_t recorded_nodes) const {
    const std::uint64_t nodes = std::max(nodes_, recorded_nodes);
    const std::string sizes =
        fmt::format("the trace has {} nodes, and {} has {} nodes", nodes, fabric_.title(), fabric_.nodes());
    if (nodes > fabric_.nodes()) scenario::refuse("{}{}: {}, numbered from 0", file, first_bad_node_, sizes);

    const auto [min, max] = std::ranges::minmax_element(barriers_);
    if (*min == *max) return;
    scenario::refuse("{}: every node must enter every barrier, but node {} enters {} and node {} enters {}{}",
                     file, max - barriers_.begin(), *max, min - barriers_.begin(), *min,
                     nodes < fabric_.nodes() ? "; " + sizes : "");
  }

 private:
  const scenario::FabricDesign& fabric_;
  std::vector<std::uint64_t> barriers_;
  std::uint64_t nodes_ = 0;
  std::string first_bad_node_;
};

}  // namespace

ReplayFile::ReplayFile(std::filesystem::path file, const scenario::FabricDesign& fabric)
    : file_(std::move(file)), nodes_(fabric.nodes()) {
  std::error_code unreadable;
  if (std::filesystem::is_other(file_, unreadable))
    scenario::refuse("{} must be an ordinary file, because a replay reads it twice", file_.string());
  validate(fabric);
}

void ReplayFile::validate(const scenario::FabricDesign& fabric) {
  ReplayReader reader(file_);
  WaitCheck waits(file_.string());
  NodeCheck node_check(fabric);
  std::vector<std::uint64_t> rows_of_node(nodes_);
  while (const std::optional<ReplayRow> row = reader.next()) {
    std::vector<std::string> awaited = reader.ids(ReplayReader::after);
    std::ranges::move(reader.ids(ReplayReader::follows), std::back_inserter(awaited));
    waits.add(row->name, row->line, awaited);
    node_check.add(*row);
    if (row->source < nodes_) ++rows_of_node[row->source];
    if (rows_++ % block_rows == 0) earliest_.push_back(core::never);
    if (awaited.empty()) earliest_.back() = std::min(earliest_.back(), std::max(row->time, row->delay));
    has_waits_ = has_waits_ || !awaited.empty();
    messages_ += row->is_message() ? 1 : 0;
  }
  // A recording may be empty, if its run sent nothing.
  if (rows_ == 0 && reader.recorded_nodes() == 0) scenario::refuse("{} has no messages", file_.string());
  node_check.check(file_.string(), reader.recorded_nodes());
  ids_ = waits.finish();
  reach_ = waits.reach();
  if (!has_waits_ && messages_ == rows_) independent_messages_ = std::move(rows_of_node);
  std::partial_sum(earliest_.rbegin(), earliest_.rend(), earliest_.rbegin(), std::ranges::min);
}

void ReplayFile::open(std::uint64_t /*seed*/) { reader_.emplace(file_); }

std::optional<ReplayRow> ReplayFile::next() {
  if (rows_read_ == rows_) return std::nullopt;
  ++rows_read_;
  std::optional<ReplayRow> row = reader_->next();
  if (!row || std::max(row->source, row->destination) >= nodes_) refuse_change();
  row->after = rows_named(ReplayReader::after);
  row->follows = rows_named(ReplayReader::follows);
  const bool waits = !row->after.empty() || !row->follows.empty();
  row->time = causal && waits ? 0 : scaled(row->time);
  row->delay = scaled(row->delay);
  return row;
}

std::vector<std::uint64_t> ReplayFile::rows_named(ReplayReader::Column column) const {
  std::vector<std::uint64_t> rows;
  for (const std::string& id : reader_->ids(column)) {
    const std::optional<std::uint64_t> row = ids_.find(id);
    if (!row) refuse_change();
    rows.push_back(*row);
  }
  return rows;
}

core::Time ReplayFile::earliest_unread() const {
  const core::Time earliest = rows_read_ < rows_ ? earliest_[rows_read_ / block_rows] : core::never;
  return earliest == core::never ? earliest : scaled(earliest);
}

core::Time ReplayFile::scaled(core::Time time) const {
  const long double product = static_cast<long double>(time) * time_scale;
  return static_cast<core::Time>(std::llround(std::min(product, 2.0L * ReplayRow::latest)));
}

void ReplayFile::refuse_change() const { scenario::refuse("{} changed during the run", file_.string()); }

}  // namespace lightloom::workloads
