#include "lightloom/models/devices/packet_router.hpp"

namespace lightloom::devices {

PacketRouter::PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
                           RouteFunction& routes, std::shared_ptr<Store> store)
    : sc_module(name),
      PacketRouterCore(context, config, routes, std::move(store), sc_module::name()),
      in("in", context, *this, config.ports, config.link),
      out("out", context) {
  connect(out);
}

}  // namespace lightloom::devices
