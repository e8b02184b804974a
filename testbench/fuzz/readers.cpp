// The libFuzzer entry point for the project's readers. scripts/fuzz builds and runs it.
#include <array>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lightloom/models/node/cortex_m/elf_image.hpp"
#include "lightloom/platforms/debug/gdb_server.hpp"
#include "lightloom/platforms/explore/sweep_manifest.hpp"
#include "lightloom/platforms/explore/sweep_values.hpp"
#include "lightloom/platforms/scenario/data_table.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"
#include "lightloom/platforms/workloads/collectives/destinations.hpp"
#include "lightloom/platforms/workloads/replay/noxim_table.hpp"
#include "lightloom/platforms/workloads/replay/replay_file.hpp"
#include "lightloom/platforms/workloads/replay/replay_scheduler.hpp"
#include "lightloom/platforms/workloads/size_only/placement.hpp"
#include "lightloom/platforms/workloads/traces/chakra_rows.hpp"
#include "lightloom/platforms/workloads/traces/netrace_file.hpp"

namespace lightloom::fuzz {
namespace {

using std::filesystem::path;

/// A reader may refuse its input with a message. Any other exception is a bug.
void allow_refusal(const std::function<void()>& read) {
  try {
    read();
  } catch (const std::invalid_argument& refusal) {
    if (*refusal.what() == '\0') std::abort();
  }
}

void read_as_every_type(const scenario::Settings& settings) {
  using scenario::Scenario;
  Scenario scenario(settings);
  for (const auto& [name, setting] : settings.by_key) {
    const auto key = scenario::Key::integer(name, "", 0, 9e18, "", "auto none");
    const auto read_with = [&](auto... reads) { (allow_refusal([&] { (scenario.*reads)(key); }), ...); };
    read_with(&Scenario::optional_number, &Scenario::tolerance, &Scenario::flag, &Scenario::list,
              &Scenario::input_file);
  }
  scenario.refuse_unknown(std::array{scenario::Key{"seed"}, scenario::Key{"optics.losses.*"}});
}

void read_scenario_file(const path& file) {
  scenario::Settings settings;
  settings.load(file);
  read_as_every_type(settings);
}

void read_overrides(const path& file) {
  scenario::Settings settings;
  std::ifstream lines(file);
  // An argument ends at its first zero byte.
  for (std::string line; std::getline(lines, line);) settings.assign(line.substr(0, line.find('\0')));
  read_as_every_type(settings);
}

void read_data(const path& file) {
  for (const fixed::Format format : {fixed::Format{32, 16}, fixed::Format{8, 0}}) {
    allow_refusal([&] {
      const scenario::DataTable table = scenario::read_data_table(file, format);
      if (table.rows() == 0 || table.rows() * table.columns != table.words.size()) std::abort();
    });
  }
}

template <topology::Topology (*Read)(const path&)>
void read_topology(const path& file) {
  topology::require_connected(Read(file));
}

template <topology::Topology (*Read)(const path&, const scenario::LinkAttribute&)>
void read_with_attribute(const path& file) {
  allow_refusal([&] { topology::require_connected(Read(file, {})); });
  topology::require_connected(Read(file, {"w"}));
}

struct FourNodes final : scenario::FabricDesign {
  std::string title() const override { return "four nodes"; }
  core::NodeId nodes() const override { return 4; }
  double line_rate_gbps() const override { return 1; }
  scenario::HardwareCounts hardware() const override { return {}; }
  std::unique_ptr<core::Fabric> build(core::Context& /*context*/) override { return nullptr; }
  std::vector<scenario::FailureTarget> failure_targets() const override {
    return {scenario::link_target(4, "node"), scenario::numbered_target("laser", 4, "node", core::laser_id)};
  }
};

/// Replays on a zero-latency fabric, where every row of an accepted file must eventually start.
void play(std::unique_ptr<workloads::ReplaySource> source) {
  workloads::ReplayScheduler scheduler("input", std::move(source));
  scheduler.source().open(1);
  for (core::Time now = 0; !scheduler.done(); now = std::max(now, scheduler.next_time())) {
    if (now == core::never) std::abort();
    while (const std::optional<std::uint64_t> row = scheduler.begin_next(now)) scheduler.end(*row, now);
  }
}

void read_replay(const path& file) { play(std::make_unique<workloads::ReplayFile>(file, FourNodes())); }

void read_noxim(const path& file) {
  play(std::make_unique<workloads::NoximTable>(
      file, workloads::NoximTable::Config{1000, 10, 100, 10, 0.1, 32}, FourNodes()));
}

void read_netrace(const path& file) {
  for (const workloads::NetraceFile::Config config : {workloads::NetraceFile::Config{}, {1000, true, 0}})
    allow_refusal([&] { play(std::make_unique<workloads::NetraceFile>(file, config, FourNodes())); });
}

/// Both ranks of the trace are the file.
void read_chakra(const path& file) {
  static const path folder = [&file] {
    const path made = std::filesystem::temp_directory_path() / "lightloom-fuzz-chakra";
    remove_all(made);
    create_directory(made);
    for (const char* name : {"trace.0.et", "trace.1.et"}) create_symlink(file, made / name);
    return made;
  }();
  workloads::refuse_chakra_cycle(workloads::index_chakra_trace(folder));
}

/// Both files give each row a node, and no node may be used twice.
void read_node_lists(const path& file) {
  const auto require_distinct = [](const std::vector<core::NodeId>& nodes) {
    const std::set distinct(nodes.begin(), nodes.end());
    if (distinct.empty() || distinct.size() != nodes.size() || *distinct.rbegin() >= 4) std::abort();
  };
  allow_refusal([&] { require_distinct(workloads::read_placement(file, 4).nodes); });
  require_distinct(workloads::read_destinations(file, 4));
}

/// A sweep that was accepted must have a last point, and must be the same after it is stored.
void check_sweep(const explore::Sweep& sweep) {
  sweep.values_at(sweep.points() - 1);
  std::string difference = "refused";
  allow_refusal([&] {
    const explore::Sweep stored = explore::sweep_in_manifest(explore::manifest_text(sweep), "input");
    difference = explore::first_difference(stored, sweep);
  });
  if (!difference.empty()) std::abort();
}

/// Each line is the argument of --vary, or of --with if it starts with a plus sign.
void read_varied_keys(const path& file) {
  static constexpr std::array known{scenario::Key::integer("seed", "", 0, 9e18, ""),
                                    scenario::Key::number("n.*", "", 0, 1, ""), scenario::Key{"text"}};
  explore::Sweep sweep;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const bool is_paired = line.starts_with('+');
    explore::add_varied_key(sweep, line.substr(0, line.find('\0')).substr(is_paired ? 1 : 0), is_paired,
                            known);
  }
  if (sweep.runs() <= 1000) check_sweep(sweep);  // Storing a longer one would only slow the search.
}

void read_manifest(const path& file) {
  check_sweep(explore::sweep_in_manifest(scenario::read_text_file(file), file));
}

struct SmallCore final : node::DebugTarget {
  Registers registers() const override { return values; }
  void set_register(std::size_t index, std::uint32_t value) override { values.at(index) = value; }
  bool read_memory(std::uint32_t address, std::span<std::byte> into) const override {
    if (address + into.size() > memory.size()) return false;
    std::ranges::copy(std::span(memory).subspan(address, into.size()), into.begin());
    return true;
  }
  bool write_memory(std::uint32_t address, std::span<const std::byte> from) override {
    if (address + from.size() > memory.size()) return false;
    std::ranges::copy(from, memory.begin() + address);
    return true;
  }

