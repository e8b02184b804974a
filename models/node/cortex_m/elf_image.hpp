#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace lightloom::cortex_m {

inline constexpr std::byte erased_flash{0xff};

/// Returns the flash contents: the file's loadable segments, from address 0 to the end of the last one.
/// Throws BadInput, with the cause, if a node cannot run the file.
std::vector<std::byte> read_flash_image(const std::filesystem::path& elf_file);

}  // namespace lightloom::cortex_m
