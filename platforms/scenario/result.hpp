#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lightloom/platforms/scenario/data_table.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::scenario {

/// What a run found. Every output format is a view of it.
struct Result {
  /// A line of the text summary on something particular to one fabric or workload.
  struct Remark {
    std::string topic;
    std::string text;
  };

  Value fields;  ///< docs/results.md lists them.
  std::vector<Remark> remarks;
  std::vector<std::string> failures;
  std::optional<DataTable> output;

  bool passed() const { return failures.empty(); }

  /// The first failure sets the status.
  void fail(std::string_view status, std::string why) {
    if (passed()) fields.set("status", status);
    failures.push_back(std::move(why));
  }
  /// Adds a sentence to the field `warnings`, on what makes this result easy to misread.
  void warn(std::string sentence) { fields.append("warnings", std::move(sentence)); }
};

}  // namespace lightloom::scenario
