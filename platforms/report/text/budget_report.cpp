#include "lightloom/platforms/report/text/budget_report.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::report {
namespace {

class BudgetSheet {
 public:
  explicit BudgetSheet(const scenario::Result& result) : result_(result), fields_(result.fields) {}

  std::string write() {
    text_ = fmt::format("budget of {}, {} nodes: {}\n", fields_.text("fabric"), *fields_.number("nodes"),
                        fields_.text("status"));
    for (const auto& [name, path] : std::get<scenario::Value::Record>(fields_.find("paths")->content()))
      itemise(name, path);
    text_ += '\n';
    for (const scenario::Result::Remark& remark : result_.remarks) line(remark.topic, remark.text);
    const std::optional<double> least = fields_.number("least_laser_dbm");
    line("least", least ? fmt::format("a laser of {:.2f} dBm closes every path", *least)
                        : "no laser power closes every path");
    if (fields_.find("largest.keys") != nullptr) largest();
    line("lasers", laser_summary(fields_));
    list("left out", fields_.texts("leaves_out"));
    list("for runs", fields_.texts("ignored"));
    for (const std::string& warning : fields_.texts("warnings")) line("warning", warning);
    for (const std::string& failure : result_.failures) line("FAILED", failure);
    bool first = true;
    for (const std::string& remedy : fields_.texts("remedies"))
      line(std::exchange(first, false) ? "to mend" : "or", remedy);
    return text_;
  }

 private:
  /// The elements of one name, which an amplified path repeats.
  struct Item {
    std::string name;
    std::string kind;
    double db = 0;
    std::size_t count = 0;
  };

  void itemise(const std::string& name, const scenario::Value& path) {
    std::vector<Item> items;
    for (const scenario::Value& loss : std::get<scenario::Value::List>(path.find("losses")->content())) {
      const Item met{loss.text("name"), loss.text("kind")};
      auto item = std::ranges::find_if(
          items, [&](const Item& each) { return each.name == met.name && each.kind == met.kind; });
      if (item == items.end()) item = items.insert(item, met);
      item->db += *loss.number("db");
      ++item->count;
    }
    text_ += fmt::format("\n  {} path, at the weak corner\n", name);
    row("laser", *path.number("laser_dbm"), "dBm");
    for (const Item& item : items) {
      row(item.count == 1 ? item.name : fmt::format("{} x {}", item.name, item.count),
          item.kind == "gain" ? item.db : 0 - item.db, "dB  " + item.kind);
    }
    row("received", *path.number("received_dbm"),
        fmt::format("dBm, after {:.2f} dB in all", *path.number("loss_db")));
    const std::optional<double> overload = path.number("overload_dbm");
    row("at the detector", *path.number("detector_dbm"),
        fmt::format("dBm, and up to {:.2f} at the strong corner{}", *path.number("strongest_dbm"),
                    overload ? fmt::format("; overload at {:.2f}", *overload) : ""));
    if (const std::optional<double> crosstalk = path.number("crosstalk_db"))
      row("crosstalk", *crosstalk, "dB of the signal");
    text_ += fmt::format("    {}\n", budget_verdict(path));
  }

  void largest() {
    const std::optional<double> value = fields_.number("largest.value");
    const std::string keys = scenario::joined(fields_.texts("largest.keys"), " = ");
    if (!value) return line("largest", fmt::format("no value of {} closes with this laser", keys));
    line("largest", fmt::format("{} = {} closes with this laser, with {} nodes; {}", keys, *value,
                                *fields_.number("largest.nodes"), fields_.text("largest.limit")));
  }

  void list(std::string_view topic, std::span<const std::string> items) {
    constexpr std::size_t items_per_line = 3;
    for (std::size_t first = 0; first < items.size(); first += items_per_line) {
      line(first == 0 ? topic : "",
           scenario::joined(items.subspan(first, std::min(items_per_line, items.size() - first))));
    }
  }
  void row(std::string_view name, double value, std::string_view rest) {
    text_ += fmt::format("    {:<24}{:>8.2f} {}\n", name, value, rest);
  }
  void line(std::string_view topic, std::string_view text) {
    text_ += fmt::format("  {:<10}{}\n", topic, text);
  }

  const scenario::Result& result_;
  const scenario::Value& fields_;
  std::string text_;
};

}  // namespace

std::string budget_text(const scenario::Result& result) { return BudgetSheet(result).write(); }

std::string budget_verdict(const scenario::Value& path) {
  const auto is = [&path](std::string_view flag) { return std::get<bool>(path.find(flag)->content()); };
  const std::optional<double> margin = path.number("margin_db");
  if (is("overloads")) {
    return fmt::format("OVERLOADS by {:.2f} dB: {:.2f} dBm reaches a receiver that takes {:.2f} dBm",
                       *path.number("overload_db"), *path.number("strongest_dbm"),
                       *path.number("overload_dbm"));
  }
  const double ber = *path.number("ber");
  return fmt::format(
      "{}, BER {}: {}",
      margin
          ? fmt::format("sensitivity {:.2f} dBm, margin {:.2f} dB", *path.number("sensitivity_dbm"), *margin)
          : "no power reaches the target",
      ber < 1e-99 ? "below 1e-99" : fmt::format("{:.1e}", ber), is("closes") ? "closes" : "DOES NOT CLOSE");
}

std::string laser_summary(const scenario::Value& fields) {
  const scenario::Value* gated = fields.find("energy.lasers_gated");
  if (gated == nullptr) return "none";
  const std::optional<double> mean = fields.number("energy.mean_lasers_lit");
  const std::string lit =
      std::get<bool>(gated->content())
          ? fmt::format("gated: at most {:.0f} lit{}", *fields.number("energy.lasers_lit"),
                        mean ? fmt::format(", {:.2f} on average", *mean) : "")
          : "always on";
  return fmt::format("{:.0f}, {}; peak {:.4g} W at the wall plug", *fields.number("energy.lasers"), lit,
                     *fields.number("energy.laser_w"));
}

}  // namespace lightloom::report
