#include <fmt/core.h>

#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

Measurement pops_slots(int d, int g, std::string_view settings) {
  return simulated("slots", fmt::format("fabric.kind=pops fabric.d={} fabric.g={} {}", d, g, settings));
}

PublishedCase torus_all_to_all(int side, int dims, std::string_view algorithm, int slots,
                               std::string erratum = "") {
  return {fmt::format("all-to-all on ST({},{}), {}, slots", side, dims, algorithm), exactly(slots),
          simulated("slots", fmt::format("fabric.kind=sparse-torus fabric.side={} fabric.dims={} "
                                         "workload.kind=all-to-all workload.algorithm={}",
                                         side, dims, algorithm)),
          std::move(erratum)};
}

}  // namespace

Source pops_source() {
  return {
      "pops",
      "Latt, Kaneko and Shinoda, \"Parallel Computation of Data Summation for Multiple Problem Spaces on "
      "Partitioned Optical Passive Stars Network\"",
      {published({"2 transpose sums on POPS(16,16), slots", exactly(16),
                  pops_slots(16, 16, "workload.algorithm=transpose workload.problems=2")}),
       published(
           {"2 paired sums on POPS(16,16), slots", exactly(8),
            pops_slots(16, 16, "workload.algorithm=paired workload.problems=2"),
            "The count holds, but routing (4) leaves the network, and (6) and (7) put g/2 senders on one "
            "coupler"}),
       published({"64 paired sums on POPS(16,16), slots", exactly(256),
                  pops_slots(16, 16, "workload.algorithm=paired workload.problems=64")}),
       own({"64 pipelined sums on POPS(16,16), slots", at_most(72),
            pops_slots(16, 16, "workload.algorithm=pipelined workload.problems=64")}),
       published({"batched sum of 1024 items on POPS(16,16), slots", exactly(17),
                  pops_slots(16, 16, "workload.algorithm=batched workload.items=1024")}),
       derived({"batched sum of 768 items on POPS(16,16), slots", exactly(17),
                pops_slots(16, 16, "workload.algorithm=batched workload.items=768"),
                "The paper's (N/n) log g + 1 gives 13, and holds only where 2n divides N"}),
       published({"large-group sum on POPS(32,8), slots", exactly(9),
                  pops_slots(32, 8, "workload.algorithm=large-group")}),
       derived(
           {"broadcast on POPS(16,16), slots", exactly(1), pops_slots(16, 16, "workload.kind=broadcast")}),
       derived({"permutation on POPS(16,4), slots", at_most(8),
                pops_slots(16, 4, "workload.kind=permute workload.permutation=bit-complement")}),
       derived({"permutation on POPS(1,16), slots", exactly(1), pops_slots(1, 16, "workload.kind=permute")}),
       own({"all-to-all on POPS(16,16), slots", at_most(256),
            pops_slots(16, 16, "workload.kind=all-to-all")}),
       own({"all-to-all on POPS(7,3), slots", at_most(49), pops_slots(7, 3, "workload.kind=all-to-all")})}};
}

Source sparse_torus_source() {
  return {"sparse-torus",
          "Leppänen and Penttonen, \"Sparse Networks: balance of processing and communication\"",
          {derived(torus_all_to_all(8, 2, "greedy", 11)), derived(torus_all_to_all(64, 2, "greedy", 95)),
           published(torus_all_to_all(3, 4, "greedy", 12)), derived(torus_all_to_all(2, 4, "greedy", 5)),
           derived(torus_all_to_all(
               8, 3, "greedy", 35,
               "The paper claims fewer than p/2 = 32 slots, but the link capacity requires 35")),
           derived(torus_all_to_all(4, 4, "greedy", 33)), derived(torus_all_to_all(8, 4, "greedy", 241)),
           derived(torus_all_to_all(32, 3, "greedy", 527)), own(torus_all_to_all(3, 4, "packed", 11)),
           own(torus_all_to_all(2, 4, "packed", 4))}};
}

}  // namespace lightloom::validation
