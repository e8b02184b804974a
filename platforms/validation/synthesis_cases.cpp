#include <array>
#include <bit>

#include <fmt/core.h>

#include "lightloom/models/planning/switches/thesis_synthesis.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/models/topology/renumbering.hpp"
#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

struct ThesisColumn {
  std::uint32_t radix;
  int group_pairs;
  int min_switches;
  std::string_view erratum;
};

constexpr std::array<ThesisColumn, 7> thesis_table{{{2, 16, 8},
                                                    {4, 80, 4},
                                                    {6, 176, 3},
                                                    {8, 233, 2},
                                                    {10, 176, 2},
                                                    {12, 88, 2, "The thesis's selection takes 4 switches"},
                                                    {16, 1, 1}}};

std::vector<topology::Topology> thesis_pair() { return {topology::hypercube(4), topology::torus({4, 4})}; }

Measurement thesis_count(std::uint32_t radix, std::uint64_t planning::ThesisCounts::* count) {
  return planned([=] {
    return static_cast<double>(planning::synthesise_by_thesis(thesis_pair(), radix).counts.*count);
  });
}

double switches_for(const std::vector<topology::Topology>& topologies, std::uint32_t radix) {
  return static_cast<double>(planning::synthesise(topologies, radix).switches.size());
}

double switches_once_renumbered() {
  std::vector<topology::Topology> pair = thesis_pair();
  pair[1] = renumbered(pair[1], topology::closest_numberings(pair)[1]);
  return switches_for(pair, 8);
}

}  // namespace

Source synthesis_source() {
  Source source{"synthesis",
                "Pan, \"Crosspoint Switches for Reconfigurable Networks\": hypercube:4 to torus:4x4"};
  source.cases.push_back(
      published({"link deltas", exactly(64), thesis_count(2, &planning::ThesisCounts::link_deltas)}));
  for (const ThesisColumn& column : thesis_table) {
    source.cases.push_back(
        published({fmt::format("filtered group pairs at radix {}", column.radix), exactly(column.group_pairs),
                   thesis_count(column.radix, &planning::ThesisCounts::candidates)}));
  }
  for (const ThesisColumn& column : thesis_table) {
    // The thesis reports counts for radices that are powers of two. The rest are derived from the links that
    // change.
    const Basis basis = std::has_single_bit(column.radix) ? Basis::published : Basis::derived;
    source.cases.push_back(with_basis(
        basis, {fmt::format("minimum switches at radix {}", column.radix), exactly(column.min_switches),
                planned([&column] { return switches_for(thesis_pair(), column.radix); }),
                std::string(column.erratum)}));
  }
  source.cases.push_back(
      own({"switches with the nodes renumbered", exactly(0), planned(switches_once_renumbered),
           "The thesis reconfigures between two numberings of one graph"}));
  return source;
}

}  // namespace lightloom::validation
