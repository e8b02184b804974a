#include "lightloom/models/devices/star_coupler.hpp"

namespace lightloom::devices {
namespace {

StarCoupler::Config labelled(StarCoupler::Config config, const char* name) {
  if (config.label.empty()) config.label = name;
  return config;
}

}  // namespace

StarCoupler::StarCoupler(const sc_core::sc_module_name& name, core::Context& context, const Config& config)
    : sc_module(name),
      StarCouplerCore(context, labelled(config, sc_module::name())),
      in("in", context, *this, config.inputs, port_rate_gbps(config.optics, config.rate_gbps)),
      out("out", context) {
  connect(out);
}

}  // namespace lightloom::devices
