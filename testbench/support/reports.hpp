#pragma once

namespace lightloom::testbench {

/// Lets SystemC reports of a type, such as "/lightloom/conflict", be counted and not thrown.
void expect_reports(const char* type);
int report_count(const char* type);

}  // namespace lightloom::testbench
