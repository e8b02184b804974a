#include <stdexcept>

#include "lightloom/platforms/scenario/fabric_design.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace lightloom::scenario {

ReleasedResult::ReleasedResult() = default;
ReleasedResult::ReleasedResult(const ReleasedResult& other) = default;
ReleasedResult::ReleasedResult(ReleasedResult&& other) noexcept = default;
ReleasedResult& ReleasedResult::operator=(const ReleasedResult& other) = default;
ReleasedResult& ReleasedResult::operator=(ReleasedResult&& other) noexcept = default;
ReleasedResult::~ReleasedResult() = default;

void ReleasedResult::synchronise_fields() {
  auto& result = static_cast<Result&>(*this);
  Value all_fields = to_value(result);
  if (fields != synchronised_) read_fields(all_fields, result);
  synchronised_ = fields = std::move(all_fields);
}

void ReleasedResult::merge_released_fields(Value& all_fields) const {
  all_fields.merge_changes(synchronised_, fields);
}
void ReleasedResult::show_status(std::string_view status) { fields.set("status", status); }

void ReleasedDesign::plan_access(Scenario& scenario) {
  if (!is_released_design_) access_ = static_cast<FabricDesign&>(*this).read_access(scenario);
}

std::unique_ptr<core::Fabric> ReleasedDesign::build(core::Context& context) {
  if (is_released_design_) throw std::logic_error("a FabricDesign must override read_access");
  BuiltFabric built = access_.build(context);
  report_ = std::move(built.report);
  return std::move(built.fabric);
}

void ReleasedDesign::report(Result& result) const {
  if (!report_) return;
  report_(result);
  result.synchronise_fields();
}

void ReleasedDesign::plan_released_run(const MediumAccess& access, const planning::Plan* schedule,
                                       core::Time slot_work) {
  access_ = access;
  auto& design = static_cast<FabricDesign&>(*this);
  if (!design.is_slotted()) return;
  ReleasedSlottedDesign& slotted = static_cast<SlottedDesign&>(design);
  slotted.slot_work = slot_work;
  if (schedule != nullptr) slotted.router_tables_ = schedule->router_tables;
}

void ReleasedDesign::report_released_figures(Result& result) const {
  result.synchronise_fields();
  report(result);
}

MediumAccess ReleasedDesign::read_released_access(Scenario& scenario) const {
  is_released_design_ = true;
  auto* design = const_cast<ReleasedDesign*>(this);
  design->plan_access(scenario);
  return {[design](core::Context& context) { return BuiltFabric{design->build(context)}; }};
}

ReleasedSlottedDesign::ReleasedSlottedDesign() : slot_work(0) {}
ReleasedSlottedDesign::ReleasedSlottedDesign(const ReleasedSlottedDesign& other) = default;
ReleasedSlottedDesign& ReleasedSlottedDesign::operator=(const ReleasedSlottedDesign& other) = default;

core::SlotTiming ReleasedSlottedDesign::slot_timing() const {
  core::SlotTiming timing = static_cast<const SlottedDesign&>(*this).optical_timing();
  timing.work = slot_work;
  return timing;
}

planning::Plan ReleasedSlottedDesign::compile(const planning::Collective& collective) {
  if (is_released_slotted_design_) throw std::logic_error("a SlottedDesign must override plan_schedule");
  planning::Plan plan = static_cast<SlottedDesign&>(*this).plan_schedule(collective);
  router_tables_ = plan.router_tables;
  return plan;
}

std::unique_ptr<core::SlottedFabric> ReleasedSlottedDesign::build_slotted(core::Context& context) {
  if (is_released_slotted_design_) throw std::logic_error("a SlottedDesign must override build_for_schedule");
  return static_cast<SlottedDesign&>(*this).build_for_schedule(context, router_tables_, slot_timing());
}

planning::Plan ReleasedSlottedDesign::compile_released(const planning::Collective& collective) const {
  is_released_slotted_design_ = true;
  return const_cast<ReleasedSlottedDesign*>(this)->compile(collective);
}

std::unique_ptr<core::SlottedFabric> ReleasedSlottedDesign::build_released(core::Context& context) const {
  is_released_slotted_design_ = true;
  return const_cast<ReleasedSlottedDesign*>(this)->build_slotted(context);
}

}  // namespace lightloom::scenario

#pragma GCC diagnostic pop
