#pragma once

#include <optional>

#include "lightloom/models/node/message_service.hpp"
#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::systems {

/// How the busiest processor spent a run. The three times add up to the run time.
struct ProcessorTime {
  core::NodeId node = 0;
  core::Time computing = 0;
  core::Time network_wait = 0;
  core::Time peer_wait = 0;  ///< Idle while the network is empty, and so waiting for other processors.
};

/// Sets `bottleneck`, from the status and the utilisation that `result` already has. `messages` is null under
/// a fixed schedule.
void add_bottleneck(const RunPlan& plan, const node::MessageService* messages,
                    const std::optional<ProcessorTime>& processor, scenario::Result& result);

}  // namespace lightloom::systems
