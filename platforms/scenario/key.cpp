#include "lightloom/platforms/scenario/key.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "lightloom/platforms/scenario/spelling.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {

std::string Key::allowed() const {
  const std::string or_words = words.empty() ? "" : ", or " + joined(split(words, " "), " or ");
  switch (type) {
    case KeyType::integer:
      return fmt::format("a whole number from {:.0f} to {:.0f}{}", min, max, or_words);
    case KeyType::number:
      return fmt::format("a number from {:g} to {:g}{}", min, max, or_words);
    case KeyType::tolerance:
      return fmt::format("a number or {{min, typ, max}}, from {:g} to {:g}{}", min, max, or_words);
    case KeyType::boolean:
      return "true or false";
    case KeyType::choice:
      return "one of " + joined(split(words, " "));
    case KeyType::file:
      return "a file's path";
    case KeyType::list:
      return "a list";
    case KeyType::text:
      break;
  }
  return "text";
}

bool Key::covers(std::string_view given_name) const {
  return name.ends_with(".*") ? given_name.starts_with(name.substr(0, name.size() - 1)) : given_name == name;
}

std::string declared_key_name(std::string_view given_name, std::span<const Key> known) {
  if (std::ranges::any_of(known, [&](const Key& key) { return key.covers(given_name); }))
    return std::string(given_name);
  for (const Key& key : known) {
    if (!key.name.ends_with(".*")) {
      if (same_apart_from_spelling(key.name, given_name)) return std::string(key.name);
      continue;
    }
    const std::string_view table = key.name.substr(0, key.name.size() - 2);
    for (std::size_t dot = given_name.find('.'); dot != std::string_view::npos;
         dot = given_name.find('.', dot + 1)) {
      if (same_apart_from_spelling(table, given_name.substr(0, dot)))
        return std::string(table).append(given_name.substr(dot));
    }
  }
  return std::string(given_name);
}

}  // namespace lightloom::scenario
