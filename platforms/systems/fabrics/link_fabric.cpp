#include "lightloom/models/fabrics/link/optical_link.hpp"
#include "lightloom/platforms/drawing/network_shapes.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"
#include "lightloom/platforms/systems/energy.hpp"
#include "lightloom/platforms/systems/optics_key_table.hpp"
#include "lightloom/platforms/systems/optics_keys.hpp"

namespace lightloom::systems {
namespace link_key {

using scenario::Key;

constexpr Key fibre = Key::number("fabric.fibre_m", "2", 0, 1e6, "Fibre length in each direction");
constexpr Key payload = Key::integer("fabric.packet_bytes", "2048", 1, 65536, "Maximum payload per packet");
constexpr Key framing =
    Key::integer("fabric.framing_bytes", "8", 4, 1024, "Size of the header and CRC sent with each payload");

}  // namespace link_key

namespace {

class LinkDesign final : public scenario::FabricDesign {
 public:
  explicit LinkDesign(scenario::Scenario& scenario)
      : config_{.fibre_m = scenario.number(link_key::fibre), .optics = read_components(scenario)} {
    optics::Components& optics = config_.optics;
    read_fibre(scenario, optics);
    reach_m_ = scenario.optional_number(optics_key::reach);
    keep_lasers_on(scenario);
    if (read_laser_gating(scenario)) {
      read_guard_time(scenario, optics);
    } else {
      optics.laser_turn_on_ns = optics.receiver_settling_ns = optics.clock_recovery_ns = 0;
    }
    // Otherwise half of uniform traffic would never reach the fibre.
    scenario.set_default({.name = "workload.self_traffic"}, "false");
  }

  std::string title() const override { return fmt::format("link({:g} m)", config_.fibre_m); }
  core::NodeId nodes() const override { return 2; }
  double line_rate_gbps() const override { return config_.optics.data_rate_gbps(); }
  scenario::HardwareCounts hardware() const override {
    return {.transmitters = 2, .receivers = 2, .wavelengths = 1};
  }

  optics::Components* components() override { return &config_.optics; }
  std::vector<optics::Path> paths() const override { return {config_.path()}; }
  std::string capacity_key(std::string_view /*resource*/) const override { return "optics.lanes"; }

  std::vector<scenario::FailureTarget> failure_targets() const override {
    return {scenario::link_target(2, "node"), scenario::numbered_target("laser", 2, "node", core::laser_id)};
  }

  void describe(scenario::Result& result) const override {
    warn_about_reach(reach_m_, config_.fibre_m, result);
  }

  scenario::FabricDrawing draw() const override {
    constexpr drawing::Point left{0, 0};
    constexpr drawing::Point right{240, 0};
    drawing::GraphDrawing picture("");
    const auto first = picture.node("0", drawing::processor_style, left);
    const auto second = picture.node("1", drawing::processor_style, right);
    const std::string style = fmt::format("{} dir=forward", drawing::light_style);
    picture.arc(first, left, second, right, 24, style);
    picture.arc(second, right, first, left, 24, style);
    return {picture.svg(),
            fmt::format("Two nodes, with {:g} m of fibre in each direction.", config_.fibre_m)};
  }

  scenario::MediumAccess read_access(scenario::Scenario& scenario) const override {
    fabrics::LinkConfig config = config_;
    config.payload_bytes = scenario.count(link_key::payload);
    config.framing_bytes = scenario.count(link_key::framing);
    const auto build = [config](core::Context& context) {
      return scenario::BuiltFabric{std::make_unique<fabrics::OpticalLink>("link", context, config)};
    };
    const double shortest_packet_ns =
        config.optics.guard_ns() + config.optics.serialisation_ns(1 + config.framing_bytes);
    return {.build = build,
            .packets_in_flight = static_cast<std::uint64_t>(2 * config.latency_ns() / shortest_packet_ns)};
  }

 private:
  fabrics::LinkConfig config_;
  std::optional<double> reach_m_;
};

}  // namespace

void add_link_fabric(scenario::Registry& all) {
  all.fabrics.push_back(
      {{"link",
        "Two nodes and a fibre in each direction, for budgeting and running one link",
        {link_key::fibre, link_key::payload, link_key::framing}},
       [](scenario::Scenario& scenario) { return std::make_unique<LinkDesign>(scenario); }});
}

}  // namespace lightloom::systems
