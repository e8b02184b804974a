#include "lightloom/models/planning/analytic/network_capacity.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/platforms/workloads/shared_memory/memory_program.hpp"

namespace lightloom::workloads {
namespace memory_key {

constexpr Key slackness = Key::integer("workload.slackness", "16", 1, 1 << 20, "Virtual processors per node");
constexpr Key steps = Key::integer("workload.steps", "4", 1, 1 << 20, "Accesses per virtual processor");
constexpr Key address_bits = Key::integer("workload.address_bits", "16", 0, 26,
                                          "Address width; the shared memory has 2^address_bits words");
constexpr Key writes =
    Key::number("workload.write_fraction", "0.5", 0, 1, "Fraction of accesses that are writes");
constexpr Key stride = Key::integer("workload.stride", "random", 1, 1 << 26,
                                    "Address step between consecutive virtual processors", "random");
constexpr Key interval = Key::integer("workload.access_interval", "1", 1, 1e6,
                                      "Operations per shared-memory access; the others are local");

}  // namespace memory_key

namespace {

class SharedMemoryWorkload final : public scenario::KernelWorkload {
 public:
  SharedMemoryWorkload(const MemoryProgram::Config& config, std::uint32_t interval, std::uint32_t dims)
      : program_(config),
        spread_(program_.spread()),
        interval_(interval),
        dims_(dims),
        modules_(config.nodes, std::vector<std::uint32_t>(
                                   planning::ceil_div(program_.first_contents().size(), config.nodes))) {
    check_words_held(config.nodes, std::uint64_t{2} * config.nodes * batch_words());
    for (std::uint32_t address = 0; address < program_.first_contents().size(); ++address) {
      const route::AddressHash::Place place = program_.hash().place_of(address, config.nodes);
      modules_[place.node][place.cell] = program_.first_contents()[address];
    }
  }

  std::string algorithm() const override { return "batched"; }
  scenario::Program program() const override { return {"shared_memory", route::shared_memory}; }
  std::optional<double> progress(const core::Context& context, core::NodeId nodes) const override {
    const std::uint64_t request_batches = std::uint64_t{nodes} * (nodes - 1) * program_.config().steps;
    return scenario::share_of(context.activity.messages.delivered, request_batches + spread_.reply_batches);
  }

  node::NodeMemory load(core::NodeId node) const override {
    const MemoryProgram::Config& config = program_.config();
    std::vector<route::Access> accesses;
    for (std::uint32_t step = 0; step < config.steps; ++step)
      std::ranges::copy(program_.accesses(step, node), std::back_inserter(accesses));
    const std::size_t box = std::size_t{config.nodes} * batch_words();
    auto memory = node::NodeMemory::for_job<route::SharedMemoryJob>();
    memory.set_job(route::SharedMemoryJob{.accesses = memory.place(accesses),
                                          .module = memory.place(modules_[node]),
                                          .outbox = memory.reserve<std::uint32_t>(box),
                                          .inbox = memory.reserve<std::uint32_t>(box),
                                          .reads = memory.reserve<std::uint32_t>(config.nodes),
                                          .replies = memory.reserve<std::uint32_t>(config.nodes),
                                          .owners = memory.reserve<std::uint32_t>(config.slackness),
                                          .hash = program_.hash(),
                                          .slackness = config.slackness,
                                          .batch_words = batch_words(),
                                          .interval = interval_});
    return memory;
  }

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    report_cost(result);
    report_capacity(result);
    std::vector<std::uint32_t> contents = program_.first_contents();
    const std::string wrong_read = run_sequentially(memories, contents);
    return wrong_read.empty() ? compare_contents(memories, contents) : wrong_read;
  }

 private:
  std::uint32_t batch_words() const { return 1 + spread_.longest_batch_words; }

  /// Repeats every access on one flat memory, and describes the first read that a node got wrong.
  std::string run_sequentially(std::span<node::NodeMemory> memories,
                               std::vector<std::uint32_t>& contents) const {
    const std::size_t slackness = program_.config().slackness;
    for (std::size_t index = 0; index < program_.accesses().size(); ++index) {
      const route::Access& access = program_.accesses()[index];
      if (access.writes) {
        contents[access.address] = access.value;
        continue;
      }
      const std::size_t step = index / slackness / memories.size();
      const std::size_t node = index / slackness % memories.size();
      const std::size_t own = step * slackness + index % slackness;
      const auto& job = memories[node].view().job<route::SharedMemoryJob>();
      const std::uint32_t found = memories[node].checked(job.accesses, own + 1)[own].value;
      if (found != contents[access.address]) {
        return fmt::format("in step {} node {} read {} at address {}, but a sequential run reads {}", step,
                           node, found, access.address, contents[access.address]);
      }
    }
    return {};
  }

  std::string compare_contents(std::span<node::NodeMemory> memories,
                               std::span<const std::uint32_t> contents) const {
    for (std::uint32_t address = 0; address < contents.size(); ++address) {
      const route::AddressHash::Place place = program_.hash().place_of(address, program_.config().nodes);
      const auto& job = memories[place.node].view().job<route::SharedMemoryJob>();
      const std::uint32_t found = memories[place.node].checked(job.module, place.cell + 1)[place.cell];
      if (found != contents[address]) {
        return fmt::format("address {} on node {} has the final value {}, but a sequential run gives {}",
                           address, place.node, found, contents[address]);
      }
    }
    return {};
  }

