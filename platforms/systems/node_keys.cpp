#include "lightloom/platforms/systems/node_keys.hpp"

#include <algorithm>
#include <array>

#include "lightloom/models/node/cortex_m/elf_image.hpp"
#include "lightloom/platforms/scenario/memory.hpp"

namespace lightloom::systems {
namespace node_key {

using scenario::Key;

constexpr Key cpu =
    Key::choice("node.cpu", "native", "native cortex-m3", "Processor model that runs the kernels");
constexpr Key firmware =
    Key::file("node.firmware", "With cortex-m3: an ELF file to run in place of the workload's kernel");
constexpr Key max_instructions =
    Key::integer("node.max_instructions", "auto", 1, 1e15,
                 "With cortex-m3: instruction limit per node; auto is one million, plus 5000 per node in the "
                 "system and 500 per byte of the node's data",
                 "auto");
constexpr Key cost_table = Key::choice(
    "node.cost_table", "cortex-m3", "cortex-m3 pc",
    "Cycle costs that size the slot and time native code; native code on highway and cluster defaults to pc");
constexpr Key clock =
    Key::number("node.clock_mhz", "auto", 0.01, 1e5,
                "Processor clock frequency; auto is 200 for cortex-m3 and 1000 for pc", "auto");
constexpr Key refill = Key::integer("node.refill_cycles", "2", 1, 3,
                                    "Cycles for a Cortex-M3 to refill its pipeline after a taken branch");
constexpr Key wait_states = Key::integer("node.flash_wait_states", "0", 0, 15,
                                         "Extra cycles for a Cortex-M3 to read a 16-byte line of its flash");
constexpr Key frames =
    Key::integer("node.frame_bytes", "4096", 64, 1 << 24,
                 "Memory per node for coroutine frames; the default of periodic is larger");
constexpr Key offload = Key::boolean(
    "node.offload", "false", "Whether the NIC executes a fixed schedule's table instead of the processor");

struct Cost {
  Key key;
  std::uint32_t hal::CostTable::* field;
};

/// Declares a key that overrides one entry of the cost table.
constexpr Key cycles(std::string_view name, std::string_view help) {
  return Key::integer(name, "auto", 0, 1e6, help, "auto");
}

constexpr std::array<Cost, 23> costs{{
    {cycles("node.interrupt_cycles", "Cycles per interrupt; auto, here and below, uses node.cost_table"),
     &hal::CostTable::interrupt},
    {cycles("node.task_switch_cycles", "Cycles per task switch"), &hal::CostTable::task_switch},
    {cycles("node.call_cycles", "Cycles per driver call"), &hal::CostTable::call},
    {cycles("node.register_cycles", "Cycles per register access"), &hal::CostTable::register_access},
    {cycles("node.add_cycles", "Cycles per word added"), &hal::CostTable::add},
    {cycles("node.multiply_cycles", "Cycles per multiplication"), &hal::CostTable::multiply},
    {cycles("node.compare_cycles", "Cycles per comparison"), &hal::CostTable::compare},
    {cycles("node.move_cycles", "Cycles per word moved"), &hal::CostTable::move},
    {cycles("node.step_cycles", "Cycles to decode a table step"), &hal::CostTable::step},
    {cycles("node.job_cycles", "Cycles to release and end a slot's job"), &hal::CostTable::job},
    {cycles("node.routine_cycles", "Cycles per coroutine call"), &hal::CostTable::routine},
    {cycles("node.loop_cycles", "Cycles to set up a loop over data"), &hal::CostTable::loop},
    {cycles("node.reset_cycles", "Cycles to start and stop the executive"), &hal::CostTable::reset},
    {cycles("node.service_cycles", "Cycles per use of a lock, a queue, an event or a timer"),
     &hal::CostTable::service},
    {cycles("node.suspend_cycles", "Cycles to block a task"), &hal::CostTable::suspend},
    {cycles("node.retry_cycles", "Cycles to check whether a blocked task can continue"),
     &hal::CostTable::retry},
    {cycles("node.preemption_cycles", "Extra cycles per interrupt of a running task"),
     &hal::CostTable::preemption},
    {cycles("node.timeout_cycles", "Cycles to start and cancel a timeout"), &hal::CostTable::timeout},
    {cycles("node.mac_cycles", "Cycles per turn of a 32-bit multiply-accumulate loop"),
     &hal::CostTable::multiply_accumulate},
    {cycles("node.wide_mac_cycles", "Cycles per turn of a 64-bit multiply-accumulate loop"),
     &hal::CostTable::wide_multiply_accumulate},
    {cycles("node.product_cycles", "Cycles per rounded 8-bit or 16-bit fixed-point product accumulated"),
     &hal::CostTable::rounded_product},
    {cycles("node.wide_product_cycles", "Cycles per rounded 32-bit fixed-point product accumulated"),
     &hal::CostTable::wide_rounded_product},
    {cycles("node.divide_cycles", "Cycles per division"), &hal::CostTable::divide},
}};

constexpr Key queue = Key::integer("messages.queue", "auto", 1, 1 << 24,
                                   "Maximum unacknowledged messages per sender; auto is 4 times the node "
                                   "count, at least 256, and grows with the default window",
                                   "auto");
constexpr Key window = Key::integer("messages.window_packets", "32", 1, 1 << 20,
                                    "Maximum packets per pair of nodes that are in flight or waiting at the "
                                    "receiver. On a link, on packet links with a length, "
                                    "or with pipelined slots, the default also covers the round trip");
constexpr Key retries = Key::integer("messages.retries", "16", 0, 10000,
                                     "Retransmissions of a packet before its path is declared dead");

}  // namespace node_key

scenario::KeyGroup node_keys() {
  scenario::KeyGroup group{
      "node",
      "Workloads that run on processors",
      {node_key::cpu, node_key::firmware, node_key::max_instructions, node_key::cost_table, node_key::clock,
       node_key::refill, node_key::wait_states, node_key::frames, node_key::offload}};
  for (const node_key::Cost& cost : node_key::costs) group.keys.push_back(cost.key);
  return group;
}

void set_node_defaults(scenario::Scenario& scenario, const scenario::Program& program) {
  if (program.frame_bytes > 0) scenario.set_default(node_key::frames, std::to_string(program.frame_bytes));
}

node::ProcessorConfig read_processor(scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
  const bool is_native = scenario.choice(node_key::cpu) == "native";
  if (is_native) scenario.set_default(node_key::cost_table, fabric.default_cost_table());
  const bool is_pc = scenario.choice(node_key::cost_table) == "pc";
  const double clock_mhz = scenario.optional_number(node_key::clock).value_or(is_pc ? 1000 : 200);
  scenario.resolve(node_key::clock, clock_mhz);

  hal::FetchTiming fetch;
  if (!is_pc || !is_native) fetch = {scenario.count(node_key::refill), scenario.count(node_key::wait_states)};
  const std::optional<std::filesystem::path> image =
      is_native ? std::nullopt : scenario.input_file(node_key::firmware);
  const bool other_runtime = image && cortex_m::has_other_runtime(*image);
  node::ProcessorConfig processor{
      core::from_ns(1e3 / clock_mhz),
      is_pc ? hal::pc_costs
            : hal::scaled(other_runtime ? hal::first_executive_costs : hal::cortex_m3_costs, fetch),
      scenario.count(node_key::frames), fetch};
  for (const auto& [key, field] : node_key::costs) {
    if (!scenario.is_unset(key)) processor.costs.*field = scenario.count(key);
    scenario.resolve(key, processor.costs.*field);
  }
  return processor;
}

node::ProcessorFactory read_firmware(scenario::Scenario& scenario, const scenario::Registry& registry,
                                     const scenario::Program& program, const node::ProcessorConfig& processor,
                                     core::NodeId nodes) {
  if (scenario.choice(node_key::cpu) == "native") {
    if (scenario.given(node_key::firmware))
      scenario.reject(node_key::firmware, "it needs node.cpu=cortex-m3");
    return {};
  }
  if (!registry.cortex_m3) {
    scenario.reject(
        node_key::cpu,
        "this program was built without Unicorn. Install libunicorn-dev and arm-none-eabi-g++, and "
        "configure Lightloom with -DLIGHTLOOM_CORTEX_M3=ON");
  }
  // Each core takes a few MiB, and reserves 1 GiB of address space for translated code.
  constexpr core::NodeId max_cores = 1024;
  if (nodes > max_cores) {
    scenario.reject(node_key::cpu,
                    fmt::format("it runs at most {} nodes, not {}; use native", max_cores, nodes));
  }
  scenario::require_memory(nodes * 0x1p21, fmt::format("node.cpu=cortex-m3 on {} nodes", nodes),
                           nodes * 0x1p30);
  node::FirmwareConfig firmware{
      program.name, scenario.input_file(node_key::firmware), {}, program.timed_cycles};
  if (!scenario.is_unset(node_key::max_instructions))
    firmware.max_instructions = scenario.integer(node_key::max_instructions);
  try {
    return registry.cortex_m3(firmware, processor);
  } catch (const BadInput& error) {
    scenario.reject(firmware.file ? node_key::firmware : node_key::cpu, error.what());
  }
}

bool read_offload(scenario::Scenario& scenario) { return scenario.flag(node_key::offload); }

scenario::KeyGroup message_keys() {
  return {"messages", "The message service", {node_key::queue, node_key::window, node_key::retries}};
}

node::MessageService::Config read_message_service(scenario::Scenario& scenario,
                                                  const scenario::FabricDesign& fabric,
                                                  std::uint64_t packets_in_flight) {
  const double usual_window = node::MessageService::Config().window_packets;
  const double window = std::min(usual_window + static_cast<double>(packets_in_flight), node_key::window.max);
  if (packets_in_flight > 0) scenario.set_default(node_key::window, fmt::format("{:.0f}", window));
  const double automatic_queue = std::max(256U, 4 * fabric.nodes()) * window / usual_window;
  const auto queue = static_cast<std::uint32_t>(
      scenario.optional_number(node_key::queue).value_or(std::min(automatic_queue, node_key::queue.max)));
  scenario.resolve(node_key::queue, queue);
  return {queue, scenario.count(node_key::window), scenario.count(node_key::retries)};
}

}  // namespace lightloom::systems
