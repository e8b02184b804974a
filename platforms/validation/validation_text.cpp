#include <cmath>

#include <fmt/core.h>

#include "lightloom/platforms/report/text/text_table.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/validation/validation.hpp"

namespace lightloom::validation {
namespace {

std::string four_figures(std::optional<double> number) {
  if (!number) return "-";
  return std::abs(*number) >= 1000 ? fmt::format("{:.0f}", *number) : fmt::format("{:.4g}", *number);
}

std::string tolerance_of(const scenario::Value& verdict) {
  if (verdict.flag("at_most")) return "or less";
  const double tolerance = verdict.number("tolerance").value_or(0);
  return tolerance == 0 ? "exact" : fmt::format("{:.3g}", tolerance);
}

}  // namespace

std::string validation_text(const scenario::Value& fields) {
  std::vector<report::TextRow> rows{{"", "expected", "measured", "tolerance", "method", "basis", ""}};
  std::string source;
  std::string notes;
  int errata = 0;
  for (const scenario::Value& verdict : fields.list("cases")) {
    if (verdict.text("source") != source) {
      source = verdict.text("source");
      rows.push_back({fmt::format("\n{}: {}", source, verdict.text("citation"))});
    }
    std::string outcome = verdict.flag("passed") ? "ok" : "FAILED";
    if (const std::string failure = verdict.text("failure"); !failure.empty()) outcome += ": " + failure;
    if (const std::string erratum = verdict.text("erratum"); !erratum.empty()) {
      outcome += fmt::format(" [{}]", ++errata);
      notes += fmt::format("  [{}] {}\n", errata, erratum);
    }
    rows.push_back({"  " + verdict.text("quantity"), four_figures(verdict.number("expected")),
                    four_figures(verdict.number("measured")), tolerance_of(verdict), verdict.text("method"),
                    verdict.text("basis"), outcome});
  }
  if (!notes.empty())
    notes = "\nWhere a source is wrong, the expected figure is the corrected one:\n" + notes;
  std::vector<std::string> bases;
  for (const std::string_view basis : basis_names) {
    const std::optional<double> count = fields.number(fmt::format("passed_by_basis.{}", basis));
    if (count > 0) bases.push_back(fmt::format("{} {}", *count, basis));
  }
  return fmt::format("{}{}\nPassed, by basis: {}\n{} passed, {} failed\n", report::aligned(rows, 1, 3), notes,
                     bases.empty() ? "none" : scenario::joined(bases), four_figures(fields.number("passed")),
                     four_figures(fields.number("failed")));
}

}  // namespace lightloom::validation
