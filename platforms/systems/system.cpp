#include "lightloom/platforms/systems/system.hpp"

#include <algorithm>
#include <cmath>
#include <systemc>
#include <utility>

#include "lightloom/models/core/relayed_fabric.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/usage.hpp"
#include "lightloom/platforms/systems/fault_figures.hpp"
#include "lightloom/platforms/systems/figures.hpp"

namespace lightloom::systems {

constexpr std::size_t max_stall_lines = 4;

class System::Modules : public sc_core::sc_module {
 public:
  Modules(const sc_core::sc_module_name& name, core::Context& context, const RunPlan& plan)
      : sc_module(name) {
    const scenario::Phase phase("building the fabric");
    if (plan.failures) context.failures.load(plan.failures->events, plan.failures->detection);
    if (plan.mode() == scenario::RunMode::fixed_schedule) {
      slotted = plan.slotted()->build_for_schedule(context, plan.schedule()->router_tables, *plan.slot);
    } else {
      built = plan.access.build(context);
      if (context.failures.any()) relayed.emplace(context, *built.fabric);
    }
  }

  std::unique_ptr<core::SlottedFabric> slotted;
  scenario::BuiltFabric built;
  std::optional<core::RelayedFabric> relayed;
};

System::System(const char* name, RunPlan plan, std::set<core::NodeId> own_nodes)
    : name_(name),
      plan_(std::move(plan)),
      context_(plan_.seed),
      modules_(std::make_unique<Modules>(name_.c_str(), context_, plan_)),
      unfinished_own_nodes_(std::move(own_nodes)) {
  context_.halts_on_fault = true;
  if (plan_.is_self_contained) context_.run_ahead_limit = scenario::longest_run;
  if (modules_->slotted) {
    slot_clock_.emplace(context_, *modules_->slotted, *plan_.slot);
  } else if (plan_.mode() != scenario::RunMode::external) {
    messages_.emplace(context_, *fabric(), plan_.messages);
  }
  if (plan_.kernels() != nullptr) {
    plan_.kernels()->observe(context_);
    add_nodes(*plan_.kernels());
  } else if (plan_.direct() != nullptr) {
    plan_.direct()->set_medium(plan_.access);
    plan_.direct()->start(context_, *messages_);
  }
}

System::~System() = default;

core::Fabric* System::fabric() {
  return modules_->relayed ? &*modules_->relayed : modules_->built.fabric.get();
}

node::MessageService& System::message_service() {
  if (messages_) return *messages_;
  return messages_.emplace(context_, multiplexer_ ? multiplexer_->port(0) : *fabric(), plan_.messages);
}

core::Fabric& System::share_fabric() {
  if (!multiplexer_ && (messages_ || fabric() == nullptr))
    throw std::logic_error("the fabric already has its only user");
  return (multiplexer_ ? *multiplexer_ : multiplexer_.emplace(*fabric())).port(1);
}

node::NetworkInterface::Config System::interface_config() {
  return {plan_.fabric->nodes(), slot_clock_ ? &*slot_clock_ : nullptr, messages_ ? &*messages_ : nullptr,
          plan_.offload, plan_.processor.cycle};
}

void System::add_nodes(const scenario::KernelWorkload& kernels) {
  const node::NetworkInterface::Config interface = interface_config();
  scenario::Phase phase("loading the nodes");
  unfinished_ = interface.nodes;
  memories_.reserve(interface.nodes);
  processors_.resize(interface.nodes);
  for (core::NodeId node = 0; node < interface.nodes; ++node) {
    node::NodeMemory& memory = memories_.emplace_back(kernels.load(node));
    phase.set_done(node, interface.nodes);
    interfaces_.emplace_back();
    if (unfinished_own_nodes_.contains(node)) continue;
    processors_[node] = make_processor(interfaces_[node].emplace(context_, node, memory, interface), memory);
    processors_[node]->start([this] { node_finished(); });
  }
}

void System::finish(core::NodeId node) {
  if (unfinished_own_nodes_.erase(node) == 0) return;
  const core::Context::Entry entry(context_);
  // Schedule an event, because the time of the wheel's last callback is reported as the run time.
  context_.wheel.at<&System::node_finished>(context_.now(), *this);
}

// Without the halt, a user's periodic tasks would keep the simulation running for ever.
void System::node_finished() {
  if (--unfinished_ == 0) context_.wheel.halt();
}

std::unique_ptr<node::Processor> System::make_processor(node::NetworkInterface& interface,
                                                        node::NodeMemory& memory) {
  if (plan_.make_processor) return plan_.make_processor(context_, interface, memory);
  auto native =
      std::make_unique<node::NativeProcessor>(context_, interface, memory, plan_.native_processor());
  const scenario::Program program = plan_.kernels()->program();
  native->add_task(program.name, rt::kernel_priority, program.kernel);
  return native;
}

std::vector<core::ResourceUse> System::usage() const {
  return modules_->slotted ? modules_->slotted->usage() : modules_->built.fabric->usage();
}

std::optional<double> System::progress() const {
  if (const std::optional<double> done = plan_.workload->progress(context_, plan_.fabric->nodes()))
    return done;
  if (plan_.schedule() != nullptr)
    return scenario::share_of(context_.activity.slots(), plan_.schedule()->schedule.slots());
  if (plan_.kernels() != nullptr && plan_.kernels()->program().timed_cycles > 0)
    return scenario::share_of(context_.now() / plan_.processor.cycle,
                              plan_.kernels()->program().timed_cycles);
  if (unfinished_ == processors_.size()) return std::nullopt;
  return scenario::share_of(processors_.size() - unfinished_, processors_.size());
}

void System::stop_if_time_is_up() {
  if (time_is_up_ == nullptr || !*time_is_up_ || context_.wheel.is_halted()) return;
  std::string share;
  if (const std::optional<double> done = progress()) {
    const double percent = std::min(std::floor(100 * *done), 99.0);
    share = percent < 1 ? " (less than 1% of its work)" : fmt::format(" (about {}% of its work)", percent);
  }
  context_.warns_of_faults = false;
  context_.report(
      scenario::timed_out_status,
      fmt::format("the run timed out after {:.1f} ns of simulated time{}, with {} messages delivered",
                  core::to_ns(context_.now()) * plan_.coarsening(), share,
                  context_.activity.messages.delivered));
}

scenario::Result System::result() {
  const scenario::Phase phase("checking the results");
  scenario::Result result = run_figures(plan_, context_);
  scenario::set_utilisation(usage(), context_.run_time(), result);
  try {
    check_outcome(result);
  } catch (const node::CorruptJob& corrupt) {
    const auto holder = std::ranges::find(memories_, corrupt.memory, [](const auto& each) { return &each; });
    result.fail("wrong-data", fmt::format("node {} has overwritten its job, so its results cannot be found",
                                          holder - memories_.begin()));
    result.output.reset();
  }
  const std::optional<ProcessorTime> busiest = processor_time();
  if (busiest) {
    result.processors = {context_.activity.processor_cycles, busiest->node, core::to_ns(busiest->computing),
                         core::to_ns(busiest->network_wait), core::to_ns(busiest->peer_wait)};
    add_processor_use(*result.processors);
  }
  add_bottleneck(plan_, messages_ ? &*messages_ : nullptr, busiest, result);
  if (modules_->built.report) modules_->built.report(result);
  if (plan_.failures)
    add_fault_figures(context_, modules_->relayed ? modules_->relayed->relayed_packets() : 0, result);
  if (plan_.messages.drops_unreachable && result.messages.dropped > 0) {
    if (result.passed()) result.status = "degraded";
    result.warn(fmt::format("{} of {} messages were dropped, and the latency leaves them out",
                            result.messages.dropped, result.messages.created));
  }
  plan_.fabric->report_released_figures(result);
  // The figures of a run that timed out depend on the host's speed.
  if (result.status != scenario::timed_out_status) {
    for (const Expectation& expectation : plan_.expectations) expectation.check(result);
  }
  result.synchronise_fields();
  return result;
}

void System::check_outcome(scenario::Result& result) {
  const std::optional<core::Fault>& fault = context_.first_fault();
  if (fault) {
    result.fail(fault->kind,
                fault->message + (fault->kind == core::fault::missed_deadline ? slot_advice() : ""));
  } else if (unfinished_ > 0) {
    result.fail(core::fault::stall, stall_report());
  }
  if (plan_.mode() == scenario::RunMode::external) return check_external_messages(result);
  if (plan_.kernels() != nullptr) {
    plan_.kernels()->add_figures(memories_, result);
    if (!result.passed()) return;
  }
  result.synchronise_fields();
  const std::string wrong = plan_.kernels() != nullptr ? plan_.kernels()->verify(memories_, result)
                                                       : plan_.direct()->finish(result);
  result.synchronise_fields();
  if (!wrong.empty()) result.fail("wrong-data", wrong);
  if (!result.passed()) return result.output.reset();
  if (plan_.direct() != nullptr && !plan_.direct()->has_payloads()) return;

  const core::MessageCounts& messages = context_.activity.messages;
  const bool has_data = plan_.kernels() != nullptr || messages.delivered > 0;
  result.verified = has_data;
  if (!has_data) result.warn("no message was delivered, so no data was verified");
  if (const std::uint64_t left = messages.created - messages.delivered - messages.dropped;
      left > 0 && plan_.kernels() != nullptr)
    result.warn(fmt::format("the kernels ended with {} of their messages not received", left));
}

void System::check_external_messages(scenario::Result& result) const {
  if (!messages_ || !result.passed()) return;
  const std::string waiting = scenario::joined(messages_->unfinished_work(max_stall_lines), "; ");
  if (waiting.empty()) return;
  // While the platform runs, any of its processes may yet send, receive or enter the barrier.
  const sc_core::sc_status status = sc_core::sc_get_status();
  const bool platform_is_done = status == sc_core::SC_STOPPED || status == sc_core::SC_END_OF_SIMULATION ||
                                (status == sc_core::SC_PAUSED && !sc_core::sc_pending_activity());
  if (platform_is_done && context_.wheel.next() == core::never) {
    result.fail(core::fault::stall, "no progress is possible: " + waiting);
  } else {
    result.warn("the platform has not finished: " + waiting);
  }
}

std::optional<ProcessorTime> System::processor_time() const {
  const auto busy_cycles = [](const auto& processor) { return processor ? processor->busy_cycles() : 0; };
  const auto busiest = std::ranges::max_element(processors_, {}, busy_cycles);
  if (busiest == processors_.end() || busy_cycles(*busiest) == 0) return std::nullopt;
  const core::Time run_time = context_.wheel.last_call();
  const core::Time computing = std::min(run_time, busy_cycles(*busiest) * plan_.processor.cycle);
  const core::Time network_wait = std::min(run_time - computing, network_time());
  return ProcessorTime{static_cast<core::NodeId>(busiest - processors_.begin()), computing, network_wait,
                       run_time - computing - network_wait};
}

void System::add_processor_use(scenario::ProcessorFigures& figures) const {
  for (const std::unique_ptr<node::Processor>& processor : processors_) {
    const node::ProcessorUse use = processor ? processor->use() : node::ProcessorUse();
    if (use.instructions) figures.instructions = figures.instructions.value_or(0) + *use.instructions;
    figures.max_stack_bytes = std::max(figures.max_stack_bytes, use.stack_bytes);
    figures.max_frame_bytes = std::max(figures.max_frame_bytes, use.frame_bytes);
    if (processors_.size() > scenario::ProcessorFigures::max_listed_nodes) continue;
    figures.nodes.push_back(
        {processor ? processor->busy_cycles() : 0, use.frame_bytes, use.instructions, use.stack_bytes});
  }
}

core::Time System::network_time() const {
  if (messages_) return messages_->network_time();
  // The part of each slot that is reserved for the processors' work does not count as network time.
  const core::SlotTiming slot = *plan_.slot;
  const std::uint64_t slots = context_.activity.slots();
  return slots * (slot.length() - std::min(slot.work, plan_.needed_slot_work)) +
         (slots > 0 ? slot.overhang() : 0);
}

std::string System::stall_report() const {
  std::vector<std::string> lines;
  for (core::NodeId node = 0; node < processors_.size() && lines.size() < max_stall_lines; ++node) {
    if (unfinished_own_nodes_.contains(node))
      lines.push_back(fmt::format("the platform's own processor on node {} has not finished", node));
    if (!processors_[node]) continue;
    const std::string waiting = processors_[node]->waiting();
    if (waiting.empty()) continue;
    const std::optional<core::NodeId> source = interfaces_[node]->awaited_source();
    lines.push_back(fmt::format("on node {} {}{}", node, waiting,
                                source ? fmt::format(" (nothing has arrived from node {})", *source) : ""));
  }
  if (messages_) std::ranges::move(messages_->unaccepted(max_stall_lines), std::back_inserter(lines));
  return fmt::format("{} of {} nodes are blocked: {}", unfinished_, processors_.size(),
                     scenario::joined(lines, "; "));
}

std::string System::slot_advice() const {
  if (plan_.needed_slot_work == 0) return {};
  const core::Time shortest = plan_.slotted()->optical_timing().length() + plan_.needed_slot_work;
  const bool too_short = plan_.slot->work < plan_.needed_slot_work;
  return fmt::format(
      "; task {} needs {} cycles in its busiest slot, so {}the shortest slot that works is fabric.slot_ns={}",
      plan_.kernels()->program().name, plan_.needed_slot_work / plan_.processor.cycle,
      too_short ? "" : "with no interference from other tasks, ", core::to_ns(shortest));
}

}  // namespace lightloom::systems
