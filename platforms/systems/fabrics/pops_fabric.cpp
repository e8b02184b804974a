#include "lightloom/models/fabrics/pops/pops_reservation.hpp"
#include "lightloom/models/fabrics/pops/pops_tdma.hpp"
#include "lightloom/models/planning/pops/pops_compiler.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/systems/fabrics/fabric_parts.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"
#include "lightloom/platforms/systems/run_limits.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"

namespace lightloom::systems {
namespace pops_key {

using scenario::Key;

constexpr Key d = Key::integer("fabric.d", "", 1, 65536, "Nodes per group");
constexpr Key g = Key::integer("fabric.g", "", 1, 1024, "Number of groups");
constexpr Key fibre = Key::number("fabric.fibre_m", "2", 0, 1e6,
                                  "Fibre length from a laser, through a star coupler, to a receiver");
constexpr Key access = Key::choice("fabric.access", "reservation", "reservation tdma",
                                   "Medium access method of the message service");
constexpr Key request =
    Key::integer("fabric.request_slots", "1", 0, 1000,
                 "With reservation: delay from a request to its grant, in slots that include their flight");

}  // namespace pops_key

namespace {

class PopsDesign final : public scenario::SlottedDesign {
 public:
  explicit PopsDesign(scenario::Scenario& scenario)
      : config_{scenario.count(pops_key::d), scenario.count(pops_key::g), scenario.number(pops_key::fibre),
                read_slot_format(scenario), read_components(scenario)},
        compiler_({config_.d, config_.g}, registered(scenario, &scenario::Registry::pops_schedules,
                                                     planning::built_in_pops_schedules)) {
    constexpr core::NodeId max_nodes = 1 << 20;
    if (config_.nodes() > max_nodes) {
      scenario.reject(pops_key::d,
                      fmt::format("with fabric.g = {} that is more than {} nodes", config_.g, max_nodes));
    }
    read_fibre(scenario, config_.optics);
    read_star_excess(scenario, config_.optics);
    read_guard_time(scenario, config_.optics);
  }

  std::string title() const override { return fmt::format("POPS({},{})", config_.d, config_.g); }
  core::NodeId nodes() const override { return config_.nodes(); }
  core::NodeId group_nodes() const override { return config_.d; }
  double line_rate_gbps() const override { return config_.optics.data_rate_gbps(); }

  scenario::HardwareCounts hardware() const override {
    const std::uint64_t devices = std::uint64_t{nodes()} * config_.g;
    const std::uint64_t couplers = config_.g * config_.g;
    return {.transmitters = devices,
            .max_lit_lasers = couplers,
            .receivers = devices,
            .wavelengths = 1,
            .couplers = couplers,
            .ports_per_channel = config_.d};
  }

  optics::Components* components() override { return &config_.optics; }
  std::vector<optics::Path> paths() const override { return {config_.path()}; }

  scenario::FabricDrawing draw() const override { return draw_pops(config_.d, config_.g); }
  scenario::MapLabels map_labels() const override {
    return {.resources = {{"coupler", "From group", "To group"}}};
  }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    const auto couplers = [g = config_.g](bool both_ways) {
      return [g, both_ways](const std::string& name, core::FailureEvent::Action /*action*/) {
        const auto [to, from] = scenario::part_pair(name, g, "group");
        std::vector parts{core::coupler_id(to * g + from)};
        if (both_ways && to != from) parts.push_back(core::coupler_id(from * g + to));
        return parts;
      };
    };
    return {{"coupler", "0-1", couplers(false)},
            {"link", "0-1", couplers(true)},
            scenario::numbered_target("laser", nodes(), "node", core::laser_id)};
  }

  std::string flight_key() const override { return std::string(pops_key::fibre.name); }
  core::SlotTiming optical_timing() const override { return config_.slot_timing(); }
  std::uint32_t slot_bytes() const override { return config_.slot.payload_bytes; }

  std::vector<std::string> algorithms(planning::Operation operation) const override {
    return compiler_.algorithms(operation);
  }
  planning::SlotDelays slot_delays(scenario::Scenario& scenario,
                                   const planning::Schedule& schedule) const override {
    return read_slot_delays(scenario, *this, schedule);
  }
  planning::Plan plan_schedule(const planning::Collective& collective) const override {
    return compiler_.compile(collective);
  }
  std::unique_ptr<core::SlottedFabric> build_for_schedule(core::Context& context,
                                                          const std::any& /*router_tables*/,
                                                          const core::SlotTiming& /*slot*/) const override {
    return std::make_unique<fabrics::PopsNetwork>("pops", context, config_);
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    const bool is_tdma = scenario.choice(pops_key::access) == "tdma";
    const core::SlotTiming slot = read_slot_timing(scenario, *this);
    // A request and its grant are delayed by the same fibres as the data.
    scenario::MediumAccess access =
        is_tdma ? tdma(slot.length())
                : reservation(slot.length(), static_cast<std::uint32_t>(scenario.count(pops_key::request) *
                                                                        slot.delivery_slots()));
    access.packets_in_flight = 3 * (slot.delivery_slots() - 1);  // For the request, the packet and the reply.
    return access;
  }

 private:
  scenario::MediumAccess reservation(core::Time slot, std::uint32_t request_slots) const {
    return {[this, request_slots, slot](core::Context& context) {
      return scenario::BuiltFabric{
          std::make_unique<fabrics::PopsReservation>("pops", context, config_, slot, request_slots)};
    }};
  }

  scenario::MediumAccess tdma(core::Time slot) const {
    const std::uint64_t frame = planning::PopsShape{config_.d, config_.g}.frame_slots();
    require_within_longest_run(static_cast<double>(frame) * static_cast<double>(slot),
                               fmt::format("with fabric.access = tdma, one frame of {} slots", frame));
    const auto build = [this, slot](core::Context& context) {
      return scenario::BuiltFabric{std::make_unique<fabrics::PopsTdma>("pops", context, config_, slot)};
    };
    return {build, scenario::always_limited_by("TDMA slots", "each pair of nodes has only one slot per frame",
                                               "fabric.access")};
  }

  fabrics::PopsConfig config_;
  planning::PopsCompiler compiler_;
};

}  // namespace

void add_pops_fabric(scenario::Registry& all) {
  std::ranges::copy(planning::built_in_pops_schedules(), std::back_inserter(all.pops_schedules));
  all.fabrics.push_back(
      {{"pops",
        "Partitioned optical passive stars: g groups of d nodes, joined by g * g star couplers",
        {pops_key::d, pops_key::g, pops_key::fibre, pops_key::access, pops_key::request}},
       [](scenario::Scenario& scenario) { return std::make_unique<PopsDesign>(scenario); },
       {"fabric.d"}});
}

}  // namespace lightloom::systems
