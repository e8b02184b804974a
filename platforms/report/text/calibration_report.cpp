#include "lightloom/platforms/report/text/calibration_report.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/platforms/report/text/text_table.hpp"

namespace lightloom::report {

std::string calibration_text(const scenario::Value& fields) {
  constexpr std::size_t listed_functions = 12;
  const auto number = [&fields](const std::string& name) { return fields.number(name).value_or(0); };
  const auto row = [&number](const char* title, const std::string& figure, const std::string& error) {
    return TextRow{title, fmt::format("{:.0f}", number("native." + figure)),
                   fmt::format("{:.0f}", number("firmware." + figure)),
                   fmt::format("{:+.1f}%", 100 * number(error))};
  };
  std::vector<TextRow> functions{{"Firmware function", "Cycles", "Share"}};
  for (const scenario::Value& each : fields.find("profile")->list()) {
    if (functions.size() > listed_functions) break;
    const double cycles = each.number("cycles").value_or(0);
    functions.push_back({each.text("function"), fmt::format("{:.0f}", cycles),
                         fmt::format("{:.1f}%", 100 * cycles / std::max(1.0, number("firmware.cycles")))});
  }
  std::string text = fmt::format("{} on {}\n\n{}\n{}", fields.text("kernel"), fields.text("fabric"),
                                 aligned({{"", "Native", "Firmware", "Error"},
                                          row("Time (ns)", "time_ns", "error.time"),
                                          row("Cycles of all nodes", "cycles", "error.cycles")},
                                         1, 3),
                                 aligned(functions, 1, 2));
  for (const scenario::Value& failure : fields.find("failures")->list())
    text += fmt::format("FAILED: {}\n", failure.text());
  return text;
}

}  // namespace lightloom::report
