#include "lightloom/platforms/report/html/usage_maps.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "lightloom/platforms/report/html/page_data.hpp"

namespace lightloom::report {
namespace {

constexpr std::size_t max_cells_per_side = 64;

/// The resources of one kind, represented by the busiest at each location.
struct ResourceKind {
  std::string_view name;
  std::size_t resources = 0;
  std::vector<const core::ResourceUse*> busiest;
  std::map<std::string_view, std::size_t> places;
};

void keep_busier(const core::ResourceUse*& kept, const core::ResourceUse* other) {
  if (other != nullptr && (kept == nullptr || other->busy > kept->busy)) kept = other;
}

/// Splits a name into a kind and a location, as in "link 5 to 6", "link 5->6" or "busiest link from array 5".
std::pair<std::string_view, std::string_view> kind_and_place(std::string_view name) {
  const std::size_t gap = name.starts_with("busiest ") ? name.rfind(' ') : name.find(' ');
  if (gap == std::string_view::npos) return {name, ""};
  const std::string_view rest = name.substr(gap + 1);
  // A router's name, from a file, may hold spaces.
  const std::size_t far_end = rest.find(" to ");
  return {name.substr(0, gap),
          rest.substr(0, far_end != std::string_view::npos ? far_end : rest.find_first_of(" -"))};
}

std::size_t row_length(std::size_t places) {
  const auto root = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(places))));
  for (std::size_t length = root; length <= 2 * root; ++length) {
    if (places % length == 0) return length;
  }
  return root;
}

scenario::Value usage_map(const ResourceKind& kind, core::Time span) {
  const auto blocks = [](std::size_t count, std::size_t size) { return (count + size - 1) / size; };
  const std::size_t length = row_length(kind.busiest.size());
  const std::size_t step = blocks(length, max_cells_per_side);
  const std::size_t columns = blocks(length, step);
  const std::size_t rows = blocks(blocks(kind.busiest.size(), length), step);
  std::vector<const core::ResourceUse*> cells(columns * rows);
  for (std::size_t place = 0; place < kind.busiest.size(); ++place)
    keep_busier(cells[place / length / step * columns + place % length / step], kind.busiest[place]);

  scenario::Value::List shares(cells.size());
  scenario::Value::List names(cells.size());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] == nullptr) continue;
    const core::Time busy = cells[index]->busy;
    shares[index] =
        shortened(static_cast<double>(busy) / static_cast<double>(std::max({span, busy, core::Time{1}})));
    names[index] = cells[index]->name;
  }
  return scenario::Value()
      .set("kind", kind.name)
      .set("resources", kind.resources)
      .set("columns", columns)
      .set("rows", rows)
      .set("step", step)
      .set("row_length", length)
      .set("shares", std::move(shares))
      .set("names", std::move(names));
}

}  // namespace

scenario::Value::List usage_maps(std::span<const core::ResourceUse> uses, core::Time span) {
  std::vector<ResourceKind> kinds;
  for (const core::ResourceUse& use : uses) {
    const auto [name, place] = kind_and_place(use.name);
    auto kind = std::ranges::find(kinds, name, &ResourceKind::name);
    if (kind == kinds.end()) kind = kinds.insert(kind, {name});
    const std::size_t index = kind->places.emplace(place, kind->places.size()).first->second;
    kind->busiest.resize(kind->places.size());
    keep_busier(kind->busiest[index], &use);
    ++kind->resources;
  }
  scenario::Value::List maps;
  for (const ResourceKind& kind : kinds) maps.push_back(usage_map(kind, span));
  return maps;
}

}  // namespace lightloom::report
