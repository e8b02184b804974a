#pragma once

#include "lightloom/models/planning/pops/pops_schedule.hpp"

namespace lightloom::planning {

class PopsCompiler final : public ScheduleCompiler {
 public:
  explicit PopsCompiler(PopsShape shape, std::vector<PopsSchedule> schedules = built_in_pops_schedules())
      : shape_(shape), schedules_(std::move(schedules)) {}

  std::vector<std::string> algorithms(Operation operation) const override;
  Plan compile(const Collective& collective) const override;

 private:
  PopsShape shape_;
  std::vector<PopsSchedule> schedules_;
};

}  // namespace lightloom::planning
