#include <algorithm>
#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/platforms/robust/drawn_fabric.hpp"

BOOST_AUTO_TEST_SUITE(drawn_traffic)

using namespace lightloom::testbench;

std::string text_of(double number) { return fmt::format("{:.9g}", number); }
std::string command_of(const Assignments& settings) {
  return "lightloom run " + lightloom::scenario::joined(as_arguments(settings), " ");
}

Assignments without_bit_errors(const DrawnFabric& fabric) {
  return fabric.kind == "cluster" ? fabric.settings : with(fabric.settings, {{"faults.ber", "0"}});
}

/// A random traffic pattern on a random fabric. Its capacity is measured with batch runs, which do not depend
/// on the saturation test.
class DrawnTraffic {
 public:
  explicit DrawnTraffic(DrawnFabric& fabric) : fabric_(fabric), settings_(without_bit_errors(fabric)) {
    ValueDraws& draw = fabric.draw;
    settings_["workload.kind"] = "traffic";
    settings_["workload.pattern"] =
        draw.one_of<std::string>({"uniform", "hotspot", "hotspot", "tornado", "neighbour"});
    if (settings_["workload.pattern"] == "hotspot")
      settings_["workload.hotspot_fraction"] = text_of(std::exp2(draw.between(-5, 0)));
    // A message is one to three packets, so that an extreme key value does not make the runs long.
    const double payload = packet_bytes();
    settings_["workload.message_bytes"] =
        fmt::format("{:.0f}", std::ceil(std::min(payload, 100.0) * draw.between(0.1, 3)));
    if (fabric.nodes > 2 && draw.chance(0.3)) settings_["workload.self_traffic"] = "false";
    // Combined packets share a header, so headers would make the cost per packet depend on the load.
    if (fabric.kind == "highway") settings_["fabric.header_bytes"] = "0";
  }

  Assignments at(double load) const { return with(settings_, {{"workload.load", text_of(load)}}); }

  /// Returns a load that the network is known to carry: the throughput of a batch offered all at once.
  std::optional<double> carried_load() const {
    const std::optional<ConfinedOutcome> flood = batch(8, 4000);
    return flood ? std::optional(flood->number("load.accepted")) : std::nullopt;
  }

  /// Returns the load at which the busiest resource would be fully used, by the utilisation law.
  std::optional<double> resource_limit(double light_load, double messages) const {
    const std::optional<ConfinedOutcome> light = batch(light_load, messages);
    if (!light) return std::nullopt;
    return light->number("load.accepted") / light->number("utilisation.peak_of_capacity");
  }

 private:
  double packet_bytes() const {
    for (const char* key : {"fabric.slot_bytes", "fabric.packet_bytes", "fabric.flit_bytes"}) {
      if (settings_.contains(key)) return std::stod(settings_.at(key));
    }
    return 32;
  }

  /// Returns nothing if the scenario is refused, or if CSMA/CD gives up on a packet.
  std::optional<ConfinedOutcome> batch(double load, double messages) const {
    const std::string each = fmt::format("{:.0f}", std::ceil(messages / fabric_.nodes));
    const std::optional<ConfinedOutcome> outcome = run_drawn(with(at(load), {{"workload.messages", each}}));
    return outcome && outcome->exit_status == 0 ? outcome : std::nullopt;
  }

  DrawnFabric& fabric_;
  Assignments settings_;
};

/// Returns the status of a run, or "refused".
std::string status_of(const Assignments& settings) {
  const std::optional<ConfinedOutcome> outcome = run_drawn(settings);
  return outcome ? outcome->text("status") : "refused";
}

/// The automatic window has a maximum. If a run warns that this is too short, it is repeated with a longer
/// one.
std::string decided_status_of(const Assignments& settings) {
  const std::optional<ConfinedOutcome> outcome = run_drawn(settings);
  if (!outcome) return "refused";
  if (!outcome->warns("rule out saturation")) return outcome->text("status");
  const std::string window_ns = text_of(4 * outcome->number("scenario.workload.duration_ns"));
  return status_of(with(settings, {{"workload.duration_ns", window_ns}, {"workload.drain_ns", "0"}}));
}

