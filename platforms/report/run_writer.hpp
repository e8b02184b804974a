#pragma once

#include "lightloom/models/core/probe.hpp"
#include "lightloom/platforms/scenario/result.hpp"

namespace lightloom::report {

/// Writes one file about a run. It observes the run as a probe, and then receives the result.
class RunWriter : public core::Probe {
 public:
  virtual void finish(const scenario::Result& /*result*/) {}
};

}  // namespace lightloom::report
