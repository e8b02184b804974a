#include "lightloom/platforms/workloads/traces/chakra_run.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/platforms/workloads/size_only/size_only_run.hpp"
#include "lightloom/platforms/workloads/traces/chakra_rows.hpp"

namespace lightloom::workloads {
namespace {

class ChakraRun final : public SizeOnlyRun {
 public:
  ChakraRun(const std::string& name, ChakraTrace trace, SizeOnlyOptions options, double time_scale)
      : SizeOnlyRun(name, trace.demand, std::move(options)),
        trace_(std::move(trace)),
        time_scale_(time_scale) {}

  std::string algorithm() const override { return "chakra"; }

  std::string finish(scenario::Result& result) override {
    result.own_fields.set("trace.ranks", trace_.ranks.size())
        .set("trace.compute_nodes", trace_.compute_nodes)
        .set("trace.sends", trace_.sends)
        .set("trace.collectives", trace_.collectives.size());
    if (!trace_.collectives.empty()) {
      result.own_fields.set("trace.algorithms", algorithm_names());
      result.remarks.push_back({"algorithm", algorithm_names()});
    }
    if (std::ranges::count(trace_.ranks, false, &ChakraTrace::Rank::keeps_control_dependencies) > 0) {
      result.warn(
          "some control dependencies name nodes that are not in the trace, so those ranks follow only their "
          "data dependencies");
    }
    if (trace_.untimed_compute_nodes > 0) {
      result.warn(fmt::format("{} compute nodes give num_ops but no duration_micros, so they take no time",
                              trace_.untimed_compute_nodes));
    }
    std::string wrong = SizeOnlyRun::finish(result);
    if (result.passed()) add_overlap(result);
    return wrong;
  }

 private:
  void add_streams() override {
    const ChakraRows::Mapping mapping{[this](std::uint32_t rank) { return node_of(rank); },
                                      [this](std::size_t call) { return steps_of(call); }, time_scale_};
    for (std::uint32_t rank = 0; rank < trace_.ranks.size(); ++rank)
      scheduler().add_stream(std::make_shared<ChakraRows>(trace_, rank, mapping));
  }

  /// Until its last node ends, a rank that is not computing can only be waiting for communication.
  void add_overlap(scenario::Result& result) const {
    double compute_ns = 0;
    double exposed_ns = 0;
    double max_exposed_ns = 0;
    const auto ranks = static_cast<double>(trace_.ranks.size());
    for (std::uint32_t rank = 0; rank < trace_.ranks.size(); ++rank) {
      const double computing = core::to_ns(compute_time(node_of(rank)));
      const double exposed = std::max(0.0, core::to_ns(scheduler().finish_of(rank)) - computing);
      compute_ns += computing / ranks;
      exposed_ns += exposed / ranks;
      max_exposed_ns = std::max(max_exposed_ns, exposed);
    }
    result.own_fields.set("trace.compute_ns", compute_ns)
        .set("trace.exposed_communication_ns", exposed_ns)
        .set("trace.max_exposed_communication_ns", max_exposed_ns);
    result.remarks.push_back(
        {"overlap",
         fmt::format("per rank, {:.1f} ns of compute and {:.1f} ns of exposed communication, at most {:.1f}",
                     compute_ns, exposed_ns, max_exposed_ns)});
  }

  ChakraTrace trace_;
  double time_scale_;
};

}  // namespace

std::unique_ptr<scenario::Workload> plan_chakra_run(scenario::Scenario& scenario,
                                                    const scenario::FabricDesign& fabric,
                                                    const std::filesystem::path& input,
                                                    const scenario::Key& time_scale_key) {
  ChakraTrace trace = index_chakra_trace(input);
  if (trace.ranks.size() > fabric.nodes())
    scenario::refuse("{} has {} ranks, and {} has only {} nodes", input.string(), trace.ranks.size(),
                     fabric.title(), fabric.nodes());
  refuse_chakra_cycle(trace);
  for (const ChakraTrace::Rank& rank : trace.ranks) scenario.add_input(rank.file);
  scenario.remark(
      "input", fmt::format("{} has {} ranks, {} compute nodes, {} sends and {} collectives", input.string(),
                           trace.ranks.size(), trace.compute_nodes, trace.sends, trace.collectives.size()));
  SizeOnlyOptions options =
      read_size_only_options(scenario, fabric, trace.demand, read_placements(scenario, fabric));
  const double time_scale = trace.compute_nodes > 0 ? scenario.number(time_scale_key) : 1;
  return std::make_unique<ChakraRun>(input.string(), std::move(trace), std::move(options), time_scale);
}

}  // namespace lightloom::workloads