/// The sources count the backlog, and the message service measures the latencies. The two may differ by the
/// messages in flight at either end of the window. If the run gives no warning, each of those messages takes
/// less than a twentieth of the window.
void check_littles_law(const ConfinedOutcome& run) {
  const double window_ns = run.number("scenario.workload.duration_ns");
  const auto senders = run.number("nodes");
  const double per_ns = run.number("load.offered") * run.number("line_rate_gbps") * senders / 8 /
                        run.number("scenario.workload.message_bytes");
  const double straddling = std::max(run.number("backlog.at_start"), run.number("backlog.at_end"));
  const double edges = straddling * std::max(run.number("latency_ns.in_order.max") / window_ns, 1.0 / 20);
  const double expected = per_ns * run.number("latency_ns.in_order.mean");
  BOOST_TEST(std::abs(run.number("backlog.mean") - expected) <= edges + 1e-6 * expected,
             "the backlog is " << run.number("backlog.mean") << ", and Little's law gives " << expected);
}

bool check_light_load(DrawnFabric& fabric) {
  const DrawnTraffic traffic(fabric);
  const std::optional<double> carried = traffic.carried_load();
  if (!carried) return false;
  Assignments light = traffic.at(*carried * fabric.draw.between(0.02, 0.4));
  if (*carried < 1 && fabric.draw.chance(0.25)) light["workload.injection"] = "bursty";
  BOOST_TEST_INFO_SCOPE(command_of(light));
  const std::optional<ConfinedOutcome> automatic = run_drawn(light);
  if (!automatic || automatic->text("status") == "link-down") return false;
  BOOST_TEST(automatic->text("status") == "ok");
  if (!automatic->warns("lengthen") && !light.contains("workload.self_traffic"))
    check_littles_law(*automatic);

  // The load must not appear saturated with user-defined windows either, however short they are.
  const double window_ns = automatic->number("scenario.workload.duration_ns");
  for (const char* key : {"workload.warmup_ns", "workload.duration_ns", "workload.drain_ns"})
    light[key] = fmt::format("{:.3f}", 0.001 + window_ns * std::exp2(fabric.draw.between(-12, 0)));
  BOOST_TEST(status_of(light) != "saturated", command_of(light));
  return true;
}

BOOST_AUTO_TEST_CASE(a_light_load_is_never_saturated_and_obeys_littles_law) {
  for_drawn_fabrics(150, 12, check_light_load);
}

bool check_overload(DrawnFabric& fabric) {
  const DrawnTraffic traffic(fabric);
  const std::optional<double> carried = traffic.carried_load();
  if (!carried) return false;
  // A short batch overestimates the utilisation of the busiest of many resources, so a load that does not
  // saturate is estimated again with a longer batch. Routing that adapts spreads a heavy load better than a
  // light one, so that batch is then offered the load that was just carried.
  const auto routing = fabric.settings.find("fabric.routing");
  const bool adapts =
      routing != fabric.settings.end() && (routing->second == "adaptive" || routing->second == "ugal");
  double batch_load = *carried / 4;
  Assignments overload;
  std::string status = "ok";
  for (const double messages : {2e4, 5e5}) {
    const std::optional<double> limit =
        status == "ok" ? traffic.resource_limit(batch_load, messages) : std::nullopt;
    if (!limit) continue;
    status = decided_status_of(overload = traffic.at(1.1 * *limit));
    if (adapts) batch_load = 1.1 * *limit;
  }
  if (overload.empty() || status == "refused" || status == "link-down") return false;
  BOOST_TEST(status == "saturated", command_of(overload) << " is " << status);
  return true;
}

BOOST_AUTO_TEST_CASE(a_ten_per_cent_overload_of_any_resource_is_saturated) {
  for_drawn_fabrics(150, 12, check_overload);
}

