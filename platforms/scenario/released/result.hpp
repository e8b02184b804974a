#pragma once

#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::scenario {

/// The part of Result that only programs written for release 0.1.0 use: all fields under their dotted names.
class ReleasedResult {
 public:
  ReleasedResult();
  ReleasedResult(const ReleasedResult& other);
  ReleasedResult(ReleasedResult&& other) noexcept;
  ReleasedResult& operator=(const ReleasedResult& other);
  ReleasedResult& operator=(ReleasedResult&& other) noexcept;
  ~ReleasedResult();

  [[deprecated("use the typed members, own_fields or to_value(result)")]] Value fields;

  /// Copies changes to `fields` into the typed members, and then the members into `fields`. Call this on each
  /// side of a call that may reach a released fabric or workload.
  void synchronise_fields();
  /// Applies the changes to `fields` since then.
  void merge_released_fields(Value& all_fields) const;

 protected:
  void show_status(std::string_view status);

 private:
  Value synchronised_;
};

}  // namespace lightloom::scenario
