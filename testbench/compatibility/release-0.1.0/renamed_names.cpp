// Uses each name that release 0.1.0 had and a later release deprecated. It compiles against both.
#include <iostream>
#include <systemc>
#include <type_traits>

#include <lightloom/kernels/comm/bsp.hpp>
#include <lightloom/kernels/sort/regular_sampling.hpp>
#include <lightloom/models/adapters/agenda.hpp>
#include <lightloom/models/adapters/courier.hpp>
#include <lightloom/models/devices/credit_ledger.hpp>
#include <lightloom/models/devices/crosspoint.hpp>
#include <lightloom/models/devices/smart_pixel_array.hpp>
#include <lightloom/models/fabrics/packet/table_routing.hpp>
#include <lightloom/models/fabrics/scopin/fibre_torus.hpp>
#include <lightloom/models/planning/bsp_cost_model.hpp>
#include <lightloom/models/planning/port_graph.hpp>
#include <lightloom/models/planning/torus_bundles.hpp>
#include <lightloom/models/planning/torus_timetable.hpp>
#include <lightloom/platforms/explore/comparison_warnings.hpp>
#include <lightloom/platforms/explore/held_signals.hpp>
#include <lightloom/platforms/explore/json_value.hpp>
#include <lightloom/platforms/explore/slurm.hpp>
#include <lightloom/platforms/explore/sweep.hpp>
#include <lightloom/platforms/explore/sweep_run.hpp>
#include <lightloom/platforms/explore/sweep_runner.hpp>
#include <lightloom/platforms/report/budget_report.hpp>
#include <lightloom/platforms/report/drafts.hpp>
#include <lightloom/platforms/report/fabric_drawing.hpp>
#include <lightloom/platforms/report/graph_drawing.hpp>
#include <lightloom/platforms/report/hop_tally.hpp>
#include <lightloom/platforms/report/json_report.hpp>
#include <lightloom/platforms/report/page_data.hpp>
#include <lightloom/platforms/report/staged_file.hpp>
#include <lightloom/platforms/report/waveform_writer.hpp>
#include <lightloom/platforms/scenario/topology_draft.hpp>
#include <lightloom/platforms/systems/budget.hpp>
#include <lightloom/platforms/systems/budget_figures.hpp>
#include <lightloom/platforms/systems/built_in.hpp>
#include <lightloom/platforms/systems/figures.hpp>
#include <lightloom/platforms/systems/optics_keys.hpp>
#include <lightloom/platforms/systems/size_search.hpp>
#include <lightloom/platforms/systems/slot_keys.hpp>
#include <lightloom/platforms/systems/system.hpp>
#include <lightloom/platforms/workloads/bsp_program.hpp>
#include <lightloom/platforms/workloads/replay_agenda.hpp>
#include <lightloom/platforms/workloads/row_movement.hpp>

using namespace lightloom;

template <class... Types>
constexpr bool are_classes = (std::is_class_v<Types> && ...);
static_assert(
    are_classes<adapters::Courier, adapters::Agenda, devices::CreditLedger, planning::TorusTimetable,
                planning::crosspoint::Seat, comm::BspRoom, workloads::BspNeeds, workloads::ReplayAgenda,
                report::HopTally, scenario::TopologyDraft, explore::HeldSignals, report::GraphDrawing>);

constexpr bool exist(const auto&... /*names*/) { return true; }
static_assert(exist(planning::crosspoint::least_switches, planning::seat_bundles, sort::most_received,
                    planning::most_nodes, planning::least_run_log2, planning::least_merge_blocks,
                    fabrics::most_vcs, topology::most_routers, topology::most_links, explore::most_sweep_runs,
                    report::note_draft, report::forget_draft, report::remove_drafts,
                    report::remove_drafts_on_signals, systems::largest_size, systems::add_run_figures,
                    systems::read_slot_length, comm::Bsp::most_areas, devices::Crosspoint::most_radix,
                    fabrics::TableRouting::most_routers, fabrics::FibreTorus::most_clusters_with_failures,
                    report::WaveformWriter::most_places, optics::Corner::weak, optics::Corner::strong,
                    &planning::TorusShape::most_laps, &devices::SmartPixelArray::Config::least_buffer_bytes,
                    &report::StagedFile::draft, &planning::Collective::most_items_a_node,
                    &explore::SlurmOptions::most_tasks, &systems::EnergyModel::watts_a_laser,
                    &systems::Expectation::is_least));

