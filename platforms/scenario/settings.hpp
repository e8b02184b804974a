#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/key.hpp"

namespace lightloom::scenario {

/// A value as the user gave it. A list, and {min, typ, max}, have several items.
struct Setting {
  std::vector<std::string> items;
  std::string place;             ///< As in "file.toml:3". Empty for the command line.
  std::filesystem::path folder;  ///< The base of a relative path in the value.
};

/// The user's settings, indexed by dotted key in lower case. Only their syntax has been checked.
struct Settings {
  std::map<std::string, Setting, std::less<>> by_key;
  std::vector<std::filesystem::path> files;

  void load(const std::filesystem::path& toml_file);
  /// Takes "key=value". A value in brackets, braces or quotes is TOML.
  void assign(std::string_view assignment);
  /// Renames keys to the spellings in `known`. An assignment overrides a file in either spelling, but two
  /// spellings of one key are refused if both are in files or both are assignments.
  void use_declared_spellings(std::span<const Key> known);

  /// Parses a command line: at most one TOML file, and assignments that override it.
  static Settings from_arguments(std::span<const std::string> arguments);
};

bool is_assignment(std::string_view argument);

}  // namespace lightloom::scenario
