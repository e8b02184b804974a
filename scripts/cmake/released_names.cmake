# Every header and namespace-scope name of release 0.1.0 that has changed. released_headers.cmake turns each row into
# a forwarding header or a deprecated alias. Renamed members are marked with models/support/deprecated.hpp.

# Includes that a header no longer needs, but its users may rely on
lightloom_released_includes(models/core/fabric.hpp models/core/node_buffer.hpp)
lightloom_released_includes(models/devices/smart_pixel_array.hpp models/core/fabric.hpp)
lightloom_released_includes(platforms/scenario/fabric_design.hpp models/core/context.hpp)
lightloom_released_includes(platforms/scenario/registry.hpp platforms/scenario/fabric_design.hpp platforms/scenario/workload.hpp)
lightloom_released_code(models/core/time.hpp "#include <cmath>")
lightloom_released_code(models/node/node_memory.hpp "#include <ranges>")

# Headers
lightloom_moved_headers(models/planning models/planning/pops pops_compiler pops_permutation pops_pipelined_sums
  pops_prefix_sum pops_shape pops_spreading pops_sums pops_transpose_sums)
lightloom_moved_headers(models/planning models/planning/torus torus_bundles torus_compiler torus_packing
  torus_router_table torus_search torus_shape torus_steps)
lightloom_moved_headers(models/planning models/planning/switches alternating_trails port_clusters port_graph
  port_sharing switch_plan thesis_synthesis trail_packing)
lightloom_moved_headers(models/planning models/planning/analytic bsp_cost_model network_capacity)
lightloom_moved_headers(models/planning models/planning/scopin wavelength_plan)
lightloom_moved_headers(platforms/workloads platforms/workloads/collectives destinations row_movement scheduling
  summation totals)
lightloom_moved_headers(platforms/workloads platforms/workloads/bsp bsp_program)
lightloom_moved_headers(platforms/workloads platforms/workloads/shared_memory memory_program)
lightloom_moved_headers(platforms/workloads platforms/workloads/replay noxim_table replay_file replay_ids
  replay_reader replay_row replay_run)
lightloom_moved_headers(platforms/workloads platforms/workloads/traffic traffic_pattern traffic_runs traffic_sources)
lightloom_moved_headers(platforms/report platforms/drawing graph_drawing)
lightloom_moved_headers(platforms/report platforms/report/text budget_report catalogue comparison_report text_report
  text_table)
lightloom_moved_headers(platforms/report platforms/report/html fabric_drawing page_data pages run_page_writer
  usage_maps)
lightloom_moved_headers(platforms/report platforms/report/topology network_drawings synthesis_report topology_report)
lightloom_moved_headers(platforms/report platforms/report/traces pair_queues recorder timeline_writer trace_writer
  waveform_writer)
lightloom_moved_headers(platforms/report platforms/report/files staged_file)
lightloom_moved_headers(platforms/systems platforms/systems/fabrics reconfiguration)
lightloom_renamed_header(models/planning/torus_timetable.hpp models/planning/torus/torus_cyclic_schedule.hpp)
lightloom_renamed_header(platforms/workloads/replay_agenda.hpp platforms/workloads/replay/replay_scheduler.hpp)
lightloom_renamed_header(platforms/report/hop_tally.hpp platforms/report/html/hop_histogram.hpp)
lightloom_renamed_header(platforms/report/drafts.hpp platforms/report/files/temporary_files.hpp)
lightloom_renamed_header(models/adapters/courier.hpp models/adapters/message_transport.hpp)
lightloom_renamed_header(models/adapters/agenda.hpp models/adapters/event_queue.hpp)
lightloom_renamed_header(models/devices/credit_ledger.hpp models/devices/credit_counters.hpp)
lightloom_renamed_header(platforms/scenario/topology_draft.hpp platforms/scenario/topology_builder.hpp)
lightloom_renamed_header(platforms/explore/held_signals.hpp platforms/explore/blocked_signals.hpp)

