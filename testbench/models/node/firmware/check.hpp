#pragma once

#include <array>
#include <cstdio>
#include <cstring>

namespace lightloom::testbench {

/// Prints one line of a firmware suite's transcript, which the host compares between processors.
inline void check(bool passed, const char* what) { std::printf("%s: %s\n", passed ? "ok" : "FAILED", what); }

/// The order in which things happened, as one letter for each.
struct EventOrder {
  void mark(char letter) { letters[std::strlen(letters.data())] = letter; }
  /// This also clears the record.
  bool was(const char* expected) {
    const bool same = std::strcmp(letters.data(), expected) == 0;
    letters = {};
    return same;
  }

  std::array<char, 24> letters;
};

}  // namespace lightloom::testbench