/// The saturation search finds the highest load that is `ok`, so its result cannot fall if every such load
/// stays `ok` on a faster link.
bool check_faster_link(DrawnFabric& fabric) {
  constexpr double search_tolerance = 0.05;
  const DrawnTraffic traffic(fabric);
  const std::optional<double> carried = traffic.carried_load();
  if (!carried) return false;
  const double load = *carried * fabric.draw.between(0.7, 1.3);
  const std::optional<ConfinedOutcome> slow = run_drawn(traffic.at(load));
  if (!slow) return false;
  if (slow->text("status") != "ok") return true;

  std::string key = fabric.kind == "packet" ? "fabric.clock_mhz" : "optics.rate_gbps";
  if (fabric.kind == "highway" && fabric.draw.chance(0.7)) key = "fabric.host_gbps";
  if (fabric.kind == "cluster") key = fabric.draw.chance(0.5) ? "fabric.host_gbps" : "fabric.switch_gbps";
  const Assignments faster =
      with(traffic.at(load),
           {{key, text_of(slow->number("scenario." + key) * std::exp2(fabric.draw.between(0, 4)))},
            {"workload.load", "-"},
            {"workload.load_gbps", text_of(load * fabric.line_rate_gbps * (1 - search_tolerance))}});
  const std::string status = status_of(faster);
  BOOST_TEST(status != "saturated", command_of(traffic.at(load)) << " is ok, but not " << command_of(faster));
  return status == "ok";
}

BOOST_AUTO_TEST_CASE(a_faster_link_never_lowers_the_saturation_load) {
  for_drawn_fabrics(100, 8, check_faster_link);
}

bool check_starvation(DrawnFabric& fabric) {
  if (fabric.nodes < 2) return false;
  // A FIFO queue may hold a whole window of the long flow, so the window keeps its default size.
  Assignments settings =
      with(without_bit_errors(fabric),
           {{"messages.window_packets", "-"}, {"workload.kind", "replay"}, {"workload.input", "flows.csv"}});
  for (const char* key :
       {"fabric.slot_bytes", "fabric.packet_bytes", "fabric.flit_bytes", "fabric.packet_flits"})
    settings.erase(key);
  if (fabric.kind == "highway" || fabric.kind == "cluster" || fabric.kind == "scopin")
    settings["fabric.packet_bytes"] = "32";
  const auto replay = [&settings](const std::string& rows) {
    write_file("flows.csv", "time_ns,source,destination,bytes,measured\n" + rows);
    const std::optional<ConfinedOutcome> outcome = run_drawn(settings);
    return outcome && outcome->exit_status == 0 ? outcome : std::nullopt;
  };
  const auto any_node = [&fabric] { return fabric.draw.below(fabric.nodes); };
  const std::uint64_t source = any_node();
  const std::uint64_t destination = any_node();
  const std::string flow = fmt::format("0,{},{},{},0\n", source, destination, 4000 * 32);
  const std::string message =
      fmt::format(",{},{},{},1\n", (source + 1 + fabric.draw.below(fabric.nodes - 1)) % fabric.nodes,
                  fabric.draw.chance(0.7) ? destination : any_node(), 1 + fabric.draw.below(32));
  const std::optional<ConfinedOutcome> flow_alone = replay(flow);
  if (!flow_alone) return false;
  const double flow_ns = flow_alone->number("time_ns");
  const std::string later = fmt::format("{:.3f}", flow_ns * fabric.draw.between(0.01, 0.3));
  const std::optional<ConfinedOutcome> message_alone = replay(later + message);
  const std::optional<ConfinedOutcome> both = replay(flow + later + message);
  if (!message_alone || !both) return false;
  // Capture is inherent in CSMA/CD, so the result must warn of it instead.
  const bool is_served =
      both->number("latency_ns.max") <= 2 * message_alone->number("latency_ns.max") + flow_ns / 20;
  BOOST_TEST((is_served || both->warns("CSMA/CD lets a busy sender keep a wavelength")),
             command_of(settings) << " with " << flow << later << message << " takes "
                                  << both->number("latency_ns.max"));
  return true;
}

BOOST_AUTO_TEST_CASE(a_long_flow_starves_no_other_sender) { for_drawn_fabrics(150, 12, check_starvation); }

BOOST_AUTO_TEST_SUITE_END()
