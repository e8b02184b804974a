#pragma once

namespace lightloom::testbench {

/// Makes SystemC count reports of a type, such as "/lightloom/conflict", instead of throwing them.
void expect_reports(const char* type);
int report_count(const char* type);

}  // namespace lightloom::testbench
