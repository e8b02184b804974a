#pragma once

#include "lightloom/models/node/network_interface.hpp"

namespace lightloom::adapters {

/// The fabric that an Interconnect uses. Nothing else may use the same fabric.
struct Medium {
  core::Context& context;
  core::Fabric& fabric;
  node::MessageService::Config messages;
};

/// The node at which a Peripheral attaches to a fabric.
struct Site {
  core::Context& context;
  core::NodeId node;
  node::NetworkInterface::Config interface;
};

}  // namespace lightloom::adapters
