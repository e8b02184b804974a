#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

/// A file that release 0.1.0 shipped or wrote. These files are never edited.
inline std::filesystem::path released(const std::filesystem::path& name) {
  return source_path("testbench/compatibility/release-0.1.0") / name;
}

inline std::vector<std::string> released_lines(const std::filesystem::path& name) {
  return scenario::split(read_file(released(name)), "\n");
}

inline void copy_to_scratch(const std::filesystem::path& name) {
  const std::filesystem::path copy = scratch() / name.filename();
  std::filesystem::remove_all(copy);
  std::filesystem::copy(released(name), copy, std::filesystem::copy_options::recursive);
}

}  // namespace lightloom::testbench
