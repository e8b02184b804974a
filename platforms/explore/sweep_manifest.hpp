#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

/// The text of sweep.json.
std::string manifest_text(const Sweep& sweep);

/// Throws std::invalid_argument, naming `file`, for text that is damaged, or of a later format.
Sweep sweep_in_manifest(std::string_view text, const std::filesystem::path& file);

}  // namespace lightloom::explore
