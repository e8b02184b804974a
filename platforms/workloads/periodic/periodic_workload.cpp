#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/workloads/collectives/scheduling.hpp"
#include "lightloom/platforms/workloads/periodic/response_bounds.hpp"
#include "lightloom/platforms/workloads/periodic/task_set.hpp"
#include "lightloom/platforms/workloads/workloads.hpp"

namespace lightloom::workloads {
namespace periodic_key {

using scenario::Key;

constexpr Key periods = Key::integer("workload.periods", "5", 1, 1e6, "Periods of the control loop to run");
constexpr Key sensor_words =
    Key::integer("workload.sensor_words", "4", 1, 1024, "Words that the control loop sums in each period");
constexpr Key bulk_bytes =
    Key::integer("workload.bulk_bytes", "1024", 0, 1 << 24,
                 "Size of each background transfer to the next node, rounded up to words; 0 for none");
constexpr Key latency =
    Key::number("workload.message_latency_us", "auto", 0, 1e6,
                "The worst latency of the control loop's messages, for the response-time bounds; auto is the "
                "worst in the run",
                "auto");

}  // namespace periodic_key

namespace {

bool understates_firmware_costs(const node::ProcessorConfig& processor) {
  using Entries = std::array<std::uint32_t, sizeof(hal::CostTable) / sizeof(std::uint32_t)>;
  return !std::ranges::equal(std::bit_cast<Entries>(processor.costs),
                             std::bit_cast<Entries>(hal::scaled(hal::cortex_m3_costs, processor.fetch)),
                             std::greater_equal());
}

using control::PeriodicJob;
using control::PeriodicTask;

/// Measures the latency of the control loop's messages.
struct ControlLatencyProbe final : core::Probe {
  void message_moved(const core::MessageEvent& event) override {
    using enum core::MessageEvent::Step;
    if (event.stream == PeriodicJob::bulk_stream) return;
    if (event.step == sent) in_flight.insert(event.created);
    if (event.step != delivered) return;
    in_flight.erase(in_flight.find(event.created));
    worst_delivered = std::max(worst_delivered, event.arrival - event.created);
  }

  /// A run that misses a deadline may end with its slowest message still on the way.
  core::Time worst(core::Time end) const {
    return std::max(worst_delivered, in_flight.empty() ? 0 : end - std::min(end, *in_flight.begin()));
  }

  std::multiset<core::Time> in_flight;
  core::Time worst_delivered = 0;
};

class PeriodicWorkload final : public scenario::KernelWorkload {
 public:
  PeriodicWorkload(scenario::Scenario& scenario, core::NodeId nodes)
      : nodes_(nodes),
        seed_(scenario.integer(scenario::seed_key)),
        periods_(scenario.count(periodic_key::periods)),
        words_(scenario.count(periodic_key::sensor_words)),
        word_bytes_(word_bytes_for(sensor_format, nodes)),
        bulk_words_(nodes > 1 ? (scenario.count(periodic_key::bulk_bytes) + 3) / 4 : 0),
        given_latency_us_(scenario.optional_number(periodic_key::latency)),
        specifications_(read_task_set(scenario)) {
    check_words_held(nodes, std::uint64_t{2} * periods_ * words_ + std::uint64_t{2} * bulk_words_);
  }

  std::string algorithm() const override { return "fixed-priority"; }
  scenario::Program program() const override {
    return {"periodic", control::periodic, first_release_ + duration_, 4096 + 1024 * specifications_.size()};
  }

  void set_processor(const node::ProcessorConfig& processor) override {
    processor_ = processor;
    const double duration_us = periods_ * specifications_.front().period_us;
    for (const TaskSpecification& given : specifications_) {
      constexpr double max_jobs = 1e7;
      const double jobs = std::max(1.0, std::round(duration_us / given.period_us));
      if (jobs > max_jobs)
        scenario::refuse("task {} would run {:.0f} jobs, and the limit is {:.0f}", given.name, jobs,
                         max_jobs);
      // The bulk task is 1 above the kernel's own.
      PeriodicTask task{.priority = given.priority + 1,
                        .period = std::max(cycles_of(given.period_us, given), 1U),
                        .deadline = cycles_of(given.deadline_us, given),
                        .work = cycles_of(given.work_us, given),
                        .locked_work = cycles_of(given.lock_us, given),
                        .jobs = static_cast<std::uint32_t>(jobs)};
      std::ranges::copy(given.name, task.name.begin());
      duration_ = std::max(duration_, hal::Cycles{task.jobs} * task.period);
      tasks_.push_back(task);
    }
    // This leaves every node ample time to start its tasks.
    const hal::CostTable& costs = processor.costs;
    const hal::Cycles task_start =
        hal::Cycles{costs.routine} + costs.call + costs.task_switch + costs.service;
    first_release_ = 2 * (costs.reset + 2 * (tasks_.size() + 2) * task_start);
  }

