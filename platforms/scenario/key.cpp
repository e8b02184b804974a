#include "lightloom/platforms/scenario/key.hpp"

#include <fmt/core.h>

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

}  // namespace lightloom::scenario
