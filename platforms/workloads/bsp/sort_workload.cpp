#include <algorithm>
#include <array>
#include <numeric>

#include "lightloom/kernels/sort/regular_sampling.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/workloads/bsp/bsp_program.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {
namespace sort_key {

constexpr Key streaming =
    Key::choice("workload.streaming", "both", "none up both",
                "On the highway: directions in which keys stream over the host link while the host computes");
constexpr Key run_log2 = Key::integer(
    "workload.run_log2", "auto", 0, 30,
    "Sorted keys stream up in runs of 2^y; auto is the smallest y that hides the transfer time", "auto");
constexpr Key merge_blocks = Key::integer(
    "workload.merge_blocks", "auto", 1, 1e6,
    "Blocks k received before the merge starts; auto is the smallest k that hides the transfer time, or 2",
    "auto");

}  // namespace sort_key

namespace {

/// The reference result. A radix sort shares no code with the kernels and takes linear time.
std::vector<std::int32_t> radix_sorted(std::vector<std::int32_t> keys) {
  constexpr unsigned digit_bits = 11;
  std::vector<std::int32_t> spare(keys.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto digit = [shift](std::int32_t key) {
      return (static_cast<std::uint32_t>(key) ^ 0x8000'0000U) >> shift & ((1U << digit_bits) - 1);
    };
    std::array<std::size_t, 1 << digit_bits> places{};
    for (const std::int32_t key : keys) ++places[digit(key)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const std::int32_t key : keys) spare[places[digit(key)]++] = key;
    keys.swap(spare);
  }
  return keys;
}

/// Calls `use` with a region of a node's memory, viewed as keys of `key_bytes` each.
template <class Use>
auto with_sort_keys(hal::Memory memory, hal::Array<std::byte> bytes, std::uint32_t key_bytes, Use use) {
  if (key_bytes == 1) return use(memory[hal::Array<std::int8_t>{bytes.offset, bytes.count}]);
  if (key_bytes == 2) return use(memory[hal::Array<std::int16_t>{bytes.offset, bytes.count / 2}]);
  return use(memory[hal::Array<std::int32_t>{bytes.offset, bytes.count / 4}]);
}

class RegularSamplingSort final : public BspProgram {
 public:
  RegularSamplingSort(scenario::Scenario& scenario, const scenario::FabricDesign& fabric, Items items)
      : BspProgram(scenario, fabric, items.table.format.bits / 8U),
        items_(std::move(items)),
        key_bytes_(items_.table.format.bits / 8U),
        max_received_(sort::max_received(block_of(0, nodes(), keys()).count, nodes())) {
    refuse_too_many_samples();
    if (machine()) read_streaming(scenario);
  }

  std::string algorithm() const override { return "regular-sampling"; }
  bool has_output() const override { return true; }
  scenario::Program program() const override { return {"regular_sampling", sort::regular_sampling}; }

  node::NodeMemory load(core::NodeId node) const override {
    const std::span<const std::int32_t> own = items_.of_node(node, nodes());
    const std::uint64_t block_keys = planning::ceil_div(keys(), std::uint64_t{nodes()} * nodes());
    auto memory = node::NodeMemory::for_job<sort::RegularSamplingJob>();
    const sort::RegularSamplingJob job{
        .bsp = reserve_bsp(memory, {.operations_out = nodes(),
                                    .operations_in = senders(),
                                    .bytes_in = std::max(max_received_, samples()) * key_bytes_,
                                    .supersteps = 3}),
        .key_bytes = key_bytes_,
        .key_count = static_cast<std::uint32_t>(own.size()),
        .keys = memory.reserve<std::byte>(max_received_ * key_bytes_),
        .samples = memory.reserve<std::byte>((nodes() + 1) * key_bytes_),
        .lists = memory.reserve<sort::SampleList>(nodes()),
        .tree = memory.reserve<std::uint64_t>(2 * nodes()),
        .splitters = memory.reserve<sort::Splitter>(nodes()),
        .run_keys = y_ ? 1U << *y_ : 0,
        .merge_keys = static_cast<std::uint32_t>(std::min(k_.value_or(0) * block_keys, max_received_))};
    memory.set_job(job);
    with_sort_keys(memory.view(), job.keys, key_bytes_, [own]<class Word>(std::span<Word> words) {
      std::ranges::transform(own, words.begin(), [](std::int32_t key) { return static_cast<Word>(key); });
    });
    return memory;
  }

 private:
  std::uint64_t keys() const { return items_.table.words.size(); }
  std::uint64_t senders() const { return std::min<std::uint64_t>(keys(), nodes()); }
  std::uint64_t samples() const { return senders() * (nodes() + 1); }
  planning::SortProblem problem() const {
    return {static_cast<double>(keys()), static_cast<double>(nodes()), 8.0 * key_bytes_};
  }

  void refuse_too_many_samples() const {
    constexpr std::uint64_t max_words = std::uint64_t{1} << 28;
    // Besides the samples, each node's tables hold about this many words per node.
    constexpr std::uint64_t table_words = 32;
    if (samples() + table_words * nodes() <= max_words / nodes()) return;
    scenario::refuse(
        "sort copies all {} samples to each of {} nodes; with the nodes' tables, that is more than "
        "the limit of {} words; use fewer nodes",
        samples(), nodes(), max_words);
  }

  void read_streaming(scenario::Scenario& scenario) {
    const std::string streaming = scenario.choice(sort_key::streaming);
    if (streaming == "none") return;
    // If no run length hides the transfer time, use one that hides the latency, which keeps the link busy.
    y_ = !scenario.is_unset(sort_key::run_log2)
             ? scenario.count(sort_key::run_log2)
             : planning::min_run_log2(*machine(), problem().key_bits)
                   .value_or(planning::min_run_log2(*machine(), 0).value_or(30));
    scenario.resolve(sort_key::run_log2, *y_);
    if (streaming == "up") return;
    k_ = !scenario.is_unset(sort_key::merge_blocks)
             ? scenario.count(sort_key::merge_blocks)
             : planning::min_merge_blocks(*machine(), problem()).value_or(2);
    scenario.resolve(sort_key::merge_blocks, *k_);
  }

  std::string check(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    std::vector<std::int32_t> expected = radix_sorted(items_.table.words);
    std::size_t done = 0;
    std::uint32_t max_received = 0;
    std::uint32_t max_kept = 0;
    for (core::NodeId node = 0; node < nodes(); ++node) {
      const auto& job = memories[node].view().job<sort::RegularSamplingJob>();
      const bool right = with_sort_keys(memories[node].view(), job.sorted, key_bytes_, [&](auto found) {
        return found.size() <= expected.size() - done &&
               std::equal(found.begin(), found.end(), expected.data() + done);
      });
      if (!right) return fmt::format("node {} does not hold the sorted keys from rank {} on", node, done);
      done += job.sorted.count / key_bytes_;
      max_received = std::max(max_received, job.received_keys);
      max_kept = std::max(max_kept, job.sorted.count / key_bytes_);
    }
    if (done != keys()) return fmt::format("the nodes hold {} keys of {}", done, keys());
    result.output = scenario::DataTable{items_.table.format, 1, std::move(expected)};

    result.own_fields.set("sort.keys", keys())
        .set("sort.most_received", max_received)
        .set("sort.most_kept", max_kept);
    if (machine()) add_closed_forms(result);
    result.remarks.push_back(
        {"sort", fmt::format("{} keys; a node received at most {} and kept at most {}{}{}", keys(),
                             max_received, max_kept, y_ ? fmt::format("; y = {}", *y_) : "",
                             k_ ? fmt::format(", k = {}", *k_) : "")});
    return {};
  }

  void add_closed_forms(scenario::Result& result) const {
    // The paper's merge streams only if it never has to wait.
    const std::optional<std::uint32_t> min_k = planning::min_merge_blocks(*machine(), problem());
    const planning::Overlap overlap =
        planning::sort_overlap(problem(), y_, min_k && k_ >= min_k ? k_ : std::nullopt);
    const double compute_ns = planning::sort_operations(problem()) * machine()->operation_ns;
    const double communicate_ns = planning::sort_communication_ns(*machine(), problem(), overlap);
    result.own_fields.set("sort.model.compute_ns", compute_ns)
        .set("sort.model.communicate_ns", communicate_ns)
        .set("sort.model.ratio", compute_ns / communicate_ns)
        .set("sort.model.effective_gbps", planning::effective_channel(*machine(), overlap).gbps);
    result.remarks.push_back(
        {"", fmt::format("closed form for the worst case: {:.0f} ns computation, {:.0f} communication",
                         compute_ns, communicate_ns)});
  }

  Items items_;
  std::uint32_t key_bytes_;
  std::uint64_t max_received_;
  std::optional<std::uint32_t> y_;  ///< Empty unless keys stream up.
  std::optional<std::uint32_t> k_;  ///< Empty unless keys stream down.
};

std::unique_ptr<scenario::Workload> plan_sort(scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
  scenario.choice(algorithm_key, std::vector<std::string>{"auto", "regular-sampling"});
  Items items = read_items_to_move(scenario, fabric.nodes());
  if (items.vector_length != 1) scenario.reject(vector_length_key, "a sort key must be one word");
  if (items.problems != 1) {
    scenario.reject(scenario.given(input_key) ? input_key : problems_key,
                    fmt::format("sort takes one column of keys, but there are {}", items.problems));
  }
  return std::make_unique<RegularSamplingSort>(scenario, fabric, std::move(items));
}

}  // namespace

void add_sort_workload(scenario::Registry& all) {
  all.workloads.push_back({{"sort",
                            "Sorts the items in three BSP supersteps. Any fabric: regular-sampling",
                            {sort_key::streaming, sort_key::run_log2, sort_key::merge_blocks}},
                           plan_sort});
}

}  // namespace lightloom::workloads
