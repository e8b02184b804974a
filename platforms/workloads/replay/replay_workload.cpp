#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/platforms/workloads/replay/noxim_table.hpp"
#include "lightloom/platforms/workloads/replay/replay_file.hpp"
#include "lightloom/platforms/workloads/replay/replay_run.hpp"
#include "lightloom/platforms/workloads/traces/chakra_run.hpp"
#include "lightloom/platforms/workloads/traces/netrace_file.hpp"

namespace lightloom::workloads {
namespace replay_key {

using scenario::Key;

constexpr Key format = Key::choice("workload.input_format", "messages", "messages noxim netrace chakra",
                                   "Format of workload.input: a CSV of messages, a Noxim traffic table, a "
                                   "Netrace file, or the folder or common prefix of a Chakra trace");
constexpr Key pace =
    Key::choice("workload.pace", "timed", "timed causal",
                "Pacing; with causal, a row that waits for other rows ignores its own time_ns");
constexpr Key scale = Key::number(
    "workload.time_scale", "1", 0, 1e6,
    "Factor applied to every time_ns and delay_ns, to Netrace's cycles, and to Chakra's compute times");

// The defaults are those of Noxim's default configuration.
constexpr Key clock =
    Key::integer("workload.noxim.clock_period_ps", "1000", 1, 1e9, "Length of a Noxim cycle");
constexpr Key reset =
    Key::integer("workload.noxim.reset_cycles", "1000", 0, 1e9, "Cycle of the table at which the run starts");
constexpr Key cycles =
    Key::integer("workload.noxim.cycles", "10000", 1, 1e9, "Number of cycles in which packets are created");
constexpr Key warm_up = Key::integer("workload.noxim.warmup_cycles", "1000", 0, 1e9,
                                     "Initial cycles whose packets are excluded from the latency");
constexpr Key pir =
    Key::number("workload.noxim.pir", "0.01", 0, 1, "Packets per cycle for a flow that gives no rate");
constexpr Key packet = Key::integer("workload.noxim.packet_bytes", "32", 1, 1 << 30, "Packet length");

constexpr Key netrace_clock = Key::integer("workload.netrace.clock_period_ps", "1000", 1, 1e9,
                                           "Length of a Netrace cycle; the default is assumed");
constexpr Key region =
    Key::integer("workload.netrace.region", "all", 0, 1e6, "The one region to replay, counted from 0", "all");

}  // namespace replay_key

namespace {

std::unique_ptr<ReplaySource> read_message_file(scenario::Scenario& scenario,
                                                const std::filesystem::path& path,
                                                const scenario::FabricDesign& fabric) {
  auto file = std::make_unique<ReplayFile>(path, fabric);
  file->time_scale = scenario.number(replay_key::scale);
  if (file->has_waits()) file->causal = scenario.choice(replay_key::pace) == "causal";
  scenario.remark("input", fmt::format("{} has {} messages", path.string(), file->messages()));
  return file;
}

std::unique_ptr<ReplaySource> read_noxim_table(scenario::Scenario& scenario,
                                               const std::filesystem::path& path,
                                               const scenario::FabricDesign& fabric) {
  const NoximTable::Config config{scenario.integer(replay_key::clock),  scenario.integer(replay_key::reset),
                                  scenario.integer(replay_key::cycles), scenario.integer(replay_key::warm_up),
                                  scenario.number(replay_key::pir),     scenario.count(replay_key::packet)};
  if (config.warm_up_cycles >= config.cycles) {
    scenario.reject(replay_key::warm_up,
                    fmt::format("it must be below {}, which is {}", replay_key::cycles.name, config.cycles));
  }
  auto table = std::make_unique<NoximTable>(path, config, fabric);
  if (scenario.given(replay_key::pir) && !table->uses_default_pir())
    scenario.reject(replay_key::pir, "every flow gives its own rate, so it would have no effect");
  scenario.remark("input", fmt::format("{} has {} flows", path.string(), table->flows()));
  return table;
}

std::unique_ptr<ReplaySource> read_netrace_file(scenario::Scenario& scenario,
                                                const std::filesystem::path& path,
                                                const scenario::FabricDesign& fabric) {
  NetraceFile::Config config{scenario.count(replay_key::netrace_clock) * scenario.number(replay_key::scale),
                             scenario.choice(replay_key::pace) == "causal"};
  if (!scenario.is_unset(replay_key::region)) config.region = scenario.count(replay_key::region);
  auto file = std::make_unique<NetraceFile>(path, config, fabric);
  scenario.remark("input", file->description());
  return file;
}

std::unique_ptr<scenario::Workload> plan_replay(scenario::Scenario& scenario,
                                                scenario::FabricDesign& fabric) {
  const std::optional<std::filesystem::path> path = scenario.input_file(input_key);
  if (!path) scenario::refuse("{} is missing: a replay needs a file of messages", input_key.name);
  const std::string format = scenario.choice(replay_key::format);
  if (format == "chakra") return plan_chakra_run(scenario, fabric, *path, replay_key::scale);
  const auto read = format == "noxim"     ? read_noxim_table
                    : format == "netrace" ? read_netrace_file
                                          : read_message_file;
  return std::make_unique<ReplayRun>(format, ReplayScheduler(path->string(), read(scenario, *path, fabric)));
}

}  // namespace

void add_replay_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"replay",
        "Replays the messages in workload.input, with no processors: a CSV, a recording, a Noxim traffic "
        "table, a Netrace file or a Chakra trace",
        {replay_key::format, replay_key::pace, replay_key::scale, replay_key::clock, replay_key::reset,
         replay_key::cycles, replay_key::warm_up, replay_key::pir, replay_key::packet,
         replay_key::netrace_clock, replay_key::region}},
       plan_replay});
}

}  // namespace lightloom::workloads
