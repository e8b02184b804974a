// The one mapping between the members of a Result and their dotted names.
#include "lightloom/platforms/scenario/result.hpp"

#include <algorithm>
#include <array>

#include "lightloom/platforms/scenario/field_map.hpp"

namespace lightloom::scenario {

void map_fields(FieldMap& map, Bottleneck& bottleneck) {
  constexpr std::array kinds{"none", "resource", "protocol", "processor"};
  std::string kind = kinds.at(static_cast<std::size_t>(bottleneck.kind));
  map("kind", kind);
  if (const auto* named = std::ranges::find(kinds, kind); map.is_reading() && named != kinds.end())
    bottleneck.kind = static_cast<Bottleneck::Kind>(named - kinds.begin());
  map("name", bottleneck.name);
  map("reason", bottleneck.reason);
  map.null_if_empty("key", bottleneck.key);
}

void map_fields(FieldMap& map, SlotFigures& slot) {
  map("total", slot.total);
  map("guard", slot.guard);
  map("serialisation", slot.serialisation);
  map("flight", slot.flight);
  map("work", slot.work);
  map("decoding", slot.decoding);
  map("pipelined", slot.pipelined);
}

void map_fields(FieldMap& map, ScheduleFigures& schedule) {
  map.if_present("formula", schedule.formula);
  map.if_present("formula_slots", schedule.formula_slots);
  map("lower_bound", schedule.lower_bound);
}

void map_fields(FieldMap& map, MessageFigures& messages) {
  map("created", messages.created);
  map("delivered", messages.delivered);
  map("dropped", messages.dropped);
  map("pending", messages.pending);
  map("retransmitted", messages.retransmitted);
  map("delivered_bytes", messages.delivered_bytes);
}

void map_fields(FieldMap& map, LatencyDistribution& latency) {
  map("mean", latency.mean);
  map("p50", latency.p50);
  map("p99", latency.p99);
  map("max", latency.max);
}

void map_fields(FieldMap& map, LatencyFigures& latency) {
  map_fields(map, static_cast<LatencyDistribution&>(latency));
  map("queueing", latency.queueing);
  map("arbitration", latency.arbitration);
  map("serialisation", latency.serialisation);
  map("flight", latency.flight);
  map("in_order", latency.in_order);
}

void map_fields(FieldMap& map, HardwareFigures& hardware) {
  map("transmitters", hardware.transmitters);
  map("receivers", hardware.receivers);
  map("wavelengths", hardware.wavelengths);
  map("couplers", hardware.couplers);
  map("routers", hardware.routers);
  map("amplifiers", hardware.amplifiers);
  map("crosspoints", hardware.crosspoints);
  map("rings", hardware.rings);
}

void map_fields(FieldMap& map, ErrorFigures& errors) {
  map("bits", errors.bits);
  map("bit_errors", errors.bit_errors);
  map.if_present("codewords", errors.codewords);
  map.if_present("corrected_codewords", errors.corrected_codewords);
  map.if_present("uncorrectable_codewords", errors.uncorrectable_codewords);
}

void map_fields(FieldMap& map, Utilisation::Resource& resource) {
  map("name", resource.name);
  map("busy", resource.busy);
}

void map_fields(FieldMap& map, Utilisation& utilisation) {
  map.null_if_empty("busiest", utilisation.busiest);
  map("peak", utilisation.peak);
  map("peak_of_capacity", utilisation.peak_of_capacity);
  map("resources", utilisation.resources);
}

void map_fields(FieldMap& map, TaskFigures& task) {
  map("name", task.name);
  map("priority", task.priority);
  map("period_ns", task.period_ns);
  map("deadline_ns", task.deadline_ns);
  map("work_ns", task.work_ns);
  map("best_response_ns", task.best_response_ns);
  map("worst_response_ns", task.worst_response_ns);
  map("jitter_ns", task.jitter_ns);
  map("bound_ns", task.bound_ns);
  map("jobs", task.jobs);
  map("missed", task.missed);
}

void map_fields(FieldMap& map, ProcessorFigures::Node& node) {
  map("cycles", node.cycles);
  map.if_present("instructions", node.instructions);
  map.if_present("stack_bytes", node.stack_bytes);
  map("frame_bytes", node.frame_bytes);
}

void map_fields(FieldMap& map, ProcessorFigures& processors) {
  map("cycles", processors.cycles);
  map("busiest", processors.busiest);
  map("computing_ns", processors.computing_ns);
  map("network_wait_ns", processors.network_wait_ns);
  map("peer_wait_ns", processors.peer_wait_ns);
  map.if_present("instructions", processors.instructions);
  map.if_present("max_stack_bytes", processors.max_stack_bytes);
  map("max_frame_bytes", processors.max_frame_bytes);
  map.if_present("nodes", processors.nodes);
}

void map_fields(FieldMap& map, FaultFigures::Event& event) {
  map("time_ns", event.time_ns);
  map("action", event.action);
  map("target", event.target);
  map.if_present("db", event.db);
  map("happened", event.happened);
  map("lost_packets", event.lost_packets);
  map("recovery_ns", event.recovery_ns);
}

void map_fields(FieldMap& map, FaultFigures& faults) {
  map("detection_ns", faults.detection_ns);
  map("lost_packets", faults.lost_packets);
  map("relayed_packets", faults.relayed_packets);
  map("recovery_ns", faults.recovery_ns);
  map("events", faults.events);
}

void map_fields(FieldMap& map, LoadFigures& load) {
  map("requested", load.requested);
  map("offered", load.offered);
  map("accepted", load.accepted);
  map("accepted_self", load.accepted_self);
  map("accepted_gbps", load.accepted_gbps);
}

void map_fields(FieldMap& map, BacklogFigures& backlog) {
  map("at_start", backlog.at_start);
  map("at_end", backlog.at_end);
  map("mean", backlog.mean);
  map.if_present("saturated", backlog.saturated);
}

void map_fields(FieldMap& map, EnergyFigures::Part& part) {
  map("static_j", part.static_j);
  map("dynamic_j", part.dynamic_j);
  map("mean_w", part.mean_w);
  map("pj_per_bit", part.pj_per_bit);
}

void map_fields(FieldMap& map, EnergyFigures& energy) {
  map("total_j", energy.total_j);
  map("static_j", energy.static_j);
  map("dynamic_j", energy.dynamic_j);
  map("pj_per_bit", energy.pj_per_bit);
  map("network_pj_per_bit", energy.network_pj_per_bit);
  map("mean_w", energy.mean_w);
  map("breakdown", energy.breakdown);
  map.if_present("parts", energy.parts);
}

void map_fields(FieldMap& map, PathBudget::Loss& loss) {
  map("name", loss.name);
  map("kind", loss.kind);
  map("db", loss.db);
  map("min_db", loss.min_db);
  map("typ_db", loss.typ_db);
  map("max_db", loss.max_db);
}

void map_fields(FieldMap& map, PathBudget& budget) {
  map("path", budget.path);
  map.if_present("route", budget.route);
  map("laser_dbm", budget.laser_dbm);
  map("loss_db", budget.loss_db);
  map("launch_dbm", budget.launch_dbm);
  map("launch_oma_dbm", budget.launch_oma_dbm);
  map("received_dbm", budget.received_dbm);
  map("received_oma_dbm", budget.received_oma_dbm);
  map("detector_dbm", budget.detector_dbm);
  map("sensitivity_dbm", budget.sensitivity_dbm);
  map("sensitivity_oma_dbm", budget.sensitivity_oma_dbm);
  map("margin_db", budget.margin_db);
  map("strongest_dbm", budget.strongest_dbm);
  map("overload_dbm", budget.overload_dbm);
  map("overload_db", budget.overload_db);
  map("overloads", budget.overloads);
  map("fibre_power_dbm", budget.fibre_power_dbm);
  map("max_fibre_dbm", budget.max_fibre_dbm);
  map("crosstalk_db", budget.crosstalk_db);
  map("q", budget.q);
  map("ber", budget.ber);
  map("has_fec", budget.has_fec);
  map("post_fec_ber", budget.post_fec_ber);
  map("fec_threshold_ber", budget.fec_threshold_ber);
  map.if_present("forced_post_fec_ber", budget.forced_post_fec_ber);
  map("closes", budget.closes);
  map("losses", budget.losses);
  map.if_present("strongest_path", budget.strongest_path);
}

void map_fields(FieldMap& map, RingFigures& rings) {
  map("heater_mw", rings.heater_mw);
  map("max_heater_mw", rings.max_heater_mw);
  map("max_detuning_ghz", rings.max_detuning_ghz);
}

void map_fields(FieldMap& map, MarginDistribution& margin) {
  map("mean", margin.mean);
  map("sigma", margin.sigma);
  map("min", margin.min);
  map("p1", margin.p1);
  map("p50", margin.p50);
  map("p99", margin.p99);
  map("max", margin.max);
  map("histogram", margin.histogram);
}

void map_fields(FieldMap& map, YieldFigures::Tolerance& tolerance) {
  map("name", tolerance.name);
  map("sigma_db", tolerance.sigma_db);
  map("share", tolerance.share);
}

void map_estimate(FieldMap& map, const std::string& name, YieldFigures::Estimate& estimate) {
  map(name, estimate.yield);
  map(name + "_low", estimate.low);
  map(name + "_high", estimate.high);
  map(name + "_samples", estimate.samples);
  map(name + "_over_limit", estimate.over_limit);
  map(name + "_laser_dbm", estimate.laser_dbm);
}

void map_fields(FieldMap& map, YieldFigures& yield) {
  map("path_name", yield.path_name);
  map("target", yield.target);
  map_estimate(map, "path", yield.path);
  map_estimate(map, "system", yield.system);
  map("margin_db", yield.margin_db);
  map("system_margin_db", yield.system_margin_db);
  map("tolerances", yield.tolerances);
}

void map_fields(FieldMap& map, BudgetAnalysis::AtTemperature& point) {
  map("ambient_c", point.ambient_c);
  map("margin_db", point.margin_db);
  map("closes", point.closes);
}

void map_fields(FieldMap& map, LargestSize& size) {
  map("keys", size.keys);
  map("value", size.value);
  map("nodes", size.nodes);
  map.if_present("fabric", size.fabric);
  map.if_present("limit", size.limit);
}

void map_fields(FieldMap& map, BudgetAnalysis& analysis) {
  map("paths", analysis.paths);
  map("least_laser_dbm", analysis.least_laser_dbm);
  map("largest", analysis.largest);
  map("remedies", analysis.remedies);
  map("leaves_out", analysis.leaves_out);
  map("ignored", analysis.ignored);
  map("by_temperature", analysis.by_temperature);
}

void map_run_figures(FieldMap& map, Result& result) {
  map("time_ns", result.time_ns);
  map.if_present("slots", result.slots);
  map.if_present("slot_ns", result.slot_ns);
  map.if_present("schedule", result.schedule);
  map("messages", result.messages);
  map("hops", result.hops);
  map("latency_ns", result.latency_ns);
  map("hardware", result.hardware);
  map.if_present("budget", result.budget);
  map.if_present("errors", result.errors);
  map("energy", result.energy);
  map("utilisation", result.utilisation);
  map.if_present("load", result.load);
  map.if_present("backlog", result.backlog);
  map.if_present("processors", result.processors);
  map.if_present("tasks", result.tasks);
  map.if_present("faults", result.faults);
  map("bottleneck", result.bottleneck);
}

void map_fields(FieldMap& map, Result& result) {
  if (result.kind == Result::Kind::none) return;
  const bool is_run = result.kind == Result::Kind::run;
  int schema = 1;
  map("schema", schema);
  map("scenario", result.scenario);
  if (is_run) map("algorithm", result.algorithm);
  map("status", result.status);
  if (is_run) map("verified", result.verified);
  map("warnings", result.warnings);
  map("fabric", result.fabric);
  map("nodes", result.nodes);
  map("line_rate_gbps", result.line_rate_gbps);
  if (is_run) {
    map_run_figures(map, result);
  } else {
    map.if_present("budget", result.budget);
    map_fields(map, result.analysis);
  }
  map.if_present("rings", result.rings);
  map.if_present("yield", result.yield);
  map("energy.laser_w", result.lasers.peak_w);
  map("energy.lasers", result.lasers.count);
  map("energy.lasers_lit", result.lasers.max_lit);
  map.if_present("energy.lasers_gated", result.lasers.gated);
  map.if_present("energy.mean_lasers_lit", result.lasers.mean_lit);
}

void Result::fail(std::string_view new_status, std::string why) {
  if (passed()) {
    status = new_status;
    show_status(new_status);
  }
  failures.push_back(std::move(why));
}

Value to_value(const Result& result) {
  Value fields = FieldMap::write(result);
  fields.merge_changes({}, result.own_fields);
  result.merge_released_fields(fields);
  return fields;
}

Value to_value(const PathBudget& budget) { return FieldMap::write(budget); }
Value to_value(const LargestSize& size) { return FieldMap::write(size); }

void read_fields(const Value& fields, Result& result) {
  FieldMap::read(fields, result);
  result.own_fields = Value().merge_changes(FieldMap::write(result), fields);
}

Result result_from(const Value& fields) {
  Result result;
  result.kind = fields.find("paths") != nullptr && fields.find("time_ns") == nullptr ? Result::Kind::budget
                                                                                     : Result::Kind::run;
  read_fields(fields, result);
  result.failures = fields.texts("failures");
  return result;
}

PathBudget path_budget_from(const Value& fields) {
  PathBudget budget;
  FieldMap::read(fields, budget);
  return budget;
}

}  // namespace lightloom::scenario
