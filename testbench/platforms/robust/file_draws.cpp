#include "lightloom/testbench/platforms/robust/file_draws.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

namespace lightloom::testbench {
namespace {

std::string saved_as(const char* name, std::string_view content) {
  write_file(name, content);
  return scratch() / name;
}

}  // namespace

std::string draw_numbers(ValueDraws& draw, std::uint32_t nodes) {
  const std::uint64_t rows = draw.one_of<std::uint64_t>({1 + draw.below(64), 2 * nodes, nodes * nodes});
  const std::uint64_t columns = 1 + draw.below(2) * draw.below(4);
  // Equal items are the worst case for a sort.
  const std::uint64_t values = draw.one_of<std::uint64_t>({1, 3, 256});
  std::string text;
  for (std::uint64_t cell = 1; cell <= rows * columns; ++cell)
    text += fmt::format("{}{}", 127 - static_cast<int>(draw.below(values)), cell % columns == 0 ? '\n' : ',');
  return saved_as("numbers.csv", text);
}

std::string draw_destinations(ValueDraws& draw, std::uint32_t nodes) {
  std::vector<std::uint32_t> destinations(nodes);
  std::iota(destinations.begin(), destinations.end(), 0);
  for (std::uint64_t swaps = draw.below(nodes); swaps > 0; --swaps)
    std::swap(destinations[swaps], destinations[draw.below(nodes)]);
  return saved_as("destinations.csv", fmt::format("{}\n", fmt::join(destinations, "\n")));
}

std::string draw_noxim_table(ValueDraws& draw, std::uint32_t nodes) {
  std::string text;
  for (std::uint64_t flows = 1 + draw.below(4); flows > 0; --flows) {
    const std::uint64_t source = draw.below(nodes);
    text += fmt::format("{} {}", source, draw.below(nodes));
    text += draw.one_of<const char*>({"\n", " 0.01\n", " 0.005 0.6\n", " 0.2 0.2 3 9 500\n"});
  }
  return saved_as("table.txt", text);
}

std::string draw_netrace(ValueDraws& draw, std::uint32_t nodes) {
  const auto count = static_cast<std::uint8_t>(std::min(nodes, 255U));
  const auto any_node = [&] { return static_cast<std::uint8_t>(draw.below(count)); };
  std::vector<NetraceRegion> regions(2, {1000});
  for (std::uint32_t id = 0; id < 20; ++id) {
    NetracePacket packet{100 * id, id, draw.one_of<std::uint8_t>({1, 2, 16}), any_node(), any_node()};
    if (draw.chance(0.5)) packet.dependents = {id + 1 + static_cast<std::uint32_t>(draw.below(4))};
    regions[id / 10].packets.push_back(packet);
  }
  return saved_as("packets.tra", netrace_bytes(count, regions));
}

std::string draw_chakra(ValueDraws& draw, std::uint32_t nodes) {
  std::vector<ChakraRank> ranks(1 + draw.below(std::min(nodes, 7U)));
  const auto below = [&draw](std::uint64_t limit) { return static_cast<std::int64_t>(draw.below(limit)); };
  // Each node can wait only for nodes that were made before it, so there is no cycle.
  const auto append = [&](std::int64_t rank, ChakraRecord node) {
    node.id = ranks[rank].size();
    if (node.id > 0 && draw.chance(0.7)) node.data_dependencies = {draw.below(node.id)};
    ranks[rank].push_back(node);
  };
  for (std::uint64_t steps = 1 + draw.below(8); steps > 0; --steps) {
    const std::int64_t from = below(ranks.size());
    const std::int64_t to = below(ranks.size());
    const std::int64_t bytes = below(600);
    append(from, chakra_compute(0, draw.below(3)));
    append(from, chakra_send(0, to, bytes));
    append(to, chakra_receive(0, from, bytes));
    const std::int64_t collective = below(20);
    for (std::int64_t rank = 0; collective <= ChakraRecord::barrier && rank < std::ssize(ranks); ++rank)
      append(rank, chakra_collective(0, collective, bytes));
  }
  write_chakra_trace("chakra", ranks);
  return scratch() / "chakra";
}

std::string draw_topology(ValueDraws& draw, const std::string& name) {
  const bool is_anynet = name.ends_with(".anynet");
  const std::uint64_t routers = 2 + draw.below(8);
  std::string text;
  for (std::uint64_t node = 0; is_anynet && node < 6; ++node) {
    text += fmt::format("router {} node {}", draw.below(routers), node);
    text += fmt::format(" {}\n", 1 + draw.below(4));
  }
  for (std::uint64_t link = 1; link < 2 * routers; ++link) {
    const std::uint64_t high = link < routers ? link : 1 + draw.below(routers - 1);
    const std::uint64_t low = draw.below(high);
    const std::uint64_t value = 1 + draw.below(30);
    text += is_anynet ? fmt::format("router {} router {} {}\n", low, high, value)
                      : fmt::format("{} {} {{'span': {}}}\n", low, high, value);
  }
  return saved_as(name.c_str(), text);
}

std::string draw_failures(ValueDraws& draw, const scenario::FabricDesign& fabric) {
  using enum core::FailureEvent::Action;
  std::string text = "time_ns,action,target,db\n";
  for (const scenario::FailureTarget& target : fabric.failure_targets()) {
    const bool degrades = draw.chance(0.3);
    const std::uint64_t number = draw.below(3);
    const std::string name =
        target.example == "0" ? std::to_string(number) : fmt::format("{}-{}", number, number + 1);
    try {
      if (draw.chance(0.4) || target.parts(name, degrades ? degrade : fail).empty()) continue;
    } catch (const BadInput&) {
      continue;
    }
    const double time = std::exp(draw.between(0, 11));
    text += degrades ? fmt::format("{},degrade,{}:{},{}\n", time, target.kind, name, draw.below(40))
                     : fmt::format("{},fail,{}:{}\n", time, target.kind, name);
    if (draw.chance(0.5)) text += fmt::format("{},repair,{}:{}\n", 2 * time, target.kind, name);
  }
  return saved_as("failures.csv", text);
}

std::string draw_replay(ValueDraws& draw, std::uint32_t nodes) {
  const bool has_steps = draw.chance(0.3);
  const std::vector<std::string> kinds{"message", "message", "post",    "post",  "receive",
                                       "barrier", "sync",    "unstage", "stage", "wait"};
  std::string text = "id,kind,source,destination,bytes,time_ns,after,address,held\n";
  for (std::uint64_t id = 0, rows = 1 + draw.below(40); id < rows;) {
    const std::string kind = has_steps ? draw.one_of(kinds) : "message";
    const bool by_all = kind == "barrier" || kind == "sync";
    for (std::uint32_t node = 0; node < (by_all ? nodes : 1); ++node, ++id) {
      const bool staged = kind == "stage" || (kind == "post" && draw.chance(0.5));
      // A braced list fixes the order in which the random numbers are drawn.
      const std::vector<std::string> cells{std::to_string(by_all ? node : draw.below(nodes)),
                                           std::to_string(draw.below(nodes)),
                                           std::to_string(draw.below(600)),
                                           std::to_string(250 * draw.below(20)),
                                           id > 0 && draw.chance(0.3) ? std::to_string(draw.below(id)) : "",
                                           staged ? std::to_string(draw.below(64)) : "",
                                           has_steps && draw.chance(0.03) ? "1" : ""};
      text += fmt::format("{},{},{}\n", id, kind, fmt::join(cells, ","));
    }
  }
  return saved_as(has_steps ? "steps.csv" : "messages.csv", text);
}

}  // namespace lightloom::testbench
