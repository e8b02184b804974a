#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

/// The text of sweep.json.
std::string manifest_text(const Sweep& sweep);

/// Throws BadInput, naming `file`, if the text is damaged or has a later format.
Sweep sweep_in_manifest(std::string_view text, const std::filesystem::path& file);

/// File names and arguments are bytes, which JSON can hold directly only if they are UTF-8.
bool has_only_utf8(const Sweep& sweep);
/// The sweep with U+FFFD in place of the bytes that are not UTF-8, as the manifest's ordinary fields hold it.
Sweep as_utf8(const Sweep& sweep);

}  // namespace lightloom::explore