# Names: the present header, the namespace, the released name and the present one
lightloom_renamed_type(models/adapters/message_transport.hpp adapters Courier MessageTransport)
lightloom_renamed_type(models/adapters/event_queue.hpp adapters Agenda EventQueue)
lightloom_renamed_type(models/devices/credit_counters.hpp devices CreditLedger CreditCounters)
lightloom_renamed_type(models/planning/torus/torus_cyclic_schedule.hpp planning TorusTimetable TorusCyclicSchedule)
lightloom_renamed_type(models/planning/switches/port_graph.hpp planning::crosspoint Seat Placement)
lightloom_renamed_value(models/planning/switches/port_graph.hpp planning::crosspoint least_switches min_switches)
lightloom_renamed_function(models/planning/torus/torus_bundles.hpp planning seat_bundles assign_rounds
  "const std::vector<TorusBundle>& bundles, TorusRounds rounds")
lightloom_renamed_type(kernels/comm/bsp.hpp comm BspRoom BspBuffers)
lightloom_renamed_type(platforms/workloads/bsp/bsp_program.hpp workloads BspNeeds BspRequirements)
lightloom_renamed_type(platforms/workloads/replay/replay_scheduler.hpp workloads ReplayAgenda ReplayScheduler)
lightloom_renamed_type(platforms/report/html/hop_histogram.hpp report HopTally HopHistogram)
lightloom_renamed_type(platforms/scenario/topology_builder.hpp scenario TopologyDraft TopologyBuilder)
lightloom_renamed_type(platforms/explore/blocked_signals.hpp explore HeldSignals BlockedSignals)
lightloom_renamed_type(platforms/drawing/graph_drawing.hpp report GraphDrawing drawing::GraphDrawing)
lightloom_renamed_value(kernels/sort/regular_sampling.hpp sort most_received max_received)
lightloom_renamed_value(models/fabrics/packet/routing.hpp fabrics most_vcs max_vcs)
lightloom_renamed_value(models/topology/topology.hpp topology most_routers max_routers)
lightloom_renamed_value(models/topology/topology.hpp topology most_links max_links)
lightloom_renamed_value(platforms/explore/sweep.hpp explore most_sweep_runs max_sweep_runs)
lightloom_renamed_value(models/planning/analytic/bsp_cost_model.hpp planning least_run_log2 min_run_log2)
lightloom_renamed_value(models/planning/analytic/bsp_cost_model.hpp planning least_merge_blocks min_merge_blocks)
lightloom_renamed_value(platforms/report/files/temporary_files.hpp report note_draft register_temporary_file)
lightloom_renamed_value(platforms/report/files/temporary_files.hpp report forget_draft unregister_temporary_file)
lightloom_renamed_value(platforms/report/files/temporary_files.hpp report remove_drafts remove_temporary_files)
lightloom_renamed_value(platforms/report/files/temporary_files.hpp report remove_drafts_on_signals remove_temporary_files_on_signals)
lightloom_renamed_function(models/optics/link_budget.hpp optics least_laser min_laser_power
  "std::span<const Path> paths, const Transceiver& ends")
lightloom_renamed_function(models/devices/light.hpp devices moment_of describe_start
  "const Light& light")
lightloom_renamed_value(platforms/systems/optics_keys.hpp systems settle_optics resolve_optics)
lightloom_renamed_value(platforms/explore/sweep.hpp explore key_left_out omitted_value)
lightloom_renamed_value(platforms/explore/sweep_run.hpp explore simulated_apart simulate_in_child_process)
lightloom_renamed_function(platforms/explore/sweep_run.hpp explore why_invalid validation_error
  "const SweepScenarios& scenarios, std::size_t point")
lightloom_renamed_function(platforms/explore/sweep_runner.hpp explore run_here run_locally
  "const SweepScenarios& scenarios, const SweepFolder& folder, std::vector<std::size_t> runs, std::size_t jobs")
lightloom_renamed_value(platforms/explore/sweep_folder.hpp explore write_whole write_atomically)
lightloom_renamed_function(platforms/explore/comparison_warnings.hpp explore unlike_conditions condition_warnings
  "const Comparison& comparison")
lightloom_renamed_function(models/planning/analytic/bsp_cost_model.hpp planning most_nodes max_nodes
  "const HighwayOptics& optics, double link_gbps")

