#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "lightloom/models/node/cortex_m/symbol_table.hpp"

namespace lightloom::cortex_m {

inline constexpr std::byte erased_flash{0xff};

/// Returns the flash contents: the file's loadable segments, from address 0 to the end of the last one.
/// Throws BadInput, with the cause, if a node cannot run the file.
std::vector<std::byte> read_flash_image(const std::filesystem::path& elf_file);

/// True if the file is a valid image that was not built on this release's executive.
bool has_other_runtime(const std::filesystem::path& elf_file);

/// Returns the file's functions, or none if it is stripped. Throws BadInput if the file is truncated.
SymbolTable read_symbols(const std::filesystem::path& elf_file);

}  // namespace lightloom::cortex_m
