#pragma once

#include <filesystem>

#include "lightloom/models/node/processor.hpp"

namespace lightloom::cortex_m {

/// Creates the loader for scenario::Registry::cortex_m3. `images` is the folder that holds each kernel's
/// NAME.elf.
node::FirmwareLoader firmware_loader(std::filesystem::path images);

/// The folder of firmware images in a build tree or an installation, found relative to the running program.
std::filesystem::path images_of_this_program();

}  // namespace lightloom::cortex_m
