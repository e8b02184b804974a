#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/node/cortex_m/loader.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"

namespace lightloom::testbench {

inline const std::filesystem::path built_in_images = LIGHTLOOM_BUILD_DIR "/share/lightloom/firmware";

/// The path of an image that testbench/CMakeLists.txt builds.
inline std::string test_image(const std::string& name) {
  return LIGHTLOOM_BUILD_DIR "/testbench/" + name + ".elf";
}

inline scenario::Registry registry_with_unicorn() {
  scenario::Registry registry = systems::built_in_registry();
  registry.cortex_m3 = cortex_m::firmware_loader(built_in_images);
  return registry;
}

inline std::string as_firmware(const std::string& elf) { return " node.cpu=cortex-m3 node.firmware=" + elf; }

/// A system whose nodes run `kernel`, or the firmware that `settings` name, on 4 KiB of zeros.
struct BareSystem {
  explicit BareSystem(const std::string& settings, rt::Kernel kernel = nullptr)
      : system(sc_core::sc_gen_unique_name("system"),
               plan_with(settings, std::make_unique<BareKernel>(kernel), registry_with_unicorn())) {}

  template <class Job>
  Job& job(core::NodeId node = 0) {
    return system.memory(node).view().job<Job>();
  }
  scenario::Result require_passed() {
    scenario::Result result = system.result();
    BOOST_TEST_REQUIRE(result.passed(), (result.passed() ? "" : result.failures.front()));
    return result;
  }

  systems::System system;
};

inline const std::string two_nodes = "fabric.kind=pops fabric.d=1 fabric.g=2";

}  // namespace lightloom::testbench
