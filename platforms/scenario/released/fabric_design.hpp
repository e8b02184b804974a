#pragma once

#include <any>

#include "lightloom/models/core/slot_timing.hpp"
#include "lightloom/platforms/scenario/medium_access.hpp"

namespace lightloom::planning {
struct Collective;
struct Plan;
}  // namespace lightloom::planning

namespace lightloom::scenario {

class Scenario;

/// The members of FabricDesign in release 0.1.0, which had to be called in order. They and the present
/// members each default to calling the other set, so a design may override either set and a program may call
/// either.
class ReleasedDesign {
 public:
  [[deprecated("use read_access")]] virtual void plan_access(Scenario& scenario);
  [[deprecated("use MediumAccess::build")]] virtual std::unique_ptr<core::Fabric> build(
      core::Context& context);
  [[deprecated("use BuiltFabric::report")]] virtual void report(Result& result) const;

  /// Tells the members above, and those of ReleasedSlottedDesign, what a run has planned.
  void plan_released_run(const MediumAccess& access, const planning::Plan* schedule, core::Time slot_work);
  void report_released_figures(Result& result) const;

 protected:
  ~ReleasedDesign() = default;
  MediumAccess read_released_access(Scenario& scenario) const;

 private:
  mutable bool is_released_design_ = false;
  MediumAccess access_;
  std::function<void(Result&)> report_;
};

/// The same for SlottedDesign.
class ReleasedSlottedDesign {
 public:
  ReleasedSlottedDesign();
  ReleasedSlottedDesign(const ReleasedSlottedDesign& other);
  ReleasedSlottedDesign& operator=(const ReleasedSlottedDesign& other);

  [[deprecated("use RunPlan::slot")]] core::Time slot_work;
  [[deprecated("use RunPlan::slot")]] core::SlotTiming slot_timing() const;
  [[deprecated("use plan_schedule")]] virtual planning::Plan compile(const planning::Collective& collective);
  [[deprecated("use build_for_schedule")]] virtual std::unique_ptr<core::SlottedFabric> build_slotted(
      core::Context& context);

 protected:
  ~ReleasedSlottedDesign() = default;
  planning::Plan compile_released(const planning::Collective& collective) const;
  std::unique_ptr<core::SlottedFabric> build_released(core::Context& context) const;

 private:
  friend ReleasedDesign;

  mutable bool is_released_slotted_design_ = false;
  std::any router_tables_;
};

}  // namespace lightloom::scenario
