#include "lightloom/platforms/report/catalogue.hpp"

#include <vector>

namespace lightloom::report {
namespace {

template <class Kind>
std::string list_kinds(std::string_view key, const std::vector<Kind>& kinds) {
  std::string text = fmt::format("{}\n", key);
  for (const Kind& kind : kinds) text += fmt::format("  {:<15}{}\n", kind.name, kind.help);
  return text;
}

std::vector<scenario::KeyGroup> titled_groups(const scenario::Registry& registry) {
  std::vector<scenario::KeyGroup> groups;
  groups.reserve(registry.shared.size() + registry.fabrics.size() + registry.workloads.size());
  for (const scenario::KeyGroup& group : registry.shared) groups.push_back({group.help, "", group.keys});
  for (const scenario::KeyGroup& kind : registry.fabrics)
    groups.push_back({"fabric.kind=" + kind.name, "", kind.keys});
  for (const scenario::KeyGroup& kind : registry.workloads)
    groups.push_back({"workload.kind=" + kind.name, "", kind.keys});
  std::erase_if(groups, [](const scenario::KeyGroup& group) { return group.keys.empty(); });
  return groups;
}

}  // namespace

std::string list_fabrics(const scenario::Registry& registry) {
  return list_kinds("fabric.kind", registry.fabrics);
}
std::string list_workloads(const scenario::Registry& registry) {
  return list_kinds("workload.kind", registry.workloads);
}

std::string list_keys(const scenario::Registry& registry) {
  std::string text;
  for (const scenario::KeyGroup& group : titled_groups(registry)) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", group.name);
    for (const scenario::Key& key : group.keys) {
      text += fmt::format("  {}{}{}\n      {}. Takes {}.\n", key.name, key.fallback.empty() ? "" : " = ",
                          key.fallback, key.help, key.allowed());
    }
  }
  return text;
}

std::string keys_page(const scenario::Registry& registry) {
  std::string text =
      "# Scenario keys\n\n`lightloom list keys --markdown` writes this page from the keys' declarations. "
      "[Scenarios](scenarios.md) says how to give them.\n";
  for (const scenario::KeyGroup& group : titled_groups(registry)) {
    text += fmt::format("\n## {}\n\n| Key | Default | Meaning | Takes |\n|---|---|---|---|\n", group.name);
    for (const scenario::Key& key : group.keys) {
      text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.fallback, key.help, key.allowed());
    }
  }
  return text;
}

}  // namespace lightloom::report
