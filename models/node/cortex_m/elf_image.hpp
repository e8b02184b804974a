#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace lightloom::cortex_m {

inline constexpr std::byte erased_flash{0xff};

/// What a programmer would write to flash: the file's loadable segments, from address 0 to the end of the
/// last. Throws BadInput, with the cause, for a file that a node cannot run.
std::vector<std::byte> read_flash_image(const std::filesystem::path& elf_file);

}  // namespace lightloom::cortex_m
