#pragma once

#include "lightloom/models/node/network_interface.hpp"

namespace lightloom::adapters {

/// A fabric that an Interconnect has to itself.
struct Medium {
  core::Context& context;
  core::Fabric& fabric;
  node::MessageService::Config messages;
};

/// A node's place on a fabric, for a Peripheral.
struct Site {
  core::Context& context;
  core::NodeId node;
  node::NetworkInterface::Config interface;
};

}  // namespace lightloom::adapters
