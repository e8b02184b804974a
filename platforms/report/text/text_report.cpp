#include "lightloom/platforms/report/text/text_report.hpp"

#include <fmt/core.h>

#include "lightloom/platforms/report/text/budget_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

std::string percentiles(const scenario::LatencyDistribution& ns) {
  return fmt::format("mean {:.1f} ns, p50 {:.1f}, p99 {:.1f}, max {:.1f}", *ns.mean, *ns.p50, *ns.p99,
                     *ns.max);
}

class Summary {
 public:
  explicit Summary(const scenario::Result& result) : result_(result) {}

  std::string write() {
    text_ = fmt::format("{} ({}) on {}, {} nodes: {}{}\n{}\n\n", result_.scenario.text("workload.kind"),
                        result_.algorithm, result_.fabric, result_.nodes, outcome(),
                        result_.verified ? ", data verified" : "", bottleneck(result_.bottleneck));
    for (const scenario::Result::Remark& remark : result_.remarks) line(remark.topic, remark.text);
    for (const scenario::TaskFigures& each : result_.tasks) task(each);
    if (result_.slot_ns) slots(*result_.slot_ns);
    line("time", fmt::format("{:.1f} ns", result_.time_ns));
    if (result_.processors) processors(*result_.processors);
    messages(result_.messages);
    if (result_.latency_ns.mean) latency(result_.latency_ns);
    if (const scenario::Utilisation& use = result_.utilisation; use.peak > 0)
      line("busiest", fmt::format("{}, {:.1f}% of the time", use.busiest, 100 * use.peak));
    if (result_.budget) budget(*result_.budget);
    for (const auto& [topic, text] : link_remarks(result_)) line(topic, text);
    energy(result_.energy);
    for (const std::string& warning : result_.warnings) line("warning", warning);
    for (const std::string& failure : result_.failures) line("FAILED", failure);
    return text_;
  }

 private:
  std::string outcome() const {
    if (!result_.budget || result_.budget->closes) return result_.status;
    return (result_.status == "ok" ? "" : result_.status + ", ") + "budget does not close";
  }

  static std::string bottleneck(const scenario::Bottleneck& limit) {
    const std::string advice = limit.key.empty()         ? ""
                               : limit.key == limit.name ? "; raise this key"
                                                         : "; change " + limit.key;
    return fmt::format("bottleneck: {} ({}){}", limit.label(), limit.reason, advice);
  }

  void processors(const scenario::ProcessorFigures& time) {
    line("", fmt::format(
                 "= {:.1f} computing + {:.1f} waiting for the network + {:.1f} waiting for peers, on node {}",
                 time.computing_ns, time.network_wait_ns, time.peer_wait_ns, time.busiest));
    if (!time.instructions) return;
    line(
        "firmware",
        fmt::format("{} cycles in {} instructions; at most {} bytes of stack and {} of frames per node",
                    time.cycles, *time.instructions, time.max_stack_bytes.value_or(0), time.max_frame_bytes));
  }

  void task(const scenario::TaskFigures& each) {
    line("task",
         fmt::format("{}: worst response {:.1f} us, {}, deadline {:.1f}; jitter {:.1f}; {} jobs, {} missed",
                     each.name, each.worst_response_ns / 1e3,
                     each.bound_ns ? fmt::format("bound {:.1f}", *each.bound_ns / 1e3) : "no bound",
                     each.deadline_ns / 1e3, each.jitter_ns / 1e3, each.jobs, each.missed));
  }

  void slots(const scenario::SlotFigures& ns) {
    std::string counted = fmt::format("{} counted", result_.slots.value_or(0));
    if (const auto& schedule = result_.schedule) {
      if (schedule->formula)
        counted += fmt::format("; formula {} = {}", *schedule->formula, *schedule->formula_slots);
      counted += fmt::format("; lower bound {}", schedule->lower_bound);
    }
    line("slots", counted);
    line("slot",
         fmt::format("{:.1f} ns = {:.1f} work + {:.1f} guard + {:.1f} serialisation{} {:.1f} flight{}",
                     ns.total, ns.work, ns.guard, ns.serialisation, ns.pipelined ? ", pipelined over" : " +",
                     ns.flight, ns.decoding > 0 ? fmt::format(" + {:.1f} decoding", ns.decoding) : ""));
  }

  void messages(const scenario::MessageFigures& count) {
    line("messages",
         fmt::format("{} created, {} delivered, {} dropped, {} pending; {} packets retransmitted",
                     count.created, count.delivered, count.dropped, count.pending, count.retransmitted));
  }

  void latency(const scenario::LatencyFigures& ns) {
    line("latency", percentiles(ns));
    line("", fmt::format("mean = {:.1f} queueing + {:.1f} arbitration + {:.1f} serialisation + {:.1f} flight",
                         *ns.queueing, *ns.arbitration, *ns.serialisation, *ns.flight));
    if (ns.in_order.mean > 1.001 * *ns.mean) line("in order", percentiles(ns.in_order));
  }

  void budget(const scenario::PathBudget& worst) {
    line("budget", fmt::format("{} path: {:.1f} dBm laser - {:.2f} dB loss = {:.2f} dBm received", worst.path,
                               worst.laser_dbm, worst.loss_db, worst.received_dbm));
    if (!worst.route.empty()) line("", "the worst is " + worst.route);
    line("", budget_verdict(worst) + (worst.closes ? "" : "; see `lightloom budget`"));
    const auto& errors = result_.errors;
    if (!errors || errors->bit_errors == 0) return;
    line("errors", fmt::format("{} in {} bits", errors->bit_errors, errors->bits));
    if (!errors->codewords) return;
    line("", fmt::format("of {} codewords, {} were corrected and {} were uncorrectable", *errors->codewords,
                         *errors->corrected_codewords, *errors->uncorrectable_codewords));
  }

  void energy(const scenario::EnergyFigures& used) {
    const auto share = [&used](double joules) { return used.total_j > 0 ? 100 * joules / used.total_j : 0; };
    line("energy",
         fmt::format("{:.3g} J, {:.0f}% of it static; mean {:.3g} W{}", used.total_j, share(used.static_j),
                     used.mean_w, used.pj_per_bit ? fmt::format("; {:.1f} pJ/bit", *used.pj_per_bit) : ""));
    std::vector<std::string> parts;
    parts.reserve(used.breakdown.size());
    for (const auto& [name, joules] : used.breakdown)
      parts.push_back(fmt::format("{} {:.1f}%", name, share(joules)));
    if (!parts.empty()) line("", scenario::joined(parts));
    if (result_.lasers.count > 0) line("lasers", laser_summary(result_.lasers));
  }

  void line(std::string_view topic, std::string_view text) {
    text_ += fmt::format("  {:<10}{}\n", topic, text);
  }

  const scenario::Result& result_;
  std::string text_;
};

}  // namespace

std::string to_text(const scenario::Result& result) {
  scenario::Result shown = result;
  shown.synchronise_fields();
  return Summary(shown).write();
}

}  // namespace lightloom::report
