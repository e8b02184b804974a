#pragma once

#include <filesystem>

#include "lightloom/models/node/processor.hpp"

namespace lightloom::cortex_m {

/// For scenario::Registry::cortex_m3. `images` is the folder that holds each kernel's NAME.elf.
node::FirmwareLoader firmware_loader(std::filesystem::path images);

/// Where the build and the installation put the images, seen from the running program's own folder.
std::filesystem::path images_of_this_program();

}  // namespace lightloom::cortex_m
