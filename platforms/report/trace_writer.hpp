#pragma once

#include <ostream>

#include "lightloom/models/core/probe.hpp"

namespace lightloom::report {

/// Writes a CSV row for each hop. docs/results.md has the columns.
class TraceWriter final : public core::Probe {
 public:
  explicit TraceWriter(std::ostream& out);
  void hopped(const core::Hop& hop) override;

 private:
  std::ostream& out_;
};

}  // namespace lightloom::report
