#include "lightloom/platforms/validation/validation.hpp"

#include <algorithm>
#include <exception>

#include "lightloom/platforms/explore/process_pool.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/phase.hpp"

namespace lightloom::validation {
namespace {

struct CaseInSource {
  const Source& source;
  const PublishedCase& published;
};

std::string measurement_as_json(const Measurement& measurement, const scenario::Registry& registry) {
  try {
    return report::to_json(scenario::Value().set("measured", measurement.take(registry)));
  } catch (const std::exception& error) {
    return report::to_json(scenario::Value().set("failure", error.what()));
  }
}

scenario::Value text_or_null(const std::string& text) { return text.empty() ? scenario::Value() : text; }

scenario::Value verdict_on(const CaseInSource& entry, const explore::ProcessPool::Ending& ending) {
  const scenario::Value answer = report::from_json(ending.answer);
  const std::optional<double> measured = answer.number("measured");
  const Expected& expected = entry.published.expected;
  return scenario::Value()
      .set("source", entry.source.name)
      .set("citation", entry.source.citation)
      .set("quantity", entry.published.quantity)
      .set("method", entry.published.measurement.method)
      .set("basis", basis_names.at(static_cast<std::size_t>(entry.published.basis)))
      .set("expected", expected.value)
      .set("tolerance", expected.tolerance)
      .set("at_most", expected.is_upper_bound)
      .set("measured", measured)
      .set("passed", measured && expected.admits(*measured))
      .set("erratum", text_or_null(entry.published.erratum))
      .set("failure", text_or_null(ending.failure + answer.text("failure")));
}

}  // namespace

std::vector<Source> published_sources() {
  return {pops_source(),      sparse_torus_source(), scopin_source(), highway_source(),
          synthesis_source(), booksim_source(),      link_source()};
}

scenario::Value validate(const scenario::Registry& registry, std::span<const Source> sources) {
  std::vector<CaseInSource> cases;
  for (const Source& source : sources) {
    for (const PublishedCase& published : source.cases) cases.push_back({source, published});
  }

  scenario::Value::List verdicts(cases.size());
  std::size_t passed = 0;
  scenario::Phase phase("validating", 0, cases.size());
  explore::ProcessPool pool;
  for (std::size_t next = 0; next < cases.size() || pool.running() > 0;) {
    if (next < cases.size() && pool.running() < explore::usable_cores()) {
      pool.start(next, [&] { return measurement_as_json(cases[next].published.measurement, registry); });
      ++next;
    } else if (const auto ending = pool.next_ending()) {
      verdicts[ending->tag] = verdict_on(cases[ending->tag], *ending);
      if (verdicts[ending->tag].flag("passed")) ++passed;
      phase.set_done(next - pool.running(), cases.size());
    }
  }
  scenario::Value by_basis;
  for (const std::string_view basis : basis_names) {
    by_basis.set(basis, std::ranges::count_if(verdicts, [basis](const scenario::Value& verdict) {
                   return verdict.text("basis") == basis && verdict.flag("passed");
                 }));
  }
  return scenario::Value()
      .set("schema", 1)
      .set("passed", passed)
      .set("failed", cases.size() - passed)
      .set("passed_by_basis", std::move(by_basis))
      .set("cases", std::move(verdicts));
}

}  // namespace lightloom::validation
