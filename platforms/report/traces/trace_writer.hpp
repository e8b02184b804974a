#pragma once

#include <ostream>

#include "lightloom/platforms/report/run_writer.hpp"

namespace lightloom::report {

/// Writes one CSV row per hop. docs/reference/results.md lists the columns.
class TraceWriter final : public RunWriter {
 public:
  explicit TraceWriter(std::ostream& out);
  void hopped(const core::Hop& hop) override;

 private:
  std::ostream& out_;
};

}  // namespace lightloom::report
