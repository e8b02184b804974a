#pragma once

#include <memory>
#include <utility>

#include "lightloom/models/devices/packet_link_socket.hpp"
#include "lightloom/models/devices/packet_router_core.hpp"

namespace lightloom::devices {

/// An input-queued virtual cut-through router with virtual channels and credit-based flow control. A packet
/// advances as one train of flits when its input and output are free and a downstream buffer can hold all of
/// it. See docs/datasheets/packet-router.md.
class PacketRouter final : public sc_core::sc_module, public PacketRouterCore {
 public:
  PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
               RouteFunction& routes, std::shared_ptr<Store> store = std::make_shared<Store>());

  LinkInput in;
  LinkOutput out;
};

}  // namespace lightloom::devices
