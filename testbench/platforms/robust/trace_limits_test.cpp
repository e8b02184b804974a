#include <boost/test/unit_test.hpp>
#include <fmt/core.h>
#include <protozero/varint.hpp>

#include "lightloom/testbench/platforms/robust/quick_refusal.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

BOOST_AUTO_TEST_SUITE(trace_limits)

using namespace lightloom::testbench;

const std::string replay_on_mesh = "run fabric.kind=packet fabric.topology=mesh:2x2 workload.kind=replay ";
const std::string netrace_on_small_mesh = replay_on_mesh + "workload.input_format=netrace workload.input=";
const std::string chakra_on_small_mesh = replay_on_mesh + "workload.input_format=chakra workload.input=job";

std::string copies_of(std::string_view part, std::size_t copies) {
  std::string whole;
  for (std::size_t copy = 0; copy < copies; ++copy) whole += part;
  return whole;
}

/// Compressed streams can be concatenated, so a file of gigabytes is quick to make.
void write_expanding_file(const std::string& name, const std::string& start, const std::string& part,
                          std::size_t copies) {
  const auto compress = name.ends_with(".gz") ? gzip_of : bzip2_of;
  write_file(name, compress(start) + copies_of(compress(part), copies));
}

/// The header, notes and region table of a Netrace file, with one field at its highest value.
std::string netrace_start_with_huge(std::size_t offset, std::size_t bytes) {
  return netrace_bytes(4, {{}}).replace(offset, bytes, bytes, '\xff');
}

BOOST_AUTO_TEST_CASE(a_netrace_header_cannot_claim_gigabytes) {
  constexpr std::size_t notes_bytes = 56;
  constexpr std::size_t regions = 60;
  const std::string zeros(4 * mib, '\0');
  write_expanding_file("notes.gz", netrace_start_with_huge(notes_bytes, 4), zeros, 1024);
  check_refused_at_once(netrace_on_small_mesh + "notes.gz", "of notes, and the limit is 1 MiB");
  write_expanding_file("regions.gz", netrace_start_with_huge(regions, 4), zeros, 1024);
  check_refused_at_once(netrace_on_small_mesh + "regions.gz", "regions, and the limit is 65536");
}

BOOST_AUTO_TEST_CASE(a_netrace_region_cannot_follow_gigabytes_of_zeros) {
  const std::size_t region_offset = netrace_bytes(4, {}).size();
  for (const std::string name : {"zeros.gz", "zeros.bz2"}) {
    write_expanding_file(name, netrace_start_with_huge(region_offset, 8), std::string(4 * mib, '\0'), 4096);
    check_refused_at_once(netrace_on_small_mesh + name + " workload.netrace.region=0",
                          "limit of 32 MiB plus 500 times its compressed size");
  }
}

