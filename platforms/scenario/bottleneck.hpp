#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace lightloom::scenario {

/// What limited a run.
struct Bottleneck {
  enum class Kind : std::uint8_t { none, resource, protocol, processor };

  Kind kind = Kind::none;
  std::string name;    ///< For a protocol limit, the key to raise.
  std::string reason;  ///< Follows the name in the summary.
  std::string key;     ///< The key to change, if there is one.

  static Bottleneck protocol(const std::string& key, std::string reason) {
    return {Kind::protocol, key, std::move(reason), key};
  }
};

}  // namespace lightloom::scenario