static_assert(exist(optics::least_laser, devices::moment_of, systems::settle_optics, explore::key_left_out,
                    explore::simulated_apart, explore::why_invalid, explore::run_here, explore::write_whole,
                    explore::unlike_conditions, &optics::LinkBudget::least_laser,
                    &core::Activity::laser_lit_time, &systems::EnergyModel::Charge::joules_each,
                    &rt::Task::owed, &devices::CreditLedger::room, &workloads::ReplayAgenda::under_way,
                    &core::PacketPool::garble, &core::PacketPool::copy_to_damage));
static_assert(std::is_same_v<decltype(moment_of(std::declval<devices::Light>())), std::string>);
static_assert(std::is_invocable_v<decltype(explore::unlike_conditions), explore::Comparison>);

struct OwnMovement : workloads::RowMovement {
  static constexpr Layout layout{.items_a_row = 2};
};

constexpr scenario::Key by_position{"fabric.a", scenario::KeyType::integer, "4", "Help", 1, 8, ""};
constexpr scenario::Key by_name{.name = "fabric.b",
                                .type = scenario::KeyType::integer,
                                .fallback = "5",
                                .help = "Help",
                                .min = 1,
                                .max = 8,
                                .words = ""};

int failures = 0;
#define CHECK(condition) \
  if (!(condition)) failures += 1, std::cerr << "failed: " #condition "\n"

const scenario::Settings pops = scenario::Settings::from_arguments(
    std::vector<std::string>{"fabric.kind=pops", "fabric.d=4", "fabric.g=2"});

void check_members() {
  CHECK(by_position.fallback == "4" && by_name.fallback == "5");
  scenario::Settings none;
  scenario::Scenario defaults(none);
  CHECK(defaults.integer(by_position) == 4 && defaults.integer(by_name) == 5);
  CHECK((scenario::HardwareCounts{.transmitters = 3, .most_lit = 2}.most_lit == 2));
  core::PacketHeader packet;
  CHECK(!packet.staged && !packet.may_hold && !packet.held);
  packet.may_hold = true;
  CHECK(!packet.staged && packet.may_hold && !packet.held);
}

void check_values() {
  const scenario::Value value = explore::from_json(R"({"names": ["a", "b"], "count": 3})");
  CHECK(explore::list_at(value, "names").size() == 2 && report::list_in(value, "names").size() == 2);
  CHECK(explore::texts_at(value, "names").back() == "b");
  CHECK(explore::scalar_in<std::int64_t>(value.find("count")) == 3);
}

void check_budget() {
  scenario::Result budget = systems::budget_of(systems::built_in_registry(), pops);
  CHECK(budget.fields.number("nodes") == 8);
  CHECK(!report::budget_verdict(*budget.fields.find("budget")).empty());
  CHECK(!report::laser_summary(budget.fields).empty());
  CHECK(report::draw_fabric(*budget.fields.find("scenario"), {}).svg.find("<svg") != std::string::npos);
  budget.fields.set("mine.count", 7);
  CHECK(explore::from_json(report::to_json(budget)).number("mine.count") == 7);
}

void check_design() {
  scenario::Scenario scenario(pops);
  const auto design = systems::design_fabric(systems::built_in_registry(), scenario);
  CHECK(systems::worst_budget(*design).number("margin_db").has_value());
  auto& slotted = dynamic_cast<scenario::SlottedDesign&>(*design);
  slotted.slot_work = 5000;
  CHECK(slotted.slot_timing().work == 5000);
  planning::Collective sum;
  sum.operation = planning::Operation::sum;
  sum.algorithm = "auto";
  CHECK(slotted.compile(sum).algorithm != "auto");
  core::Context context;
  CHECK(slotted.build_slotted(context)->nodes() == 8);
  slotted.plan_access(scenario);
  CHECK(slotted.build(context)->nodes() == 8);
}

int sc_main(int /*argc*/, char* /*argv*/[]) {
  check_members();
  check_values();
  check_budget();
  check_design();
  return failures;
}
