#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/confined.hpp"

namespace lightloom::testbench {

inline constexpr rlim_t mib = 1 << 20;

inline Caps small_machine() {
#ifdef __SANITIZE_ADDRESS__
  return {.cpu_seconds = 5, .resident_bytes = 512 * mib};
#else
  return {.cpu_seconds = 2, .resident_bytes = 512 * mib, .mapped_bytes = 1024 * mib};
#endif
}

inline void check_refused_at_once(const std::string& arguments, std::string_view words,
                                  Caps caps = small_machine()) {
  // AddressSanitizer holds back 256 MiB of freed memory by default, which would count as the program's.
  setenv("ASAN_OPTIONS", "quarantine_size_mb=16", 1);
  const ConfinedOutcome outcome = ConfinedRun(arguments, caps).wait();
  BOOST_TEST_MESSAGE(words << ": " << outcome.cpu_seconds << " s, " << outcome.peak_bytes / mib << " MiB");
  BOOST_TEST_CONTEXT(arguments << " says: " << outcome.err) {
    BOOST_TEST(outcome.exit_status == 2);
    BOOST_TEST(outcome.says(words));
    BOOST_TEST(outcome.peak_bytes < 200 * mib);
  }
}

}  // namespace lightloom::testbench
