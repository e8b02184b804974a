#include "lightloom/platforms/workloads/bsp/bsp_program.hpp"

#include <algorithm>
#include <vector>

namespace lightloom::workloads {
namespace {

/// One superstep over all nodes, in cycles and bytes.
struct SuperstepFigures {
  hal::Cycles w = 0;
  std::uint64_t h_bytes = 0;
  std::optional<double> r;
  std::optional<double> s;
  hal::Cycles exchanged = 0;  ///< When every node had entered the sync and every message had arrived.
  const comm::BspSuperstep* last_to_enter = nullptr;
  std::size_t last_node = 0;

  hal::Cycles compute = 0;
  hal::Cycles communicate = 0;
  hal::Cycles waited = 0;  ///< Part of `communicate`.
  hal::Cycles barrier = 0;

  void add(std::size_t node, const comm::BspSuperstep& step) {
    w = std::max(w, step.entered - step.began - step.waited);
    h_bytes = std::max<std::uint64_t>({h_bytes, step.sent_bytes, step.received_bytes});
    if (step.received_bytes > 0)
      r = std::min(r.value_or(1), static_cast<double>(step.streamed_bytes) / step.received_bytes);
    if (step.sent_bytes > 0)
      s = std::clamp(1 - static_cast<double>(step.late_bytes) / step.sent_bytes, 0.0, s.value_or(1));
    exchanged = std::max({exchanged, step.entered, step.arrived});
    if (last_to_enter == nullptr || step.entered > last_to_enter->entered) {
      last_to_enter = &step;
      last_node = node;
    }
  }
};

using BspLog = std::span<const comm::BspSuperstep>;

/// The critical path runs through the last node to enter each sync. A wait for data is charged to the
/// superstep that sent the data.
std::vector<SuperstepFigures> superstep_figures(std::span<const BspLog> logs) {
  std::vector<SuperstepFigures> steps(logs.front().size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    for (std::size_t node = 0; node < logs.size(); ++node) steps[index].add(node, logs[node][index]);
  }
  for (std::size_t index = 0; index < steps.size(); ++index) {
    SuperstepFigures& step = steps[index];
    const BspLog next =
        index + 1 < steps.size()
            ? logs[steps[index + 1].last_node]
            : *std::ranges::max_element(logs, {}, [](const BspLog& log) { return log.back().resumed; });
    const comm::BspSuperstep& last = *step.last_to_enter;
    const hal::Cycles passed = std::max(next[index].passed, step.exchanged);
    step.compute = last.entered - last.began - last.waited;
    step.barrier = passed - step.exchanged;
    step.waited = index + 1 < steps.size() ? next[index + 1].waited : 0;
    step.communicate =
        step.exchanged - last.entered + std::max(next[index].resumed, passed) - passed + step.waited;
  }
  return steps;
}

class BspReport {
 public:
  BspReport(scenario::Result& result, std::uint32_t word_bytes,
            const std::optional<planning::BspMachine>& machine)
      : result_(result),
        word_bytes_(word_bytes),
        machine_(machine),
        cycle_(core::from_ns(1e3 / result.scenario.number("node.clock_mhz").value())) {}

  void write(std::span<const SuperstepFigures> steps, core::NodeId nodes) {
    hal::Cycles communicate = 0;
    hal::Cycles waited = 0;
    hal::Cycles barrier = 0;
    for (const SuperstepFigures& step : steps) {
      communicate += step.communicate;
      waited += step.waited;
      barrier += step.barrier;
      add_row(step, nodes);
    }
    // This includes the kernels' work after their last sync.
    const double compute_ns = result_.time_ns - ns(communicate + barrier);
    result_.own_fields.set("bsp.compute_ns", compute_ns)
        .set("bsp.communicate_ns", ns(communicate))
        .set("bsp.barrier_ns", ns(barrier))
        .set("bsp.waited_ns", ns(waited))
        .set("bsp.ratio", communicate > 0 ? scenario::Value(compute_ns / ns(communicate)) : scenario::Value())
        .set("bsp.supersteps", std::move(rows_));
    result_.remarks.push_back(
        {"bsp", fmt::format("{:.0f} ns computation + {:.0f} communication + {:.0f} barrier", compute_ns,
                            ns(communicate), ns(barrier))});
    for (std::string& line : lines_) result_.remarks.push_back({"", std::move(line)});
    if (steps.size() > max_lines)
      result_.remarks.push_back({"", fmt::format("and {} more supersteps", steps.size() - max_lines)});
    if (!machine_) return;
    result_.own_fields.set("bsp.model.communicate_ns", model_ns_)
        .set("bsp.model.cluster_communicate_ns", cluster_ns_);
    result_.remarks.push_back(
        {"model",
         fmt::format(
             "closed form for these h, r and s: {:.0f} ns communication{}", model_ns_,
             waited > 0 ? fmt::format(", excluding {:.0f} ns of waiting for data", ns(waited)) : "")});
    result_.remarks.push_back(
        {"", fmt::format("closed form for a switched cluster: {:.0f} ns communication", cluster_ns_)});
  }