# Functions whose signatures have changed
lightloom_renamed_header(platforms/explore/json_value.hpp platforms/report/json_report.hpp)
lightloom_renamed_value(platforms/explore/json_value.hpp explore from_json report::from_json)
lightloom_released_code(platforms/explore/json_value.hpp [=[namespace lightloom::explore {
[[deprecated("use Value::list")]] inline const scenario::Value::List& list_at(const scenario::Value& record, std::string_view path) {
  return record.list(path);
}
[[deprecated("use Value::texts")]] inline auto texts_at(const scenario::Value& record, std::string_view path) {
  return record.texts(path);
}
template <class Scalar>
[[deprecated("use Value's accessors")]] Scalar scalar_in(const scenario::Value* value) {
  const Scalar* scalar = value != nullptr ? std::get_if<Scalar>(&value->content()) : nullptr;
  return scalar != nullptr ? *scalar : Scalar();
}}]=])
lightloom_released_code(platforms/report/html/page_data.hpp [=[namespace lightloom::report {
[[deprecated("use Value::list")]] inline const scenario::Value::List& list_in(const scenario::Value& record, std::string_view path) {
  return record.list(path);
}}]=])
lightloom_released_code(platforms/report/text/budget_report.hpp [=[namespace lightloom::report {
[[deprecated("pass a PathBudget")]] inline std::string budget_verdict(const scenario::Value& path) {
  return budget_verdict(scenario::path_budget_from(path));
}
[[deprecated("pass Result::lasers")]] inline std::string laser_summary(const scenario::Value& fields) {
  return laser_summary(scenario::result_from(fields).lasers);
}}]=])
lightloom_released_code(platforms/systems/budget_figures.hpp [=[namespace lightloom::systems {
[[deprecated("use budget_of_path")]] inline scenario::Value path_budget(const optics::Path& path, const optics::Transceiver& ends) {
  return to_value(budget_of_path(path, ends));
}
[[deprecated("use budget_of_fabric")]] inline scenario::Value worst_budget(const scenario::FabricDesign& fabric) {
  return to_value(budget_of_fabric(fabric));
}}]=])
lightloom_released_code(platforms/systems/size_search.hpp [=[namespace lightloom::systems {
[[deprecated("use find_largest_size")]] inline scenario::Value largest_size(const scenario::Registry& registry,
    const scenario::FabricKind& kind, scenario::Settings settings, const scenario::Value& designed) {
  return to_value(find_largest_size(registry, kind, std::move(settings), designed));
}}]=])
lightloom_released_code(platforms/systems/figures.hpp [=[namespace lightloom::systems {
[[deprecated("use run_figures")]] inline void add_run_figures(const RunPlan& plan, const core::Context& context, scenario::Result& result) {
  result.remarks = plan.remarks;
  result.fields.merge_changes({}, to_value(run_figures(plan, context)));
}}]=])
lightloom_released_code(platforms/systems/slot_keys.hpp [=[namespace lightloom::systems {
[[deprecated("use read_slot_timing")]] inline void read_slot_length(scenario::Scenario& scenario, scenario::SlottedDesign& fabric, core::Time needed_work) {
  fabric.slot_work = read_slot_timing(scenario, fabric, needed_work).work;
}}]=])
lightloom_renamed_header(platforms/report/fabric_drawing.hpp platforms/systems/run_plan.hpp)
lightloom_released_includes(platforms/report/fabric_drawing.hpp platforms/systems/built_in.hpp)
lightloom_renamed_type(platforms/report/fabric_drawing.hpp report FabricDrawing scenario::FabricDrawing)
lightloom_released_code(platforms/report/fabric_drawing.hpp [=[namespace lightloom::report {
[[deprecated("use FabricDesign::draw")]] inline scenario::FabricDrawing draw_fabric(const scenario::Value& keys,
    std::span<const std::filesystem::path> inputs) {
  scenario::Settings settings;
  for (const std::string group : {"fabric", "optics"}) {
    for (const auto& [name, value] : keys.record(group)) {
      std::string text = value.number() ? fmt::format("{}", *value.number()) : value.text();
      for (const std::filesystem::path& input : inputs)
        if (name == "topology" && input.string().ends_with(text)) text = input.string();
      if (!text.empty()) settings.by_key[group + "." + name] = {{text}};
    }
  }
  scenario::Scenario scenario(settings);
  return systems::design_fabric(systems::built_in_registry(), scenario)->draw();
}}]=])
