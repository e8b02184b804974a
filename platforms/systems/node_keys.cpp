#include "lightloom/platforms/systems/node_keys.hpp"

#include <algorithm>
#include <array>

#include "lightloom/platforms/scenario/memory.hpp"

namespace lightloom::systems {
namespace node_key {

using scenario::Key;
using enum scenario::KeyType;

constexpr Key cpu{"node.cpu", choice, "native", "What runs the kernels", 0, 0, "native cortex-m3"};
constexpr Key firmware{"node.firmware", file, "",
                       "With cortex-m3: an ELF file to run in place of the workload's kernel"};
constexpr Key max_instructions{
    "node.max_instructions",
    integer,
    "auto",
    "With cortex-m3: a node's limit; auto is a million, 5000 a node and 500 a byte of its data",
    1,
    1e15,
    "auto"};
constexpr Key cost_table{"node.cost_table",
                         choice,
                         "cortex-m3",
                         "Sizes the slot, and times native code; pc is the default for that on the highway",
                         0,
                         0,
                         "cortex-m3 pc"};
constexpr Key clock{"node.clock_mhz",
                    number,
                    "auto",
                    "The processor's clock; auto is 200 for cortex-m3 and 1000 for pc",
                    0.01,
                    1e5,
                    "auto"};
constexpr Key frames{
    "node.frame_bytes", integer, "4096", "The arena for a node's coroutine frames", 64, 1 << 24};
constexpr Key offload{"node.offload", boolean, "false",
                      "The network interface runs a fixed schedule's table itself"};

struct Cost {
  Key key;
  std::uint32_t hal::CostTable::* field;
};

constexpr Key cycles(std::string_view name, std::string_view help) {
  return {name, integer, "auto", help, 0, 1e6, "auto"};
}

constexpr std::array<Cost, 13> costs{{
    {cycles("node.interrupt_cycles", "In place of the cost table's: an interrupt"),
     &hal::CostTable::interrupt},
    {cycles("node.task_switch_cycles", "Likewise: a task switch"), &hal::CostTable::task_switch},
    {cycles("node.call_cycles", "Likewise: a driver call"), &hal::CostTable::call},
    {cycles("node.register_cycles", "Likewise: a register access"), &hal::CostTable::register_access},
    {cycles("node.add_cycles", "Likewise: adding a word"), &hal::CostTable::add},
    {cycles("node.multiply_cycles", "Likewise: a multiplication"), &hal::CostTable::multiply},
    {cycles("node.compare_cycles", "Likewise: a comparison"), &hal::CostTable::compare},
    {cycles("node.move_cycles", "Likewise: moving a word"), &hal::CostTable::move},
    {cycles("node.step_cycles", "Likewise: decoding a table step"), &hal::CostTable::step},
    {cycles("node.job_cycles", "Likewise: releasing and ending a slot's job"), &hal::CostTable::job},
    {cycles("node.routine_cycles", "Likewise: calling a coroutine"), &hal::CostTable::routine},
    {cycles("node.loop_cycles", "Likewise: setting up a pass over data"), &hal::CostTable::loop},
    {cycles("node.reset_cycles", "Likewise: starting and ending the executive"), &hal::CostTable::reset},
}};

constexpr Key queue{"messages.queue",
                    integer,
                    "auto",
                    "Unacknowledged messages a sender; auto is 4 a node, and at least 256",
                    1,
                    1 << 24,
                    "auto"};
constexpr Key window{"messages.window_packets",
                     integer,
                     "32",
                     "Packets of one pair in flight or waiting at the receiver",
                     1,
                     1 << 20};
constexpr Key retries{"messages.retries",
                      integer,
                      "16",
                      "Retransmissions of a packet before its path is declared dead",
                      0,
                      10000};

}  // namespace node_key

scenario::KeyGroup node_keys() {
  scenario::KeyGroup group{"node",
                           "Workloads that run on processors",
                           {node_key::cpu, node_key::firmware, node_key::max_instructions,
                            node_key::cost_table, node_key::clock, node_key::frames, node_key::offload}};
  for (const node_key::Cost& cost : node_key::costs) group.keys.push_back(cost.key);
  return group;
}

node::ProcessorConfig read_processor(scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
  if (scenario.choice(node_key::cpu) == "native")
    scenario.set_default(node_key::cost_table, fabric.default_cost_table());
  const bool is_pc = scenario.choice(node_key::cost_table) == "pc";
  const double clock_mhz = scenario.optional_number(node_key::clock).value_or(is_pc ? 1000 : 200);
  scenario.resolve(node_key::clock, clock_mhz);

  node::ProcessorConfig processor{core::from_ns(1e3 / clock_mhz),
                                  is_pc ? hal::pc_costs : hal::cortex_m3_costs,
                                  scenario.count(node_key::frames)};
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
  node::FirmwareConfig firmware{program.name, scenario.input_file(node_key::firmware)};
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
                                                  const scenario::FabricDesign& fabric) {
  const std::uint32_t queue = scenario.is_unset(node_key::queue) ? std::max(256U, 4 * fabric.nodes())
                                                                 : scenario.count(node_key::queue);
  scenario.resolve(node_key::queue, queue);
  return {queue, scenario.count(node_key::window), scenario.count(node_key::retries)};
}

}  // namespace lightloom::systems