BOOST_AUTO_TEST_CASE(at_scale_a_netrace_file_cannot_repeat_one_packet_for_gigabytes) {
  constexpr std::size_t packet_count = 48;
  const std::string start = netrace_start_with_huge(packet_count, 8);
  const std::string packet = netrace_bytes(4, {{0, {NetracePacket{}}}}).substr(start.size());
  write_expanding_file("same.bz2", start, copies_of(packet, 20'000), 20'000);
  check_refused_at_once(netrace_on_small_mesh + "same.bz2", "500 times its compressed size");
}

BOOST_AUTO_TEST_CASE(at_scale_netrace_dependencies_cannot_pile_up) {
  NetraceRegion region;
  for (std::uint32_t id = 0, absent = 1'000'000; id < 4200; ++id) {
    NetracePacket& packet = region.packets.emplace_back(NetracePacket{.id = id});
    while (packet.dependents.size() < 255) packet.dependents.push_back(absent++);
  }
  write_file("open.tra", netrace_bytes(4, {region}));
  check_refused_at_once(netrace_on_small_mesh + "open.tra",
                        "packet 4112 exceeds the limit of 1048576 dependencies");
}

BOOST_AUTO_TEST_CASE(at_scale_a_long_regular_trace_is_within_the_limits) {
  // It has more bytes than any file may expand to, and more dependencies than may be open at once.
  constexpr std::uint32_t count = 1'500'000;
  NetraceRegion region;
  for (std::uint32_t id = 0; id < count; ++id) region.packets.push_back({.id = id, .dependents = {id + 1}});
  write_file("long.gz", gzip_of(netrace_bytes(4, {region})));
  const ConfinedOutcome outcome =
      ConfinedRun(netrace_on_small_mesh + "long.gz workload.pace=causal --json").wait();
  BOOST_TEST(outcome.number("messages.delivered") == count);
}

void check_chakra_node_refused(const ChakraRecord& node, std::string_view words) {
  write_chakra_trace("job", {{node}});
  check_refused_at_once(chakra_on_small_mesh, words);
}

ChakraRecord declaring_groups(std::uint64_t id, const std::string& json) {
  return {.id = id, .type = ChakraRecord::metadata, .inputs = json};
}

BOOST_AUTO_TEST_CASE(a_chakra_record_has_a_bounded_size) {
  std::string start = chakra_bytes({});
  protozero::add_varint_to_buffer(&start, 4096 * mib);
  write_expanding_file("job/trace.0.et.bz2", start, std::string(4 * mib, '\0'), 1024);
  check_refused_at_once(chakra_on_small_mesh, "the limit is 16 MiB");

  check_chakra_node_refused(chakra_compute(1, 1, ChakraRecord::Ids(mib + 1)),
                            "limit of 1048576 dependencies");
  ChakraRecord node;
  for (int attribute = 0; attribute <= 4096; ++attribute) node.integers[std::to_string(attribute)] = 0;
  check_chakra_node_refused(node, "limit of 4096 attributes");
}

BOOST_AUTO_TEST_CASE(at_scale_chakra_process_groups_have_a_bounded_size) {
  const auto group_of = [](std::uint64_t name, std::uint64_t size) {
    return fmt::format(R"([{{"pg_name": {}, "ranks": [], "group_size": {}}}])", name, size);
  };
  check_chakra_node_refused(declaring_groups(1, group_of(1, 4'000'000'000)), "limit of 1048576 values");
  check_chakra_node_refused(declaring_groups(1, "[{" + std::string(8 * mib, '[') + "}]"),
                            "limit of 1048576 values");
  ChakraRank many;
  for (std::uint64_t id = 0; id < 1000; ++id) many.push_back(declaring_groups(id, group_of(id, 1'000'000)));
  write_chakra_trace("job", {many});
  check_refused_at_once(chakra_on_small_mesh, "limit of 16777216 ranks");
}

BOOST_AUTO_TEST_CASE(deeply_nested_chakra_metadata_does_not_overflow_the_stack) {
  const std::string nested = std::string(200'000, '[') + std::string(200'000, ']');
  write_chakra_trace(
      "job", {{declaring_groups(1, R"([{"ranks": [0], "pg_name": )" + nested + "}]"), chakra_compute(2, 1)}});
  BOOST_TEST(ConfinedRun(chakra_on_small_mesh + " --json").wait().number("trace.compute_nodes") == 1);
}

BOOST_AUTO_TEST_CASE(at_scale_a_chakra_file_cannot_expand_to_gigabytes) {
  std::string file = bzip2_of(chakra_bytes({}));
  const std::string padding(4 * mib, '\0');
  for (std::uint64_t id = 0; id < 16; ++id)
    file += bzip2_of(chakra_bytes({{.id = id, .inputs = padding}}).substr(chakra_bytes({}).size()));
  write_file("job/trace.0.et.bz2", copies_of(file, 64));
  check_refused_at_once(chakra_on_small_mesh, "500 times its compressed size");
}

BOOST_AUTO_TEST_CASE(a_row_of_a_message_file_has_a_bounded_size) {
  const std::string header = "time_ns,source,destination,bytes,note\n";
  write_file("line.csv", header + "#" + std::string(17 * mib, 'x'));
  check_refused_at_once(replay_on_mesh + "workload.input=line.csv", "longer than the limit of 16 MiB");
  write_file("quote.csv", header + "0,0,1,8,\"" + copies_of(std::string(1023, 'x') + '\n', 17 * 1024));
  check_refused_at_once(replay_on_mesh + "workload.input=quote.csv", "not closed within the limit of 16 MiB");
}

BOOST_AUTO_TEST_CASE(at_scale_rows_that_are_all_pending_are_limited_by_memory) {
  constexpr std::uint32_t count = 600'000;
  write_file("burst.csv",
             "id,time_ns,source,destination,bytes,after\na,0,0,1,8\n" + copies_of(",,0,1,8,a\n", count));
  {
    NetraceRegion region;
    ChakraRank rank;
    for (std::uint32_t id = 0; id < count; ++id) {
      region.packets.push_back({.id = id, .destination = 1});
      rank.push_back(chakra_compute(id, 1));
    }
    write_file("burst.tra", netrace_bytes(4, {region}));
    write_chakra_trace("job", {{}, rank});
  }
  Caps caps = small_machine();
  caps.cpu_seconds = 5;
  caps.resident_bytes = 64 * mib;
  for (const std::string& arguments : {replay_on_mesh + "workload.input=burst.csv",
                                       netrace_on_small_mesh + "burst.tra", chakra_on_small_mesh})
    check_refused_at_once(arguments, "64 MiB of memory that ulimit -m allows", caps);
}

BOOST_AUTO_TEST_SUITE_END()