  void observe(core::Context& context) override { context.probes.push_back(&probe_); }

  node::NodeMemory load(core::NodeId node) const override {
    auto memory = node::NodeMemory::for_job<PeriodicJob>();
    memory.set_job(PeriodicJob{.sum = {.items = memory.reserve<std::int32_t>(words_),
                                       .results = memory.reserve<fixed::Narrowed>(words_),
                                       .sums = memory.reserve<std::byte>(words_ * word_bytes_),
                                       .incoming = memory.reserve<std::byte>(words_ * word_bytes_),
                                       .word_bytes = word_bytes_,
                                       .format = total_format},
                               .tasks = memory.place(tasks_),
                               .totals = memory.reserve<fixed::Wide>(std::size_t{periods_} * words_),
                               .bulk_out = memory.place(bulk_data(node)),
                               .bulk_in = memory.reserve<std::uint32_t>(bulk_words_),
                               .first_release = first_release_,
                               .sensor_seed = sensor_seed(node)});
    return memory;
  }

  void add_figures(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    const core::Time observed = probe_.worst(core::from_ns(result.time_ns));
    const core::Time latency = given_latency_us_ ? core::from_ns(1e3 * *given_latency_us_) : observed;
    const auto bounds =
        response_bounds(tasks_, {nodes_, words_, word_bytes_, planning::ceil_div(latency, processor_.cycle)},
                        processor_.costs);
    for (std::size_t index = 0; index < tasks_.size(); ++index) {
      scenario::TaskFigures& task = result.tasks.emplace_back(measured(index, memories));
      if (bounds[index]) task.bound_ns = ns_of(*bounds[index]);
      if (task.bound_ns.value_or(task.deadline_ns + 1) > task.deadline_ns)
        result.warn(fmt::format(
            "the analysis finds no bound within the deadline of task {}, so it may miss it", task.name));
    }
    if (observed > latency) {
      result.warn(fmt::format("a control message took {:.3f} us, more than {}, so the bounds do not hold",
                              core::to_ns(observed) / 1e3, periodic_key::latency.name));
    }
    if (result.scenario.text("node.cpu") == "cortex-m3" && understates_firmware_costs(processor_))
      result.warn("some node.*_cycles are below what the firmware takes, so the bounds do not hold");
    // A bulk task can get as far ahead of its successor as the ring is long.
    const double queue_needed = (bulk_words_ > 0 ? nodes_ : 0) + planning::ceil_log2(nodes_) + 1;
    if (result.scenario.number("messages.queue").value_or(queue_needed) < queue_needed) {
      result.warn(fmt::format(
          "messages.queue is below {}, so the control loop may wait for it and the bounds do not hold",
          queue_needed));
    }
    std::uint64_t bulk_bytes = 0;
    for (node::NodeMemory& memory : memories)
      bulk_bytes += std::uint64_t{4} * bulk_words_ * memory.view().job<PeriodicJob>().bulk_messages;
    result.own_fields.set("periodic.message_latency_ns", core::to_ns(latency))
        .set("periodic.bulk_bytes", bulk_bytes);
    result.remarks.push_back(
        {"bounds", fmt::format("for control messages that take at most {:.1f} ns{}", core::to_ns(latency),
                               given_latency_us_ ? "" : ", the worst in this run")});
    result.remarks.push_back({"bulk", fmt::format("{} bytes delivered in the background", bulk_bytes)});
  }

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& /*result*/) const override {
    std::vector<fixed::Wide> totals(std::size_t{periods_} * words_);
    for (core::NodeId node = 0; node < nodes_; ++node) {
      const std::uint32_t seed = sensor_seed(node);
      for (std::uint32_t index = 0; index < totals.size(); ++index)
        totals[index] += control::sensor_word(seed, index / words_, index % words_);
    }
    for (fixed::Wide& total : totals) total = fixed::saturate(total, total_format).raw;
    for (core::NodeId node = 0; node < nodes_; ++node) {
      node::NodeMemory& memory = memories[node];
      const auto& job = memory.view().job<PeriodicJob>();
      if (!std::ranges::equal(memory.checked(job.totals), totals))
        return fmt::format("node {} has a wrong sensor total", node);
      if (job.errors > 0)
        return fmt::format("node {} saw a broken lock, or a bulk message out of order", node);
      const std::vector<std::uint32_t> sent = bulk_data((node + nodes_ - 1) % nodes_);
      if (!sent.empty() &&
          !std::ranges::equal(memory.checked(job.bulk_in, 1).subspan(1), std::span(sent).subspan(1)))
        return fmt::format("node {} received wrong bulk data", node);
    }
    return {};
  }

