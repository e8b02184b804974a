#include "lightloom/platforms/systems/built_in.hpp"

#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/expectations.hpp"
#include "lightloom/platforms/systems/fault_keys.hpp"
#include "lightloom/platforms/systems/node_keys.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"
#include "lightloom/platforms/systems/yield_figures.hpp"
#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/platforms/workloads/size_only/size_only_keys.hpp"
#include "lightloom/platforms/workloads/workloads.hpp"

namespace lightloom::systems {

void add_fabrics(scenario::Registry& all) {
  for (const auto add : {add_highway_fabric, add_link_fabric, add_packet_fabric, add_pops_fabric,
                         add_scopin_fabric, add_sparse_torus_fabric})
    add(all);
}

scenario::Registry built_in_registry() {
  scenario::Registry all;
  all.shared = {general_keys(), slot_keys(),    workloads::data_keys(), workloads::size_only_keys(),
                node_keys(),    message_keys(), fault_keys(),           optics_keys(),
                energy_keys(),  yield_keys(),   expect_keys()};
  add_fabrics(all);
  workloads::add_workloads(all);
  return all;
}

}  // namespace lightloom::systems
