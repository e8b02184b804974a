#pragma once

#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"

namespace lightloom::planning {

class PopsCompiler final : public ScheduleCompiler {
 public:
  explicit PopsCompiler(PopsShape shape) : shape_(shape) {}

  std::vector<std::string> algorithms(Operation operation) const override;
  Plan compile(const Collective& collective) const override;

 private:
  PopsShape shape_;
};

}  // namespace lightloom::planning
