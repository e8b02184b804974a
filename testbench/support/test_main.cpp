#include <cstdlib>
#include <systemc>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/reports.hpp"

int sc_main(int argc, char* argv[]) {
  // Any warning that a test does not expect fails the test.
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW);
  return boost::unit_test::unit_test_main([] { return true; }, argc, argv);
}

void lightloom::testbench::expect_reports(const char* type) {
  sc_core::sc_report_handler::set_actions(type, sc_core::SC_DO_NOTHING);
}

int lightloom::testbench::report_count(const char* type) {
  return sc_core::sc_report_handler::get_count(type);
}

int main(int argc, char* argv[]) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  return sc_core::sc_elab_and_sim(argc, argv);
}
