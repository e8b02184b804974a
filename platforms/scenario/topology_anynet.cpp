// BookSim's anynet format. A line names a router or a node, and then what it is connected to. Each connection
// may be followed by its latency in cycles.

#include <map>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"

namespace lightloom::scenario {
namespace {

class AnynetReader {
 public:
  explicit AnynetReader(const std::filesystem::path& file)
      : lines_(file), builder_(file, {.unit = "cycles"}) {
    while (const std::optional<std::string_view> line = lines_.next()) {
      words_ = split_words(lower_case(without_comment(line->substr(0, line->find("//")))), ",;");
      next_word_ = 0;
      const bool is_title = routers_ == 0 && std::ranges::none_of(words_, is_keyword);
      if (!words_.empty() && !is_title) read_line();
    }
  }

  topology::Topology finish() {
    if (hosts_.empty()) refuse("{} has no nodes; a line is like \"router 0 node 0 router 1\"", lines_.file());
    topology::Topology topology = builder_.finish(routers_);
    topology.processors.assign(routers_, 0);
    for (const auto& [node, host] : hosts_) {
      if (node != topology.attachments.size()) {
        refuse("{} has node {} but no node {}; nodes are numbered consecutively from 0", lines_.file(), node,
               topology.attachments.size());
      }
      ++topology.processors[host.router];
      topology.attachments.push_back(host.router);
      topology.host_cycles.push_back(host.cycles);
    }
    if (std::ranges::is_sorted(topology.attachments)) topology.attachments.clear();
    if (std::ranges::max(topology.host_cycles) == 1) topology.host_cycles.clear();
    return topology;
  }

 private:
  struct End {
    bool is_router = false;
    std::uint32_t number = 0;
  };

  struct Host {
    topology::Router router = 0;
    std::uint32_t cycles = 1;
  };

  static bool is_keyword(const std::string& word) { return word == "router" || word == "node"; }

  End read_end() {
    const std::string& kind = words_[next_word_++];
    if (!is_keyword(kind)) lines_.reject("\"{:.40}\" must be router or node", kind);
    if (next_word_ == words_.size()) lines_.reject("the last {} has no number", kind);
    const End end{kind == "router", node_number(words_[next_word_++], lines_)};
    if (end.is_router) routers_ = std::max(routers_, end.number + 1);
    return end;
  }

  /// Returns 0 if no latency follows.
  std::uint32_t read_cycles() {
    if (next_word_ == words_.size() || !parse_number(words_[next_word_])) return 0;
    return builder_.properties_from(words_[next_word_++], lines_.number()).cycles[0];
  }

  void read_line() {
    const End head = read_end();
    while (next_word_ < words_.size()) {
      const End other = read_end();
      const std::uint32_t cycles = read_cycles();
      if (head.is_router && other.is_router) {
        builder_.link(head.number, other.number, lines_.number(), {.cycles = {cycles, 0}});
      } else {
        head.is_router ? attach(other, head, cycles) : attach(head, other, cycles);
      }
    }
  }

  void attach(End node, End router, std::uint32_t cycles) {
    if (!router.is_router)
      lines_.reject("node {} is connected to another node, not to a router", node.number);
    Host& host = hosts_.try_emplace(node.number, Host{router.number}).first->second;
    if (host.router != router.number)
      lines_.reject("node {} is connected to both router {} and router {}", node.number, host.router,
                    router.number);
    if (cycles > 0) host.cycles = cycles;
  }

  TextLines lines_;
  TopologyBuilder builder_;
  std::vector<std::string> words_;
  std::size_t next_word_ = 0;
  topology::Router routers_ = 0;
  std::map<std::uint32_t, Host> hosts_;
};

}  // namespace

topology::Topology read_anynet(const std::filesystem::path& file) { return AnynetReader(file).finish(); }

}  // namespace lightloom::scenario
