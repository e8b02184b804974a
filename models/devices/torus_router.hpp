#pragma once

#include <memory>

#include "lightloom/models/devices/light_socket.hpp"
#include "lightloom/models/devices/torus_router_core.hpp"

namespace lightloom::devices {

/// The router at one position of a sparse torus, with its outgoing links. It has no buffer and reads no
/// address: a table indexed by slot gives the output for each input. Light that passes through is delayed so
/// that it enters the next link in the table's next state. With d dimensions, input and output ports 0 to d -
/// 1 are the links. At a processor, input d + k is the laser for link k, and output d + k is the receiver for
/// incoming link k. See docs/datasheets/torus-router.md.
class TorusRouter : public sc_core::sc_module, public TorusRouterCore {
 public:
  /// The table must outlive the router.
  TorusRouter(const sc_core::sc_module_name& name, core::Context& context,
              const planning::TorusRouterTable& table, const Config& config,
              std::shared_ptr<TorusLinks> links = nullptr);

  LightInput in;
  LightOutput out;
};

}  // namespace lightloom::devices
