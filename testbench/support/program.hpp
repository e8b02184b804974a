#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::testbench {

/// What a run of the program produced. The accessors take a dotted name, and throw if the JSON lacks it.
struct Outcome {
  int exit_status = 0;
  std::string out;
  std::string err;
  scenario::Value json;

  const scenario::Value& field(std::string_view path) const;
  double number(std::string_view path) const;
  std::string text(std::string_view path) const;
  bool flag(std::string_view path) const;
  const scenario::Value::List& list(std::string_view path) const;
  /// Returns whether standard output or standard error contains `words`.
  bool says(std::string_view words) const;
  /// Returns whether one of the result's `warnings` contains `words`.
  bool warns(std::string_view words) const;
};

/// Runs the program in the scratch folder. Spaces separate the arguments.
Outcome lightloom(std::string_view arguments);
Outcome lightloom(const std::vector<std::string>& arguments);

/// Runs `lightloom run SETTINGS --json`, and accepts any exit status.
Outcome run(std::string_view settings);
/// Like `run`, but requires exit status 0 and verified data.
Outcome run_verified(std::string_view settings);
/// Like `run`, but requires exit status 0 and that every message was delivered. For runs without data.
Outcome run_delivered(std::string_view settings);
/// Checks that `lightloom ARGUMENTS` exits 2, prints no result, and has each of `words` in its message.
void check_refused(std::string_view arguments, std::initializer_list<std::string_view> words);

/// Returns this process's temporary folder, which is removed at exit.
const std::filesystem::path& scratch();
void write_file(const std::filesystem::path& in_scratch, std::string_view content);
std::string read_file(const std::filesystem::path& in_scratch);
std::filesystem::path source_path(const std::filesystem::path& relative_path);

}  // namespace lightloom::testbench
