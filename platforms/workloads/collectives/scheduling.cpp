#include "lightloom/platforms/workloads/collectives/scheduling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lightloom/models/node/node_memory.hpp"
#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/scenario/memory.hpp"

namespace lightloom::workloads {
namespace {

/// The tables have separate steps for every frame that a node receives.
constexpr std::uint64_t max_frames = std::uint64_t{1} << 25;
/// Above this, a schedule's tables take hundreds of megabytes.
constexpr std::uint64_t max_optional_frames = std::uint64_t{1} << 22;

std::uint64_t frames_of(const scenario::SlottedDesign& fabric, planning::Operation operation,
                        const Items& items, std::uint32_t word_bytes, std::uint64_t items_per_row) {
  const std::uint64_t lanes = items_per_row * items.problems *
                              planning::ceil_div(items.vector_length, fabric.slot_bytes() / word_bytes);
  return lanes * fabric.nodes() * (operation == planning::Operation::all_to_all ? fabric.nodes() : 1);
}

void check_schedule_size(planning::Operation operation, std::uint64_t nodes, std::uint64_t frames) {
  if (frames > max_frames) {
    scenario::refuse(
        "a fixed schedule for this data on {} nodes has {} frames, more than the limit of {}; use less data, "
        "a larger fabric.slot_bytes or a portable workload.algorithm",
        nodes, frames, max_frames);
  }
  // Each frame needs a receive step and usually a send step. Steps are stored in both the plan and the nodes.
  const std::uint64_t steps = (operation == planning::Operation::broadcast ? 1 : 2) * frames;
  scenario::require_memory(static_cast<double>(2 * steps * sizeof(hal::Step)),
                           fmt::format("a fixed schedule of {} frames", frames));
}

/// Whether the scenario has settings that a fixed schedule would refuse, or could not survive.
bool is_for_message_service(const scenario::Scenario& scenario) {
  const auto gives = [&scenario](std::string_view name) { return !scenario.given_under(Key{name}).empty(); };
  return std::ranges::any_of(std::array{"messages.*", "faults.*", "fabric.schedule", "fabric.slot_ns",
                                        "node.firmware", "workload.chunks"},
                             gives);
}

/// A fixed schedule cannot resend a frame.
bool may_corrupt(const scenario::SlottedDesign& fabric, std::uint64_t frames) {
  const optics::Components* parts = fabric.components();
  if (parts == nullptr) return false;
  constexpr double max_risk = 1e-3;
  const auto is_short_of_light = [parts](const optics::Path& path) {
    return link_budget(path, parts->transceiver).margin() < optics::Decibels{-0.01};
  };
  return parts->transceiver.target_ber * 8 * fabric.slot_bytes() * static_cast<double>(frames) > max_risk ||
         std::ranges::any_of(fabric.paths(), is_short_of_light);
}

bool suits_schedule(const scenario::Scenario& scenario, const scenario::SlottedDesign& fabric,
                    planning::Operation operation, std::uint64_t frames) {
  if (frames > max_optional_frames || may_corrupt(fabric, frames)) return false;
  // A processor handles each frame of a schedule, whereas the NIC forwards a whole message by itself.
  const bool is_long_broadcast = operation == planning::Operation::broadcast && frames > fabric.nodes();
  return !is_long_broadcast || scenario.given(Key{"node.offload"});
}

void check_plan(const planning::Plan& plan, const planning::Collective& collective, core::NodeId nodes) {
  if (plan.schedule.nodes() != nodes) {
    throw std::logic_error(fmt::format("the schedule {} has tables for {} nodes, not {}", plan.algorithm,
                                       plan.schedule.nodes(), nodes));
  }
  if (collective.operation == planning::Operation::sum &&
      (plan.holders.size() < collective.lanes.size() || std::ranges::max(plan.holders) >= nodes)) {
    throw std::logic_error(
        fmt::format("the schedule {} must name one node per lane in Plan::holders", plan.algorithm));
  }
}

planning::Plan checked_plan(const scenario::Scenario& scenario, const scenario::SlottedDesign& fabric,
                            const planning::Collective& collective) {
  try {
    planning::Plan plan = fabric.plan_schedule(collective);
    check_plan(plan, collective, fabric.nodes());
    return plan;
  } catch (const BadInput& error) {
    scenario.reject(algorithm_key, error.what());
  }
}

}  // namespace

AlgorithmChoice choose_algorithm(scenario::Scenario& scenario, scenario::FabricDesign& fabric,
                                 planning::Operation operation, const std::vector<std::string>& portable) {
  auto* slotted = fabric.is_slotted() ? static_cast<scenario::SlottedDesign*>(&fabric) : nullptr;
  const std::vector<std::string> own =
      slotted != nullptr ? slotted->algorithms(operation) : std::vector<std::string>();
  std::vector<std::string> names{"auto"};
  names.insert(names.end(), own.begin(), own.end());
  names.insert(names.end(), portable.begin(), portable.end());
  const std::string name = scenario.choice(algorithm_key, names);
  const bool scheduled =
      !own.empty() && std::ranges::count(portable, name) == 0 &&
      (name != "auto" || !slotted->has_optional_schedule(operation) || !is_for_message_service(scenario));
  return {name, scheduled ? slotted : nullptr};
}

void drop_unfit_schedule(const scenario::Scenario& scenario, AlgorithmChoice& choice,
                         planning::Operation operation, const Items& items, std::uint32_t word_bytes,
                         std::uint32_t items_per_row) {
  const scenario::SlottedDesign* fabric = choice.scheduler;
  if (choice.name != "auto" || fabric == nullptr || !fabric->has_optional_schedule(operation)) return;
  if (fabric->slot_bytes() < word_bytes ||
      !suits_schedule(scenario, *fabric, operation,
                      frames_of(*fabric, operation, items, word_bytes, items_per_row)))
    choice.scheduler = nullptr;
}

std::uint32_t word_bytes_for(fixed::Format format, std::uint64_t terms) {
  return static_cast<std::uint32_t>(planning::ceil_div(format.bits + planning::ceil_log2(terms), 8));
}

comm::Table ScheduledPlan::place(node::NodeMemory& memory, core::NodeId node, std::size_t min_cells) const {
  const hal::Array<hal::Step> steps = memory.place(plan.schedule.table(node));
  comm::predecode(memory.view()[steps]);
  return {steps, memory.reserve<fixed::Wide>(std::max<std::size_t>(min_cells, plan.schedule.cells())),
          word_bytes};
}

ScheduledPlan compile_schedule(scenario::Scenario& scenario, const AlgorithmChoice& choice,
                               planning::Collective collective, const Items& items, std::uint32_t word_bytes,
                               std::uint32_t items_per_row) {
  const std::uint32_t slot_bytes = choice.scheduler->slot_bytes();
  if (slot_bytes < word_bytes) {
    scenario::refuse("fabric.slot_bytes = {}: a word of this workload takes {} bytes on the wire", slot_bytes,
                     word_bytes);
  }
  const std::uint32_t vectors = items_per_row * items.problems;
  check_schedule_size(collective.operation, choice.scheduler->nodes(),
                      frames_of(*choice.scheduler, collective.operation, items, word_bytes, items_per_row));
  collective.algorithm = choice.name;
  collective.lanes = planning::lanes_of_row(vectors, items.vector_length, slot_bytes / word_bytes);
  collective.row_cells = vectors * items.vector_length;
  // The delays depend on the slot length, which depends on the schedule's work per slot. They never shrink
  // here, and are bounded by those of a slot without work, so the loop ends.
  for (;;) {
    planning::Plan plan = checked_plan(scenario, *choice.scheduler, collective);
    const planning::SlotDelays needed = choice.scheduler->slot_delays(scenario, plan.schedule);
    const planning::SlotDelays enough{std::max(needed.delivery, collective.delays.delivery),
                                      std::max(needed.link, collective.delays.link)};
    if (std::exchange(collective.delays, enough) == enough)
      return {std::move(plan), collective.lanes, word_bytes};
  }
}

}  // namespace lightloom::workloads
