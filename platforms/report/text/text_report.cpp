#include "lightloom/platforms/report/text/text_report.hpp"

#include "lightloom/platforms/report/text/budget_report.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

class Summary {
 public:
  explicit Summary(const scenario::Result& result) : result_(result), fields_(result.fields) {}

  std::string write() {
    text_ = fmt::format("{} ({}) on {}, {} nodes: {}{}\n{}\n", fields_.text("scenario.workload.kind"),
                        fields_.text("algorithm"), fields_.text("fabric"), number("nodes"), outcome(),
                        is_true("verified") ? ", data verified" : "", bottleneck());
    for (const scenario::Result::Remark& remark : result_.remarks) line(remark.topic, remark.text);
    if (has("slots")) slots();
    line("time", fmt::format("{:.1f} ns", number("time_ns")));
    if (has("processors.computing_ns")) processors();
    messages();
    if (has("budget.loss_db")) budget();
    if (has("energy.total_j")) energy();
    for (const std::string& warning : fields_.texts("warnings")) line("warning", warning);
    for (const std::string& failure : result_.failures) line("FAILED", failure);
    return text_;
  }

 private:
  std::string outcome() const {
    std::string status = fields_.text("status");
    if (!has("budget.loss_db") || is_true("budget.closes")) return status;
    return (status == "ok" ? "" : status + ", ") + "budget does not close";
  }

  std::string bottleneck() const {
    const std::string kind = fields_.text("bottleneck.kind");
    if (kind.empty()) return "";
    const std::string name = fields_.text("bottleneck.name");
    const std::string key = fields_.text("bottleneck.key");
    const std::string advice = key.empty() ? "" : key == name ? "; raise this key" : "; change " + key;
    return fmt::format("bottleneck: {} ({}){}\n", name.empty() ? kind : name,
                       fields_.text("bottleneck.reason"), advice);
  }

  void processors() {
    line("",
         fmt::format(
             "= {:.1f} computing + {:.1f} waiting for the network + {:.1f} for other processors, on node {}",
             number("processors.computing_ns"), number("processors.network_wait_ns"),
             number("processors.peer_wait_ns"), number("processors.busiest")));
  }

  void slots() {
    std::string counted = fmt::format("{} counted", number("slots"));
    if (has("schedule.formula_slots")) {
      counted += fmt::format("; formula {} = {}", fields_.text("schedule.formula"),
                             number("schedule.formula_slots"));
    }
    if (has("schedule.lower_bound"))
      counted += fmt::format("; lower bound {}", number("schedule.lower_bound"));
    line("slots", counted);
    line("slot", fmt::format("{:.1f} ns = {:.1f} work + {:.1f} guard + {:.1f} serialisation + {:.1f} flight",
                             number("slot_ns.total"), number("slot_ns.work"), number("slot_ns.guard"),
                             number("slot_ns.serialisation"), number("slot_ns.flight")));
  }

  void messages() {
    line("messages",
         fmt::format("{} created, {} delivered, {} dropped, {} pending; {} packets sent again",
                     number("messages.created"), number("messages.delivered"), number("messages.dropped"),
                     number("messages.pending"), number("messages.retransmitted")));
    if (has("latency_ns.mean")) {
      line("latency",
           fmt::format("mean {:.1f} ns, p50 {:.1f}, p99 {:.1f}, max {:.1f}", number("latency_ns.mean"),
                       number("latency_ns.p50"), number("latency_ns.p99"), number("latency_ns.max")));
      line("",
           fmt::format("mean = {:.1f} queueing + {:.1f} arbitration + {:.1f} serialisation + {:.1f} flight",
                       number("latency_ns.queueing"), number("latency_ns.arbitration"),
                       number("latency_ns.serialisation"), number("latency_ns.flight")));
      if (number("latency_ns.in_order.mean") > 1.001 * number("latency_ns.mean")) {
        line("in order", fmt::format("mean {:.1f} ns, p50 {:.1f}, p99 {:.1f}, max {:.1f}",
                                     number("latency_ns.in_order.mean"), number("latency_ns.in_order.p50"),
                                     number("latency_ns.in_order.p99"), number("latency_ns.in_order.max")));
      }
    }
    if (number("utilisation.peak") > 0) {
      line("busiest", fmt::format("{}, {:.1f}% of the time", fields_.text("utilisation.busiest"),
                                  100 * number("utilisation.peak")));
    }
  }

  void budget() {
    line("budget", fmt::format("{} path: {:.1f} dBm laser - {:.2f} dB loss = {:.2f} dBm received",
                               fields_.text("budget.path"), number("budget.laser_dbm"),
                               number("budget.loss_db"), number("budget.received_dbm")));
    line("", budget_verdict(*fields_.find("budget")) +
                 (is_true("budget.closes") ? "" : "; see `lightloom budget`"));
    if (number("errors.bit_errors") > 0) {
      line("errors",
           fmt::format("{:.0f} in {:.0f} bits", number("errors.bit_errors"), number("errors.bits")));
    }
  }

  void energy() {
    const double total = number("energy.total_j");
    const auto share = [total](double joules) { return total > 0 ? 100 * joules / total : 0; };
    line("energy", fmt::format("{:.3g} J, {:.0f}% of it static; mean {:.3g} W{}", total,
                               share(number("energy.static_j")), number("energy.mean_w"),
                               has("energy.pj_per_bit")
                                   ? fmt::format("; {:.1f} pJ a delivered bit", number("energy.pj_per_bit"))
                                   : ""));
    std::vector<std::string> parts;
    if (const auto* breakdown =
            std::get_if<scenario::Value::Record>(&fields_.find("energy.breakdown")->content())) {
      for (const auto& [name, joules] : *breakdown) {
        parts.push_back(fmt::format("{} {:.1f}%", name, share(std::get<double>(joules.content()))));
      }
      line("", scenario::joined(parts));
    }
    if (number("energy.lasers") > 0) line("lasers", laser_summary(fields_));
  }

  void line(std::string_view topic, std::string_view text) {
    text_ += fmt::format("  {:<10}{}\n", topic, text);
  }
  bool has(std::string_view path) const { return fields_.number(path).has_value(); }
  double number(std::string_view path) const { return fields_.number(path).value_or(0); }
  bool is_true(std::string_view path) const { return std::get<bool>(fields_.find(path)->content()); }

  const scenario::Result& result_;
  const scenario::Value& fields_;
  std::string text_;
};

}  // namespace

std::string to_text(const scenario::Result& result) { return Summary(result).write(); }

}  // namespace lightloom::report
