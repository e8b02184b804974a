#include "lightloom/platforms/workloads/collectives/row_movement.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/kernels/route/portable_job.hpp"

namespace lightloom::workloads {

RowMovement::RowMovement(scenario::Scenario& scenario, const AlgorithmChoice& choice,
                         const planning::Collective& collective, Items items, Layout layout,
                         Portable portable)
    : items_(std::move(items)),
      layout_(layout),
      row_words_(static_cast<std::uint32_t>(layout.items_per_row * items_.table.columns)),
      portable_(std::move(portable)) {
  if (choice.scheduler != nullptr)
    scheduled_ = compile_schedule(scenario, choice, collective, items_, word_bytes(), layout.items_per_row);
}

std::optional<double> RowMovement::progress(const core::Context& context, core::NodeId nodes) const {
  if (scheduled_) return std::nullopt;
  return scenario::share_of(context.activity.messages.delivered_bytes,
                            std::uint64_t{nodes} * layout_.received_rows * row_bytes());
}

scenario::Program RowMovement::program() const {
  return scheduled_ ? scheduled_program("scheduled_route", route::scheduled_route) : portable_.program;
}

node::NodeMemory RowMovement::load(core::NodeId node) const {
  const Role role = role_of(node);
  const std::span<const std::int32_t> words = input_rows(role.first_row, role.rows);
  if (scheduled_) {
    auto memory = node::NodeMemory::for_job<route::ScheduledRouteJob>();
    route::ScheduledRouteJob job{scheduled_->place(memory, node, words_per_node())};
    if (role.own_row)
      job.own = {*role.own_row * row_words_, (layout_.first_received_row + *role.own_row) * row_words_,
                 row_words_};
    std::ranges::copy(words, memory.view()[job.table.cells].begin());
    memory.set_job(job);
    return memory;
  }

  auto memory = node::NodeMemory::for_job<route::PortableJob>();
  const route::PortableJob job{memory.reserve<std::byte>(words_per_node() * word_bytes()), row_bytes(),
                               role.peer, portable_.children, portable_.chunks};
  auto next = memory.view()[job.rows].begin();
  for (const std::int32_t word : words) {
    for (std::uint32_t part = 0; part < word_bytes(); ++part)
      *next++ = static_cast<std::byte>(word >> (8 * part) & 0xff);
  }
  memory.set_job(job);
  return memory;
}

std::string RowMovement::verify(std::span<node::NodeMemory> memories, scenario::Result& result) const {
  scenario::DataTable output{items_.table.format, items_.table.columns};
  for (core::NodeId node = 0; node < memories.size(); ++node) {
    std::size_t place = std::size_t{layout_.first_received_row} * row_words_;
    for (std::uint32_t index = 0; index < layout_.received_rows; ++index) {
      const std::size_t row = expected_row(node, index);
      const std::span<const std::int32_t> expected = input_rows(row, 1);
      for (std::size_t word = 0; word < expected.size(); ++word) {
        const fixed::Wide found = word_in(memories[node], place++);
        if (found != expected[word]) {
          return fmt::format("node {} holds the raw value {} for word {} of item {}, which should be {}",
                             node, found, word % output.columns,
                             row * layout_.items_per_row + word / output.columns, expected[word]);
        }
        if (node == 0 || !all_receive_the_same()) output.words.push_back(static_cast<std::int32_t>(found));
      }
    }
  }
  result.output = std::move(output);
  result.own_fields.set("row_bytes", row_bytes());
  report(result);
  return {};
}

std::size_t RowMovement::words_per_node() const {
  return std::size_t{layout_.first_received_row + layout_.received_rows} * row_words_;
}

std::span<const std::int32_t> RowMovement::input_rows(std::size_t first, std::size_t count) const {
  return items_.table.rows(first * layout_.items_per_row, count * layout_.items_per_row);
}

fixed::Wide RowMovement::word_in(node::NodeMemory& memory, std::size_t index) const {
  const hal::Memory view = memory.view();
  if (scheduled_) return memory.checked(view.job<route::ScheduledRouteJob>().table.cells, index + 1)[index];
  const std::span<const std::byte> rows =
      memory.checked(view.job<route::PortableJob>().rows, (index + 1) * word_bytes());
  std::uint64_t bits = 0;
  for (const std::byte part : rows.subspan(index * word_bytes(), word_bytes()))
    bits = bits >> 8 | std::to_integer<std::uint64_t>(part) << 56;
  return static_cast<fixed::Wide>(bits) >> (64 - 8 * word_bytes());
}

std::uint32_t items_in_each(scenario::Scenario& scenario, const Items& items, std::uint64_t rows,
                            const Key& file_key, const std::string& each) {
  const std::size_t count = items.table.rows();
  if (count % rows != 0) {
    scenario.reject(
        scenario.given(file_key) ? file_key : items_key,
        fmt::format("{} items are not a multiple of {}; there must be the same number for each {}", count,
                    rows, each));
  }
  return static_cast<std::uint32_t>(count / rows);
}

}  // namespace lightloom::workloads
