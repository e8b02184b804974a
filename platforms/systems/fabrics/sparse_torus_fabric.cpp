#include <cmath>

#include "lightloom/models/fabrics/sparse_torus/torus_access.hpp"
#include "lightloom/models/node/message_service.hpp"
#include "lightloom/models/planning/torus/torus_collectives.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"

namespace lightloom::systems {
namespace torus_key {

using scenario::Key;

constexpr std::uint32_t max_positions = 1 << 20;

constexpr Key side = Key::integer("fabric.side", "", 2, 1024, "Router positions per dimension");
constexpr Key dims = Key::integer("fabric.dims", "", 2, 16, "Number of dimensions");
constexpr Key link = Key::number("fabric.link_m", "2", 0, 1e6, "Fibre length between adjacent routers");
constexpr Key router = Key::tolerance("fabric.router_db", "0.3", 0, 100, "Loss per router (assumed)");
constexpr Key delay_line =
    Key::tolerance("fabric.delay_line_db", "0.15", 0, 100,
                   "Loss of the delay line that pads a link's delay to whole slots (assumed)");
constexpr Key spacing = Key::integer("fabric.amplifier_spacing", "none", 1, 1024,
                                     "Links between amplifiers; at most fabric.side", "none");
constexpr Key gain =
    Key::tolerance("fabric.amplifier_gain_db", "auto", 0, 60,
                   "Amplifier gain; auto is the typical loss since the previous amplifier", "auto");
constexpr Key schedule =
    Key::choice("fabric.schedule", "auto", "auto two-state greedy packed",
                "Cyclic schedule for the message service; auto picks the shortest period");
constexpr Key stuck =
    Key::integer("faults.stuck_router", "none", 0, max_positions - 1,
                 "Position of a router that is stuck in the straight-through state", "none");

}  // namespace torus_key

namespace {

planning::TorusShape read_torus_shape(scenario::Scenario& scenario) {
  const planning::TorusShape shape{scenario.count(torus_key::side), scenario.count(torus_key::dims)};
  if (std::pow(shape.side, shape.dims) > torus_key::max_positions) {
    scenario.reject(torus_key::side, fmt::format("with fabric.dims = {} that is more than {} positions",
                                                 shape.dims, torus_key::max_positions));
  }
  return shape;
}

std::optional<fabrics::TorusAmplifiers> read_torus_amplifiers(scenario::Scenario& scenario,
                                                              planning::TorusShape shape) {
  if (scenario.is_unset(torus_key::spacing)) return std::nullopt;
  fabrics::TorusAmplifiers amplifiers{.spacing = scenario.count(torus_key::spacing),
                                      .noise_figure = read_noise_figure(scenario)};
  if (amplifiers.spacing > shape.side) {
    scenario.reject(torus_key::spacing,
                    fmt::format("paths return to the same routers after fabric.side = {} links, so that is "
                                "the widest spacing",
                                shape.side));
  }
  if (!scenario.is_unset(torus_key::gain)) amplifiers.gain = read_loss(scenario, torus_key::gain);
  return amplifiers;
}

std::optional<std::uint32_t> read_stuck_router(scenario::Scenario& scenario, planning::TorusShape shape) {
  if (scenario.is_unset(torus_key::stuck)) return std::nullopt;
  const std::uint32_t position = scenario.count(torus_key::stuck);
  if (position >= shape.positions()) {
    scenario.reject(torus_key::stuck,
                    fmt::format("{} has positions 0 to {}", shape.title(), shape.positions() - 1));
  }
  return position;
}

class TorusDesign final : public scenario::SlottedDesign {
 public:
  explicit TorusDesign(scenario::Scenario& scenario) {
    config_.shape = read_torus_shape(scenario);
    config_.link_m = scenario.number(torus_key::link);
    config_.router_loss = read_loss(scenario, torus_key::router);
    config_.delay_line_loss = read_loss(scenario, torus_key::delay_line);
    config_.amplifiers = read_torus_amplifiers(scenario, config_.shape);
    config_.slot = read_slot_format(scenario);
    config_.optics = read_components(scenario);
    read_fibre(scenario, config_.optics);
    read_guard_time(scenario, config_.optics);
    config_.stuck_router = read_stuck_router(scenario, config_.shape);
  }

