#include "lightloom/models/node/cortex_m/loader.hpp"

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/node/cortex_m/elf_image.hpp"
#include "lightloom/models/node/cortex_m/firmware_processor.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::cortex_m {
namespace {

std::shared_ptr<Image> load_image(const std::filesystem::path& images, const node::FirmwareConfig& firmware) {
  const std::filesystem::path file = firmware.file.value_or(images / (firmware.kernel + ".elf"));
  if (std::error_code error; !firmware.file && !std::filesystem::exists(file, error)) {
    throw BadInput(fmt::format("kernel {} has no image at {}; give one as node.firmware", firmware.kernel,
                               file.string()));
  }
  auto image =
      std::make_shared<Image>(Image{file.stem().string(), read_flash_image(file), firmware.max_instructions,
                                    read_symbols(file), firmware.timed_cycles});
  image->flash.resize(flash_bytes, erased_flash);
  return image;
}

}  // namespace

node::FirmwareLoader firmware_loader(std::filesystem::path images) {
  return [images = std::move(images)](const node::FirmwareConfig& firmware,
                                      const node::ProcessorConfig& config) -> node::ProcessorFactory {
    return [image = load_image(images, firmware), config](
               core::Context& context, node::NetworkInterface& interface, node::NodeMemory& memory) {
      return std::make_unique<FirmwareProcessor>(context, interface, memory, config, image);
    };
  };
}

std::filesystem::path images_of_this_program() {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  return program.parent_path().parent_path() / "share/lightloom/firmware";
}

}  // namespace lightloom::cortex_m
