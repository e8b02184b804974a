#pragma once

#include <span>

#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {

std::vector<Source> published_sources();

/// Measures every case, using all cores. Returns the fields that `validate --json` prints, which
/// docs/reference/validation.md lists.
scenario::Value validate(const scenario::Registry& registry, std::span<const Source> sources);

/// Formats the result of `validate` as a text table.
std::string validation_text(const scenario::Value& fields);

}  // namespace lightloom::validation