  std::string title() const override { return config_.shape.title(); }
  core::NodeId nodes() const override { return config_.shape.processors(); }
  double line_rate_gbps() const override { return config_.optics.data_rate_gbps(); }
  double injection_gbps() const override { return config_.shape.dims * line_rate_gbps(); }

  scenario::HardwareCounts hardware() const override {
    const std::uint64_t ports = std::uint64_t{nodes()} * config_.shape.dims;
    return {.transmitters = ports,
            .max_lit_lasers = ports,
            .receivers = ports,
            .wavelengths = 1,
            .optical_routers = config_.shape.positions(),
            .amplifiers = config_.amplifier_count()};
  }

  optics::Components* components() override { return &config_.optics; }

  std::vector<optics::Path> paths() const override {
    std::vector<optics::Path> all;
    for (std::uint32_t laps = 1; laps <= config_.shape.max_laps(); ++laps) all.push_back(config_.path(laps));
    return all;
  }

  scenario::FabricDrawing draw() const override { return draw_sparse_torus(config_.shape); }
  scenario::MapLabels map_labels() const override { return {"position", {{"link", "position"}}}; }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    const auto links = [shape = config_.shape](const std::string& name,
                                               core::FailureEvent::Action /*action*/) {
      const auto [one, other] = scenario::part_pair(name, shape.positions(), "position");
      std::vector<core::PartId> parts;
      for (std::uint32_t dim = 0; dim < shape.dims; ++dim) {
        if (shape.neighbour(one, dim) == other)
          parts.push_back(fabrics::TorusNetwork::link_id(shape, one, dim));
        if (shape.neighbour(other, dim) == one)
          parts.push_back(fabrics::TorusNetwork::link_id(shape, other, dim));
      }
      if (parts.empty()) scenario::refuse("no link joins positions {} and {}", one, other);
      return parts;
    };
    return {{"link", "0-1", links},
            scenario::numbered_target("router", config_.shape.positions(), "position", core::router_id),
            scenario::numbered_target("laser", nodes(), "node", core::laser_id)};
  }

  void describe(scenario::Result& result) const override {
    const planning::TorusShape shape = config_.shape;
    const double delay_line_m =
        with_work(result.slot_ns ? core::from_ns(result.slot_ns->work) : 0).delay_line_m();
    result.own_fields.set("torus.links", std::uint64_t{shape.positions()} * shape.dims)
        .set("torus.longest_path_links", shape.max_laps() * shape.side)
        .set("torus.delay_line_m", delay_line_m);
    warn_about_delay_lines(delay_line_m, result);
    if (config_.stuck_router) {
      result.warn(
          fmt::format("the budget ignores the stuck router at position {}, which misroutes any light that "
                      "should turn there",
                      *config_.stuck_router));
    }
  }

  std::string flight_key() const override { return std::string(torus_key::link.name); }
  core::SlotTiming optical_timing() const override { return config_.slot_timing(); }
  std::uint32_t slot_bytes() const override { return config_.slot.payload_bytes; }

  std::vector<std::string> algorithms(planning::Operation operation) const override {
    return operation == planning::Operation::all_to_all ? planning::torus_algorithms()
                                                        : planning::torus_collective_algorithms(operation);
  }
  // Released scenarios of these operations may depend on the message service.
  bool has_optional_schedule(planning::Operation operation) const override {
    return operation != planning::Operation::all_to_all;
  }

