#include <boost/test/unit_test.hpp>

#include "lightloom/models/fabrics/packet/routing.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/cli/main.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

// scripts/test-install tries the same interfaces from outside the tree, with platforms/examples/extension.
BOOST_AUTO_TEST_SUITE(extension)

using namespace lightloom;
using testbench::plan_of;

namespace {

/// What a routing algorithm was told at one hop.
struct HopSeen {
  topology::Router at;
  std::uint64_t state;
  std::uint32_t credits;
  std::uint32_t queued_flits;
};

/// Routes along a line of routers on one virtual channel, and adds each router's number to the packet's
/// state.
class LineRouting final : public fabrics::Routing {
 public:
  LineRouting(std::vector<HopSeen>& seen, std::uint16_t error) : seen_(seen), error_(error) {}

  devices::Turn route(const fabrics::RouteRequest& request) override {
    const auto neighbour =
        static_cast<std::uint16_t>(error_ + (request.target > request.at && request.at > 0 ? 1 : 0));
    seen_.push_back(
        {request.at, request.state(), request.credits(neighbour, 0), request.queued_flits(neighbour)});
    request.state() += std::uint64_t{1} << (40 + request.at);
    return {neighbour, 0, 1};
  }
  std::uint32_t distance(topology::Router from, topology::Router to) override {
    return std::max(from, to) - std::min(from, to);
  }

 private:
  std::vector<HopSeen>& seen_;
  std::uint16_t error_;
};

scenario::Result run_on_line(const std::string& settings, std::vector<HopSeen>& seen,
                             std::uint16_t error = 0) {
  scenario::Registry registry = systems::built_in_registry();
  registry.routing_algorithms.push_back(
      {"line", "", [&](const topology::Topology&, std::uint32_t, core::Random) {
         return std::make_unique<LineRouting>(seen, error);
       }});
  systems::System system(
      "system", plan_of("fabric.kind=packet fabric.topology=mesh:4 fabric.routing=line workload.kind=traffic "
                        "workload.pattern=hotspot workload.hotspot_fraction=1 " +
                            settings,
                        registry));
  systems::simulate();
  return system.result();
}

int exit_status_of(const scenario::Registry& registry, const std::string& workload) {
  std::array<std::string, 6> words{"program",    "run",        "fabric.kind=pops",
                                   "fabric.d=2", "fabric.g=2", "workload.kind=" + workload};
  std::array<char*, words.size()> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  return cli::main(registry, arguments.size(), arguments.data());
}

rt::Routine throw_at_once(rt::Task& /*task*/) {
  throw std::out_of_range("thrown by the test");
  co_return;
}

rt::Routine throw_in_a_callee(rt::Task& task) { co_await throw_at_once(task); }

/// An optical design without paths.
class IncompleteDesign final : public scenario::FabricDesign {
 public:
  std::string title() const override { return "incomplete"; }
  core::NodeId nodes() const override { return 2; }
  double line_rate_gbps() const override { return 1; }
  scenario::HardwareCounts hardware() const override { return {}; }
  optics::Components* components() override { return &components_; }

