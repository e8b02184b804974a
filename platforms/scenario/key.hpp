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

/// The one declaration of a scenario key. Parsing, errors, `lightloom list` and docs/keys.md come from it.
/// A quantity's name ends in its unit. A name that ends in ".*" stands for every key under it.
struct Key {
  std::string_view name;
  KeyType type;
  /// As a user would type it. Empty if there is none.
  LIGHTLOOM_RENAMED_MEMBER(std::string_view, default_value, fallback, );
  std::string_view help;
  double min = 0;
  double max = 0;
  /// Separated by spaces: a choice's values, or the words that may stand in place of a number.
  std::string_view words;

  /// As in "a whole number from 1 to 1024".
  std::string allowed() const;
  bool covers(std::string_view given_name) const;
};

/// `given_name` as its key among `known` spells it, as in fabric.fibre_m for fabric.fiber_m. The part that
/// stands for a "*" is the user's own, and stays. So does a name that no key has.
std::string declared_key_name(std::string_view given_name, std::span<const Key> known);

}  // namespace lightloom::scenario