  void report_cost(scenario::Result& result) const {
    const MemoryProgram::Config& config = program_.config();
    const double accesses_per_node = static_cast<double>(config.steps) * config.slackness;
    const double ns = result.time_ns / accesses_per_node;
    result.own_fields.set("shared_memory.accesses", program_.accesses().size())
        .set("shared_memory.writes", spread_.writes)
        .set("shared_memory.remote", spread_.remote)
        .set("shared_memory.busiest_module", spread_.busiest_module)
        .set("shared_memory.ns_per_access", ns);
    std::string cost = fmt::format("{:.1f} ns", ns);
    if (result.slot_ns) {
      result.own_fields.set("shared_memory.slots_per_access", ns / result.slot_ns->total);
      cost += fmt::format(" = {:.2f} slots", ns / result.slot_ns->total);
    }
    result.remarks.push_back(
        {"access", fmt::format("{} of a node's time, at slackness {}", cost, config.slackness)});
  }

  void report_capacity(scenario::Result& result) const {
    const core::NodeId nodes = program_.config().nodes;
    result.own_fields.set("capacity.dims", dims_);
    result.remarks.push_back(
        {"capacity", fmt::format("p*phi/k <= C in closed form, for p = {} and k = {}, in {} dimensions",
                                 nodes, interval_, dims_)});
    for (const planning::CapacityCondition& each : planning::capacity_conditions(nodes, dims_, interval_)) {
      std::string name(each.network);
      result.own_fields.set("capacity." + name, scenario::Value()
                                                    .set("side", each.side)
                                                    .set("diameter", each.diameter)
                                                    .set("demand", each.demand)
                                                    .set("links", each.links)
                                                    .set("holds", each.holds()));
      std::ranges::replace(name, '_', ' ');
      result.remarks.push_back(
          {"", fmt::format("{} of side {}: {:.10g} {} {}, {}", name, each.side, each.demand,
                           each.holds() ? "<=" : ">", each.links, each.holds() ? "holds" : "fails")});
    }
  }

  MemoryProgram program_;
  MemoryProgram::Spread spread_;
  std::uint32_t interval_;
  std::uint32_t dims_;
  std::vector<std::vector<std::uint32_t>> modules_;  ///< Each node's cells before the run.
};

std::unique_ptr<scenario::Workload> plan_shared_memory(scenario::Scenario& scenario,
                                                       scenario::FabricDesign& fabric) {
  scenario.choice(algorithm_key, std::vector<std::string>{"auto", "batched"});
  const MemoryProgram::Config config{
      .seed = scenario.integer(scenario::seed_key),
      .nodes = fabric.nodes(),
      .slackness = scenario.count(memory_key::slackness),
      .steps = scenario.count(memory_key::steps),
      .address_bits = scenario.count(memory_key::address_bits),
      .write_fraction = scenario.number(memory_key::writes),
      .stride = scenario.is_unset(memory_key::stride) ? 0 : scenario.count(memory_key::stride)};
  constexpr std::uint64_t max_accesses = std::uint64_t{1} << 26;
  if (std::uint64_t{config.slackness} * config.steps > max_accesses / config.nodes) {
    scenario.reject(memory_key::slackness,
                    fmt::format("with {} steps on {} nodes that is more than {} accesses", config.steps,
                                config.nodes, max_accesses));
  }
  constexpr double max_batches = 1e10;
  if (static_cast<double>(config.steps) * config.nodes * config.nodes > max_batches) {
    scenario.reject(
        memory_key::steps,
        fmt::format(
            "each step sends one batch per pair of the {} nodes, and the limit is {:g} batches per run",
            config.nodes, max_batches));
  }
  // The accesses and the memory's words are stored in both the program and the nodes.
  const std::uint64_t accesses = std::uint64_t{config.slackness} * config.steps * config.nodes;
  scenario::require_memory(
      2 * static_cast<double>(accesses * sizeof(route::Access) +
                              (sizeof(std::uint32_t) << config.address_bits)),
      fmt::format("a shared memory of 2^{} words with {} accesses", config.address_bits, accesses));
  // Every pair of nodes has a batch of at least two words in each direction.
  check_words_held(config.nodes, std::uint64_t{4} * config.nodes);
  const auto dims = static_cast<std::uint32_t>(scenario.resolved().number("fabric.dims").value_or(2));
  return std::make_unique<SharedMemoryWorkload>(config, scenario.count(memory_key::interval), dims);
}

}  // namespace

void add_shared_memory_workload(scenario::Registry& all) {
  all.workloads.push_back({{"shared-memory",
                            "Virtual processors read and write hashed addresses. Any fabric: batched",
                            {memory_key::slackness, memory_key::steps, memory_key::address_bits,
                             memory_key::writes, memory_key::stride, memory_key::interval}},
                           plan_shared_memory});
}

}  // namespace lightloom::workloads