 private:
  optics::Components components_;
};

/// Matches an error that the program reports as a bug, by its text.
auto is_bug(const std::string& text) {
  return [text](const std::logic_error& error) {
    return dynamic_cast<const BadInput*>(&error) == nullptr &&
           std::string(error.what()).find(text) != std::string::npos;
  };
}

/// The exit status of a program whose workload throws while it is planned.
template <class Exception>
int exit_status_after() {
  scenario::Registry registry = systems::built_in_registry();
  registry.workloads.push_back(
      {{"throws"},
       [](scenario::Scenario&, const scenario::FabricDesign&) -> std::unique_ptr<scenario::Workload> {
         throw Exception("thrown by the test");
       }});
  return exit_status_of(registry, "throws");
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_routing_algorithm_keeps_its_state_in_the_packet_and_sees_idle_buffers) {
  std::vector<HopSeen> seen;
  const scenario::Result result = run_on_line("workload.messages=1 workload.load=0.0001", seen);
  BOOST_TEST(result.verified);
  BOOST_TEST(result.own_fields.text("routing") == "line");
  // Nodes 1, 2 and 3 each send one packet to node 0, so router 1 routes three.
  std::vector<std::uint64_t> states_at_1;
  for (const HopSeen& hop : seen) {
    BOOST_TEST((hop.credits == 8U && hop.queued_flits == 0U));
    if (hop.at == 1) states_at_1.push_back(hop.state >> 40);
  }
  std::ranges::sort(states_at_1);
  BOOST_TEST(states_at_1 == (std::vector<std::uint64_t>{0, 0b100, 0b1100}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_routing_algorithm_sees_congestion) {
  std::vector<HopSeen> seen;
  BOOST_TEST(run_on_line("workload.messages=200 workload.load=1", seen).verified);
  BOOST_TEST(std::ranges::min(seen, {}, &HopSeen::credits).credits == 0U);
  BOOST_TEST(std::ranges::max(seen, {}, &HopSeen::credits).credits == 8U);
  BOOST_TEST(std::ranges::max(seen, {}, &HopSeen::queued_flits).queued_flits >= 4U);
}

BOOST_AUTO_TEST_CASE(a_route_to_a_missing_neighbour_is_a_misdelivery) {
  std::vector<HopSeen> seen;
  BOOST_TEST(run_on_line("workload.messages=1", seen, 60000).status == "misdelivery");
  BOOST_TEST(seen.front().credits == 0U);
}

BOOST_AUTO_TEST_CASE(shortest_routing_stands_in_while_a_link_is_down) {
  testbench::write_file("f.csv", "0,fail,link:2-3\n");
  std::vector<HopSeen> seen;
  const scenario::Result result =
      run_on_line("workload.messages=5 faults.unreachable=drop faults.detection_ns=0 faults.script=" +
                      (testbench::scratch() / "f.csv").string(),
                  seen);
  BOOST_TEST(seen.empty());
  BOOST_TEST(result.messages.delivered == 15U);
  BOOST_TEST(result.messages.dropped == 5U);
}

BOOST_AUTO_TEST_CASE(only_a_neighbour_has_an_index) {
  const topology::Adjacency line(topology::mesh({4}));
  BOOST_TEST(fabrics::neighbour_index(line, 1, 2) == 1);
  BOOST_TEST(fabrics::neighbour_index(line, 1, 3) >= line.of(1).size());
  BOOST_TEST(fabrics::neighbour_index(line, 3, 0) >= line.of(3).size());
}

BOOST_AUTO_TEST_CASE(the_hardware_checks_a_registered_pops_schedule) {
  // Nodes 2 and 3 are in one group, so both cannot send to group 0 in the same slot.
  const auto clash = [](planning::PopsShape shape, const planning::Collective& sum) {
    planning::Plan plan{"clash", planning::Schedule(shape.nodes())};
    shape.join(plan.schedule, 0, 2, 0, sum.lanes.front());
    shape.join(plan.schedule, 0, 3, 1, sum.lanes.front());
    plan.holders = {0};
    return plan;
  };
  scenario::Registry registry = systems::built_in_registry();
  registry.pops_schedules.push_back({"clash", planning::Operation::sum, clash});
  const std::string pops = "fabric.kind=pops fabric.d=2 fabric.g=2 workload.algorithm=clash workload.kind=";
  BOOST_CHECK_THROW(plan_of(pops + "broadcast", registry), BadInput);
  systems::System system("system", plan_of(pops + "sum", registry));
  systems::simulate();
  BOOST_TEST(system.result().status == "conflict");
}

BOOST_AUTO_TEST_CASE(only_bad_input_is_reported_as_the_users_mistake) {
  BOOST_TEST(exit_status_after<BadInput>() == 2);
  BOOST_TEST(exit_status_after<std::invalid_argument>() == 70);
  BOOST_TEST(exit_status_after<std::string>() == 70);
}

BOOST_AUTO_TEST_CASE(an_exception_under_a_kernel_reaches_the_caller) {
  systems::System system("system",
                         testbench::plan_with("fabric.kind=pops fabric.d=2 fabric.g=2",
                                              std::make_unique<testbench::BareKernel>(throw_in_a_callee)));
  BOOST_CHECK_EXCEPTION(systems::simulate(), std::logic_error, is_bug("thrown by the test"));
}

BOOST_AUTO_TEST_CASE(a_name_is_registered_once_and_selected_in_any_letter_case) {
  scenario::Registry registry = systems::built_in_registry();
  registry.workloads.push_back(*std::ranges::find(registry.workloads, "sum", &scenario::WorkloadKind::name));
  BOOST_TEST(exit_status_of(registry, "sum") == 70);
  registry.workloads.back().name = "MySum";
  BOOST_TEST(exit_status_of(registry, "mysum") == 0);
}

BOOST_AUTO_TEST_CASE(an_incomplete_schedule_is_reported_as_a_bug) {
  planning::Plan plan{"mine", planning::Schedule(3)};
  scenario::Registry registry = systems::built_in_registry();
  registry.pops_schedules.push_back(
      {"mine", planning::Operation::sum,
       [&plan](planning::PopsShape, const planning::Collective&) { return plan; }});
  const std::string sum = "fabric.kind=pops fabric.d=2 fabric.g=2 workload.algorithm=mine";
  BOOST_CHECK_EXCEPTION(plan_of(sum, registry), std::logic_error, is_bug("tables for 3 nodes, not 4"));
  plan.schedule = planning::Schedule(4);
  BOOST_CHECK_EXCEPTION(plan_of(sum, registry), std::logic_error, is_bug("Plan::holders"));
  plan.holders = {4};
  BOOST_CHECK_EXCEPTION(plan_of(sum, registry), std::logic_error, is_bug("Plan::holders"));
}

BOOST_AUTO_TEST_CASE(an_optical_design_without_paths_is_reported_as_a_bug) {
  scenario::Registry registry = systems::built_in_registry();
  registry.fabrics.push_back(
      {{"mine"}, [](scenario::Scenario&) { return std::make_unique<IncompleteDesign>(); }});
  BOOST_CHECK_EXCEPTION(plan_of("fabric.kind=mine", registry), std::logic_error, is_bug("no paths"));
}

BOOST_AUTO_TEST_CASE(a_result_survives_conversion_to_dotted_names_and_back) {
  const std::string torus = "fabric.kind=sparse-torus fabric.side=3 fabric.dims=3";
  systems::System system("system", plan_of(torus + " workload.kind=traffic"));
  systems::simulate();
  const scenario::Result budget = systems::budget_of(
      systems::built_in_registry(), scenario::Settings::from_arguments(std::vector<std::string>{
                                        "fabric.kind=sparse-torus", "fabric.side=3", "fabric.dims=3"}));
  for (const scenario::Result& result : {system.result(), budget}) {
    const scenario::Result read = scenario::result_from(report::from_json(report::to_json(to_value(result))));
    BOOST_TEST(report::to_json(read) == report::to_json(result));
    BOOST_TEST(read.nodes == 9U);
    BOOST_TEST(read.budget->margin_db.value() == result.budget->margin_db.value());
    // Only the fabric's own section is left over.
    BOOST_TEST_REQUIRE(read.own_fields.record().size() == 1U);
    BOOST_TEST(read.own_fields.integer("torus.links") == 81);
  }
}

BOOST_AUTO_TEST_SUITE_END()
