#pragma once

#include <cstdio>

namespace lightloom::testbench {

/// Prints one line of a firmware suite's transcript, which the host compares between processors.
inline void check(bool passed, const char* what) { std::printf("%s: %s\n", passed ? "ok" : "FAILED", what); }

}  // namespace lightloom::testbench
