#include <fmt/core.h>

#include "lightloom/models/planning/analytic/bsp_cost_model.hpp"
#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

constexpr planning::SortProblem example_sort{.keys = 2.5e6, .nodes = 235, .key_bits = 8};

planning::BspMachine published_machine(std::uint32_t nodes) {
  return {.link = {planning::link_bandwidth_gbps({}, nodes), planning::link_latency_ns({}, nodes)}};
}

planning::Overlap example_overlap() { return planning::sort_overlap(example_sort, 9, 56); }

Measurement highway_budget(std::string field, int nodes) {
  return budgeted(std::move(field), fmt::format("fabric.kind=highway fabric.nodes={}", nodes));
}

Measurement effective_gbps(std::uint32_t nodes, planning::Overlap overlap) {
  return calculated([=] { return planning::effective_channel(published_machine(nodes), overlap).gbps; });
}

Measurement minimum_y(std::uint32_t nodes, double bits) {
  return calculated([=] { return planning::min_run_log2(published_machine(nodes), bits).value(); });
}

Measurement compute_to_communication(double bits) {
  return calculated([bits] {
    const planning::BspMachine machine = published_machine(64);
    const planning::SortProblem sort{.keys = 1e7, .nodes = 64, .key_bits = bits};
    const planning::Overlap up = sort_overlap(sort, min_run_log2(machine, bits), std::nullopt);
    return sort_operations(sort) / sort_communication_ns(machine, sort, up);
  });
}

}  // namespace

Source highway_source() {
  return {
      "highway",
      "Gourlay et al., \"Supporting highly parallel computing with a high bandwidth optical interconnect\"",
      {calibrated(
           {"B_optical on 64 nodes, Gb/s", within(98.4, 0.05), highway_budget("link.bandwidth_gbps", 64)}),
       derived({"B_optical with whole transceivers", within(98.2, 0.05),
                highway_budget("link.allocated_gbps", 64)}),
       calibrated({"maximum nodes at 1 Gb/s", exactly(235), highway_budget("largest.nodes", 64)}),
       derived({"maximum nodes at 0.5 Gb/s", exactly(261),
                calculated([] { return planning::max_nodes({}, 0.5); })}),
       calibrated({"L_optical on 235 nodes, ns", within(412, 0.5), highway_budget("link.latency_ns", 235)}),
       derived({"minimum B_eff on 64 nodes, Gb/s", within(0.497, 0.0005), effective_gbps(64, {0, 0})}),
       calibrated({"maximum B_eff on 64 nodes, Gb/s", within(98.4, 0.05), effective_gbps(64, {1, 1})}),
       derived({"minimum y for 8-bit keys", exactly(10), minimum_y(64, 8),
                "The paper's example has y = 9, which violates eq. 25"}),
       derived({"minimum y for 16-bit keys", exactly(10), minimum_y(64, 16)}),
       derived({"minimum y for 32-bit keys", exactly(13), minimum_y(64, 32)}),
       derived({"minimum k in the example", exactly(59),
                calculated([] { return min_merge_blocks(published_machine(235), example_sort).value(); }),
                "The paper's example has k = 56, which violates eq. 28"}),
       published({"C_comp in the example, operations", within(1'002'387, 1),
                  calculated([] { return sort_operations(example_sort); })}),
       published({"B_eff in the example, bits per operation", within(0.8998, 0.0001),
                  effective_gbps(235, example_overlap())}),
       derived({"C_comm in the example, operations", within(594'000, 500), calculated([] {
                  return sort_communication_ns(published_machine(235), example_sort, example_overlap());
                }),
                "The paper's 635,094 does not follow from its equations"}),
       derived({"C_comp / C_comm on 64 nodes, 16-bit keys", within(1.9, 0.05), compute_to_communication(16)}),
       derived(
           {"C_comp / C_comm on 64 nodes, 32-bit keys", within(0.9, 0.05), compute_to_communication(32)})}};
}

}  // namespace lightloom::validation
