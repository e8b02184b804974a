#pragma once

#include <span>

#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {

std::vector<Source> published_sources();

/// Measures every case, on all cores. Gives what `validate --json` prints; docs/validation.md lists the
/// fields.
scenario::Value validate(const scenario::Registry& registry, std::span<const Source> sources);

/// The table that `validate` prints, from those fields.
std::string validation_text(const scenario::Value& fields);

}  // namespace lightloom::validation
