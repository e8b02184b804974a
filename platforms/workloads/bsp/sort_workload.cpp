#include <algorithm>

#include "lightloom/kernels/sort/regular_sampling.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/workloads/bsp/bitonic_sort.hpp"
#include "lightloom/platforms/workloads/bsp/bsp_program.hpp"
#include "lightloom/platforms/workloads/bsp/sort_keys.hpp"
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

/// Whether every node has room for all the samples and its tables.
bool samples_fit(std::uint64_t keys, std::uint64_t nodes) {
  constexpr std::uint64_t max_words = std::uint64_t{1} << 28;
  // Besides the samples, each node's tables hold about this many words per node.
  constexpr std::uint64_t table_words = 32;
  return std::min(keys, nodes) * (nodes + 1) + table_words * nodes <= max_words / nodes;
}

class RegularSamplingSort final : public BspProgram {
 public:
  RegularSamplingSort(scenario::Scenario& scenario, const scenario::FabricDesign& fabric, Items items)
      : BspProgram(scenario, fabric, items.table.format.bits / 8U),
        items_(std::move(items)),
        key_bytes_(items_.table.format.bits / 8U),
        max_received_(sort::max_received(block_of(0, nodes(), keys()).count, nodes())) {
    if (machine()) read_streaming(scenario);
  }

  std::string algorithm() const override { return "regular-sampling"; }
  bool has_output() const override { return true; }
  scenario::Program program() const override { return {"regular_sampling", sort::regular_sampling}; }
  std::optional<double> progress(const core::Context& context, core::NodeId /*nodes*/) const override {
    // Every node gets every node's samples, and most blocks of keys go to two nodes.
    const std::uint64_t bytes = context.activity.messages.delivered_bytes;
    return bytes == 0 ? std::nullopt
                      : scenario::share_of(bytes, (2 * keys() + samples() * nodes()) * key_bytes_);
  }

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
    store_sort_keys(memory.view(), {job.keys.offset, job.key_count * key_bytes_}, key_bytes_, own);
    return memory;
  }

 private:
  std::uint64_t keys() const { return items_.table.words.size(); }
  std::uint64_t senders() const { return std::min<std::uint64_t>(keys(), nodes()); }
  std::uint64_t samples() const { return senders() * (nodes() + 1); }
  planning::SortProblem problem() const {
    return {static_cast<double>(keys()), static_cast<double>(nodes()), 8.0 * key_bytes_};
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
    const auto sorted = [](hal::Memory memory) { return memory.job<sort::RegularSamplingJob>().sorted; };
    if (std::string wrong = check_sorted(memories, sorted, items_.table, 0, result); !wrong.empty())
      return wrong;
    std::uint32_t max_received = 0;
    std::uint32_t max_kept = 0;
    for (node::NodeMemory& memory : memories) {
      const auto& job = memory.view().job<sort::RegularSamplingJob>();
      max_received = std::max(max_received, job.received_keys);
      max_kept = std::max(max_kept, job.sorted.count / key_bytes_);
    }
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
  const std::string algorithm =
      scenario.choice(algorithm_key, std::vector<std::string>{"auto", "regular-sampling", "bitonic"});
  Items items = read_items_to_move(scenario, fabric.nodes());
  if (items.vector_length != 1) scenario.reject(vector_length_key, "a sort key must be one word");
  if (items.problems != 1) {
    scenario.reject(scenario.given(input_key) ? input_key : problems_key,
                    fmt::format("sort takes one column of keys, but there are {}", items.problems));
  }
  const bool fits = samples_fit(items.table.rows(), fabric.nodes());
  if (algorithm == "bitonic" || (algorithm == "auto" && !fits))
    return std::make_unique<BitonicSort>(fabric.nodes(), std::move(items));
  if (!fits) {
    scenario.reject(algorithm_key, fmt::format("it copies every sample to each of {} nodes, which is more "
                                               "than the limit of 2^28 words; use bitonic, or fewer nodes",
                                               fabric.nodes()));
  }
  return std::make_unique<RegularSamplingSort>(scenario, fabric, std::move(items));
}

}  // namespace

void add_sort_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"sort",
        "Sorts the items. Any fabric: regular-sampling, in three BSP supersteps; bitonic, for many nodes",
        {sort_key::streaming, sort_key::run_log2, sort_key::merge_blocks}},
       plan_sort});
}

}  // namespace lightloom::workloads
