#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::scenario {

enum class KeyType : std::uint8_t {
  integer,
  number,
  tolerance,  ///< A number, or {min, typ, max}.
  boolean,
  choice,
  text,
  file,
  list,  ///< An array in a file; comma-separated on the command line.
};

/// The single declaration of a scenario key. Parsing, error messages, `lightloom list` and
/// docs/reference/keys.md are derived from it. A quantity's name ends in its unit. A name that ends in ".*"
/// matches every key under that prefix.
struct Key {
  std::string_view name;
  KeyType type;
  /// The default as a user would type it, or empty if there is none.
  LIGHTLOOM_RENAMED_MEMBER(std::string_view, default_value, fallback, );
  std::string_view help;
  double min = 0;
  double max = 0;
  /// A space-separated list of a choice's values, or of the words that are allowed in place of a number.
  std::string_view words;

  static constexpr Key integer(std::string_view name, std::string_view default_value, double min, double max,
                               std::string_view help, std::string_view words = {}) {
    return {name, KeyType::integer, {default_value}, help, min, max, words};
  }
  static constexpr Key number(std::string_view name, std::string_view default_value, double min, double max,
                              std::string_view help, std::string_view words = {}) {
    return {name, KeyType::number, {default_value}, help, min, max, words};
  }
  static constexpr Key tolerance(std::string_view name, std::string_view default_value, double min,
                                 double max, std::string_view help, std::string_view words = {}) {
    return {name, KeyType::tolerance, {default_value}, help, min, max, words};
  }
  static constexpr Key choice(std::string_view name, std::string_view default_value, std::string_view words,
                              std::string_view help) {
    return {name, KeyType::choice, {default_value}, help, 0, 0, words};
  }
  static constexpr Key boolean(std::string_view name, std::string_view default_value, std::string_view help) {
    return {name, KeyType::boolean, {default_value}, help, 0, 0, {}};
  }
  static constexpr Key text(std::string_view name, std::string_view default_value, std::string_view help) {
    return {name, KeyType::text, {default_value}, help, 0, 0, {}};
  }
  static constexpr Key list(std::string_view name, std::string_view default_value, std::string_view help) {
    return {name, KeyType::list, {default_value}, help, 0, 0, {}};
  }
  static constexpr Key file(std::string_view name, std::string_view help) {
    return {name, KeyType::file, {}, help, 0, 0, {}};
  }

  /// Describes the allowed values, as in "a whole number from 1 to 1024".
  std::string allowed() const;
  bool covers(std::string_view given_name) const;
};

/// Returns `given_name` in the spelling of its key in `known`, as in fabric.fibre_m for fabric.fiber_m. The
/// part that matches a "*" is left unchanged, as is a name that matches no key.
std::string declared_key_name(std::string_view given_name, std::span<const Key> known);

}  // namespace lightloom::scenario
