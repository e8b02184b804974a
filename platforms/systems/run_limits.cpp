#include "lightloom/platforms/systems/run_limits.hpp"

#include "lightloom/platforms/scenario/memory.hpp"

namespace lightloom::systems {
namespace {

double hardware_bytes(const scenario::FabricDesign& fabric) {
  constexpr double device_bytes = 256;
  constexpr double crosspoint_bytes = 2048;
  const scenario::HardwareCounts counts = fabric.hardware();
  // An optical node has a bank of lasers and one of receivers.
  const std::uint64_t banks = counts.transmitters > 0 ? std::uint64_t{2} * fabric.nodes() : 0;
  const std::uint64_t devices = banks + counts.couplers + counts.optical_routers + counts.electrical_routers;
  return device_bytes * static_cast<double>(devices) +
         crosspoint_bytes * static_cast<double>(counts.crosspoints);
}

double processors_bytes(const RunPlan& plan) {
  if (plan.kernels() == nullptr) return 0;
  constexpr double processor_and_interface_bytes = 1024;
  const core::NodeId nodes = plan.fabric->nodes();
  // The last node has the fewest items, so the estimate is a lower bound.
  const auto job_bytes = static_cast<double>(plan.kernels()->load(nodes - 1).bytes().size());
  const double frame_bytes =
      plan.make_processor ? 0 : static_cast<double>(plan.native_processor().frame_bytes);
  return nodes * (processor_and_interface_bytes + job_bytes + frame_bytes);
}

}  // namespace

void require_within_longest_run(double picoseconds, std::string_view what) {
  if (picoseconds > static_cast<double>(longest_run)) refuse_as_too_long(what);
}

void refuse_as_too_long(std::string_view what) {
  scenario::refuse("{} would last longer than the limit of {:.0f} s of simulated time", what,
                   core::to_seconds(longest_run));
}

void require_memory_for(const scenario::FabricDesign& fabric) {
  scenario::require_memory(hardware_bytes(fabric), fabric.title());
}

void require_memory_for(std::span<const RunPlan> plans) {
  double bytes = 0;
  for (const RunPlan& plan : plans) bytes += hardware_bytes(*plan.fabric) + processors_bytes(plan);
  scenario::require_memory(
      bytes, plans.size() == 1
                 ? fmt::format("{} on {}", plans[0].resolved.text("workload.kind"), plans[0].fabric->title())
                 : fmt::format("a run of {} scenarios together", plans.size()));
}

}  // namespace lightloom::systems