  Registers values{};
  std::array<std::byte, 256> memory{};
};

/// Debugs two cores with a client that has sent `bytes` and hung up, so that no reply can block.
void serve_gdb(std::string_view bytes) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0 ||
      write(ends[0], bytes.data(), bytes.size()) != std::ssize(bytes))
    std::abort();
  close(ends[0]);
  std::array<SmallCore, 2> cores;
  node::Debugger* debugger = nullptr;
  const auto attach = [&](node::Debugger& attached) {
    debugger = &attached;
    return std::vector<node::DebugTarget*>{&cores.front(), &cores.back()};
  };
  debug::GdbServer server({attach, [] { return core::Time{}; }, [] {}},
                          debug::GdbConnection::over_socket(ends[1]));
  server.wait_for_debugger();
  for (core::NodeId turn = 0; turn < 64; ++turn) {
    const core::NodeId node = turn % 2;
    debugger->resumes(node);
    cores[node].values[node::DebugTarget::pc] += 2;
    debugger->reached(node);
    if (turn % 8 == 7) debugger->faulted(node, "fault");
  }
  server.finish(0);
}

/// Few mutations keep a checksum right, so each line is also sent as an intact packet.
void read_gdb_packets(const path& file) {
  const std::string bytes = scenario::read_file_bytes(file);
  serve_gdb(bytes);
  std::string packets;
  for (const std::string& line : scenario::split(bytes, "\n"))
    packets += fmt::format("${}#{:02x}", line, std::accumulate(line.begin(), line.end(), 0U) & 0xffU);
  serve_gdb(packets);
}

const std::map<std::string_view, void (*)(const path&)> readers{
    {"gdb", read_gdb_packets},
    {"placement", read_node_lists},
    {"vary", read_varied_keys},
    {"manifest", read_manifest},
    {"replay", read_replay},
    {"noxim", read_noxim},
    {"netrace", read_netrace},
    {"chakra", read_chakra},
    {"scenario", read_scenario_file},
    {"overrides", read_overrides},
    {"data", read_data},
    {"edges", read_with_attribute<scenario::read_edge_list>},
    {"matrix", read_topology<scenario::read_adjacency_matrix>},
    {"graphml", read_with_attribute<scenario::read_graphml>},
    {"dot", read_with_attribute<scenario::read_dot>},
    {"anynet", read_topology<scenario::read_anynet>},
    {"failures", [](const path& file) { scenario::read_failure_script(file, FourNodes()); }},
    {"elf", [](const path& file) {
       cortex_m::read_flash_image(file);
       cortex_m::read_symbols(file);
     }}};

}  // namespace
}  // namespace lightloom::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace lightloom::fuzz;
  static const char* const name = std::getenv("LIGHTLOOM_READER");
  static const auto read = readers.at(name != nullptr ? name : "scenario");
  static const path file = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  std::ofstream(file, std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
  allow_refusal([] { read(file); });
  return 0;
}