 private:
  static constexpr std::size_t max_lines = 6;

  double ns(hal::Cycles cycles) const { return core::to_ns(cycles * cycle_); }

  void add_row(const SuperstepFigures& step, core::NodeId nodes) {
    const std::uint64_t h = (step.h_bytes + word_bytes_ - 1) / word_bytes_;
    const planning::Overlap overlap{step.r.value_or(0), step.s.value_or(0)};
    scenario::Value& row = rows_.emplace_back();
    row.set("w", step.w).set("h", h).set("h_bytes", step.h_bytes).set("r", overlap.r).set("s", overlap.s);
    row.set("compute_ns", ns(step.compute))
        .set("communicate_ns", ns(step.communicate))
        .set("barrier_ns", ns(step.barrier));
    if (lines_.size() < max_lines) {
      lines_.push_back(fmt::format("superstep {}: w {} cycles, h {} words, r {:.3f}, s {:.3f}", rows_.size(),
                                   step.w, h, overlap.r, overlap.s));
    }
    if (!machine_) return;
    const double bits = 8 * static_cast<double>(step.h_bytes);
    const double model_ns = bits > 0 ? planning::effective_channel(*machine_, overlap).transfer_ns(bits) : 0;
    row.set("model_communicate_ns", model_ns);
    model_ns_ += model_ns;
    if (bits > 0) cluster_ns_ += planning::cluster_pair({}, nodes).transfer_ns(bits);
  }

  scenario::Result& result_;
  std::uint32_t word_bytes_;
  std::optional<planning::BspMachine> machine_;
  core::Time cycle_;
  scenario::Value::List rows_;
  std::vector<std::string> lines_;
  double model_ns_ = 0;
  double cluster_ns_ = 0;
};

}  // namespace

comm::BspBuffers reserve_bsp(node::NodeMemory& memory, const BspRequirements& needs) {
  // Each operation needs a record plus its padding or its range. A received operation also needs an envelope.
  constexpr std::size_t record_bytes = sizeof(comm::BspRecord) + 8;
  const std::size_t outbox = needs.operations_out * record_bytes + needs.bytes_out;
  return {memory.reserve<std::byte>(outbox), memory.reserve<std::uint64_t>(outbox / sizeof(comm::BspRecord)),
          memory.reserve<std::byte>(outbox),
          memory.reserve<std::byte>(needs.operations_in * (sizeof(hal::Envelope) + record_bytes) +
                                    needs.bytes_in),
          memory.reserve<comm::BspSuperstep>(needs.supersteps)};
}

BspProgram::BspProgram(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                       std::uint32_t word_bytes)
    : nodes_(fabric.nodes()), word_bytes_(word_bytes) {
  if (const auto* streaming = dynamic_cast<const StreamingDesign*>(&fabric))
    machine_ = streaming->bsp_machine(scenario);
}

std::string BspProgram::verify(std::span<node::NodeMemory> memories, scenario::Result& result) const {
  std::vector<BspLog> logs;
  logs.reserve(memories.size());
  for (node::NodeMemory& memory : memories) {
    const auto& buffers = memory.view().job<comm::BspBuffers>();
    logs.emplace_back(memory.checked(buffers.log, buffers.supersteps).first(buffers.supersteps));
    if (logs.back().size() != logs.front().size()) return "the nodes logged different numbers of supersteps";
  }
  BspReport(result, word_bytes_, machine_).write(superstep_figures(logs), nodes_);
  return check(memories, result);
}

}  // namespace lightloom::workloads