  planning::SlotDelays slot_delays(scenario::Scenario& scenario,
                                   const planning::Schedule& schedule) const override {
    return read_slot_delays(scenario, *this, schedule);
  }
  planning::Plan plan_schedule(const planning::Collective& collective) const override {
    const auto compile = collective.operation == planning::Operation::all_to_all
                             ? planning::compile_torus_all_to_all
                             : planning::compile_torus_collective;
    planning::TorusPlan compiled = compile(config_.shape, collective);
    compiled.plan.router_tables = std::move(compiled.table);
    return std::move(compiled.plan);
  }
  std::unique_ptr<core::SlottedFabric> build_for_schedule(core::Context& context,
                                                          const std::any& router_tables,
                                                          const core::SlotTiming& slot) const override {
    return std::make_unique<fabrics::TorusNetwork>(
        "torus", context, with_work(slot.work),
        std::any_cast<const planning::TorusRouterTable&>(router_tables));
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    scenario::require_memory(config_.shape.positions() * (300.0 + 90 * config_.shape.dims), title());
    const auto cycle = std::make_shared<const planning::TorusCyclicSchedule>(read_cycle(scenario));
    const core::SlotTiming slot = read_slot_timing(scenario, *this);
    const auto build = [this, cycle, slot](core::Context& context) {
      return scenario::BuiltFabric{
          std::make_unique<fabrics::TorusAccess>("torus", context, with_work(slot.work), *cycle),
          [cycle, slot](scenario::Result& result) { report_cycle(*cycle, slot.link_slots(), result); }};
    };
    return {
        build,
        scenario::always_limited_by("timetable slots", "a packet can leave only in its own pair's slots",
                                    slot_capacity_key(slot, flight_key())),
        // Each interleaved copy of the schedule needs a window of its own.
        (slot.link_slots() - 1) * node::MessageService::Config().window_packets + slot.delivery_slots() - 1};
  }

 private:
  planning::TorusCyclicSchedule read_cycle(scenario::Scenario& scenario) const {
    const std::string algorithm = scenario.choice(torus_key::schedule);
    try {
      planning::TorusCyclicSchedule cycle = planning::plan_torus_cycle(config_.shape, algorithm);
      scenario.resolve(torus_key::schedule, cycle.algorithm);
      return cycle;
    } catch (const BadInput& error) {
      scenario.reject(torus_key::schedule, error.what());
    }
  }

  static void report_cycle(const planning::TorusCyclicSchedule& cycle, std::uint64_t link_slots,
                           scenario::Result& result) {
    const std::uint64_t period = cycle.table.period() * link_slots;
    const double rate = static_cast<double>(cycle.routes.size()) / cycle.table.period();
    result.own_fields.set("torus.schedule", cycle.algorithm)
        .set("torus.period_slots", period)
        .set("torus.capacity_packets_per_slot", rate);
    result.remarks.push_back(
        {"schedule", fmt::format("{}, repeating every {} slots: capacity {:.3f} packets per slot per node",
                                 cycle.algorithm, period, rate)});
  }

  fabrics::TorusConfig with_work(core::Time work) const {
    fabrics::TorusConfig config = config_;
    config.slot_work = work;
    return config;
  }

  // The slot length depends on the workload, but the budget must not. The loss of the required delay lines is
  // therefore only compared with the budgeted loss.
  void warn_about_delay_lines(double metres, scenario::Result& result) const {
    const optics::Decibels needed = config_.optics.fibre_loss(metres).max;
    if (needed <= config_.delay_line_loss.max) return;
    result.warn(
        fmt::format("this slot needs delay lines of {:.0f} m, which lose {:.2f} dB in this fibre; "
                    "the budget has fabric.delay_line_db = {}",
                    metres, needed.value, config_.delay_line_loss.max.value));
  }

  fabrics::TorusConfig config_;
};

}  // namespace

void add_sparse_torus_fabric(scenario::Registry& all) {
  all.fabrics.push_back(
      {{"sparse-torus",
        "An optical torus of bufferless routers, with a processor where the coordinates add up to 0",
        {torus_key::side, torus_key::dims, torus_key::link, torus_key::router, torus_key::delay_line,
         torus_key::spacing, torus_key::gain, torus_key::schedule, torus_key::stuck}},
       [](scenario::Scenario& scenario) { return std::make_unique<TorusDesign>(scenario); },
       {"fabric.side"}});
}

}  // namespace lightloom::systems
