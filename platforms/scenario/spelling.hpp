#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lightloom::scenario {

/// Whether two lower-case names are equal apart from British or American spelling, as grid-neighbour and
/// grid-neighbor are.
bool same_apart_from_spelling(std::string_view one, std::string_view other);

/// The name in `declared` that matches `name` in either spelling, or `name` itself if none matches.
std::string declared_spelling(std::string_view name, std::span<const std::string> declared);

}  // namespace lightloom::scenario
