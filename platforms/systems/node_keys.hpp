#pragma once

#include "lightloom/models/node/processor.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::systems {

scenario::KeyGroup node_keys();
/// Call this before `read_processor`.
void set_node_defaults(scenario::Scenario& scenario, const scenario::Program& program);
node::ProcessorConfig read_processor(scenario::Scenario& scenario, const scenario::FabricDesign& fabric);
/// Returns an empty factory if the nodes run native code.
node::ProcessorFactory read_firmware(scenario::Scenario& scenario, const scenario::Registry& registry,
                                     const scenario::Program& program, const node::ProcessorConfig& processor,
                                     core::NodeId nodes);
bool read_offload(scenario::Scenario& scenario);

scenario::KeyGroup message_keys();
/// The default window and queue grow to cover `packets_in_flight` more packets per pair.
node::MessageService::Config read_message_service(scenario::Scenario& scenario,
                                                  const scenario::FabricDesign& fabric,
                                                  std::uint64_t packets_in_flight = 0);

}  // namespace lightloom::systems
