#pragma once

#include <string>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::report {

std::string list_fabrics(const scenario::Registry& registry);
std::string list_workloads(const scenario::Registry& registry);
std::string list_algorithms(const scenario::Registry& registry);
std::string list_keys(const scenario::Registry& registry);
/// Every value of every preset, with its source.
std::string list_presets();
/// The whole of docs/reference/keys.md.
std::string keys_page(const scenario::Registry& registry);

}  // namespace lightloom::report
