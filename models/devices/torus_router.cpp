#include "lightloom/models/devices/torus_router.hpp"

#include <utility>

namespace lightloom::devices {

TorusRouter::TorusRouter(const sc_core::sc_module_name& name, core::Context& context,
                         const planning::TorusRouterTable& table, const Config& config,
                         std::shared_ptr<TorusLinks> links)
    : sc_module(name),
      TorusRouterCore(context, table, config,
                      links ? std::move(links) : std::make_shared<TorusLinks>(context), sc_module::name()),
      in("in", context, *this, table.shape().dims * (table.shape().level_of(config.position) == 0 ? 2 : 1),
         config.rate_gbps, {.slot_length = config.slot_length}),
      out("out", context) {
  connect(out);
}

}  // namespace lightloom::devices