 private:
  static constexpr fixed::Format sensor_format{16, 0};
  static constexpr fixed::Format total_format{32, 0};

  std::uint32_t cycles_of(double us, const TaskSpecification& task) const {
    const double cycles = std::round(1e3 * us / core::to_ns(processor_.cycle));
    if (cycles > std::numeric_limits<std::uint32_t>::max())
      scenario::refuse("task {} has a time of {} us, which is more than 2^32 cycles", task.name, us);
    return static_cast<std::uint32_t>(cycles);
  }
  double ns_of(hal::Cycles cycles) const { return core::to_ns(cycles * processor_.cycle); }

  std::uint32_t sensor_seed(core::NodeId node) const {
    return static_cast<std::uint32_t>(core::Random(seed_, "sensors", node).below(std::uint64_t{1} << 32));
  }
  std::vector<std::uint32_t> bulk_data(core::NodeId node) const {
    core::Random random(seed_, "bulk", node);
    std::vector<std::uint32_t> words(bulk_words_);
    for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(random.below(std::uint64_t{1} << 32));
    return words;
  }

  scenario::TaskFigures measured(std::size_t index, std::span<node::NodeMemory> memories) const {
    const PeriodicTask& given = tasks_[index];
    scenario::TaskFigures task{specifications_[index].name, specifications_[index].priority,
                               ns_of(given.period), ns_of(given.deadline), ns_of(given.work)};
    hal::Cycles best = hal::never;
    hal::Cycles worst = 0;
    hal::Cycles jitter = 0;
    for (node::NodeMemory& memory : memories) {
      const PeriodicTask& record = memory.checked(memory.view().job<PeriodicJob>().tasks, index + 1)[index];
      best = std::min(best, record.best_response);
      worst = std::max(worst, record.worst_response);
      if (record.completed_jobs > 0) jitter = std::max(jitter, record.worst_response - record.best_response);
      task.jobs += record.completed_jobs;
      task.missed += record.missed_deadlines;
    }
    task.best_response_ns = ns_of(std::min(best, worst));
    task.worst_response_ns = ns_of(worst);
    task.jitter_ns = ns_of(jitter);
    return task;
  }

  core::NodeId nodes_;
  std::uint64_t seed_;
  std::uint32_t periods_;
  std::uint32_t words_;
  std::uint32_t word_bytes_;
  std::uint32_t bulk_words_;
  std::optional<double> given_latency_us_;
  std::vector<TaskSpecification> specifications_;
  node::ProcessorConfig processor_;
  std::vector<PeriodicTask> tasks_;
  hal::Cycles first_release_ = 0;
  hal::Cycles duration_ = 0;
  ControlLatencyProbe probe_;
};

}  // namespace

void add_periodic_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"periodic",
        "Real-time tasks on each node: a control loop, tasks that share its lock, and bulk transfers. Any "
        "fabric: fixed-priority",
        {periodic_key::periods, periodic_key::sensor_words, periodic_key::bulk_bytes, periodic_key::latency,
         tasks_key}},
       [](scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
         scenario.choice(algorithm_key, std::vector<std::string>{"auto", "fixed-priority"});
         return std::make_unique<PeriodicWorkload>(scenario, fabric.nodes());
       }});
}

}  // namespace lightloom::workloads
