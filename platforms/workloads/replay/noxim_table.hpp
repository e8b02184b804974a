#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"
#include "lightloom/platforms/workloads/replay/replay_row.hpp"

namespace lightloom::workloads {

/// Generates packets from a Noxim traffic table by Noxim's rules. The cost is per packet and per opening or
/// closing of a flow's window, not per cycle.
class NoximTable final : public ReplaySource {
 public:
  /// The settings that Noxim reads from its configuration file. Noxim's cycle count includes the reset.
  struct Config {
    core::Time cycle;
    std::uint64_t reset_cycles;
    std::uint64_t cycles;
    std::uint64_t warm_up_cycles;
    double pir;
    std::uint32_t packet_bytes;

    std::uint64_t end() const { return reset_cycles + cycles; }
  };

  NoximTable(const std::filesystem::path& file, const Config& config, const scenario::FabricDesign& fabric);

  std::size_t flows() const;
  bool uses_default_pir() const { return uses_default_pir_; }

  void open(std::uint64_t seed) override;
  std::optional<ReplayRow> next() override;
  core::Time earliest_unread() const override;

 private:
  struct Flow {
    core::NodeId destination;
    double pir;  ///< The probability of a packet in a cycle.
    double por;  ///< The probability in the cycle after the source created a packet.
    std::uint64_t on;
    std::uint64_t off;
    std::uint64_t period;
    std::size_t line;

    bool is_open(std::uint64_t cycle) const { return on < cycle % period && cycle % period < off; }
    std::uint64_t next_change(std::uint64_t cycle) const;
  };
  struct Source {
    std::vector<Flow> flows;
    std::optional<core::Random> random;
  };
  struct Packet {
    std::uint64_t cycle;
    core::NodeId source;
    const Flow* flow;

    bool operator>(const Packet& other) const {
      return cycle != other.cycle ? cycle > other.cycle : source > other.source;
    }
  };

  void read_flow(const scenario::TextLines& lines, const std::vector<std::string>& words);
  void check_nodes(const std::string& file, const scenario::FabricDesign& fabric) const;
  /// Finds the source's first packet from `cycle` on.
  void draw(core::NodeId node, std::uint64_t cycle, bool just_sent);

  Config config_;
  bool uses_default_pir_ = false;
  std::map<core::NodeId, Source> sources_;
  std::priority_queue<Packet, std::vector<Packet>, std::greater<>> next_packets_;
};

}  // namespace lightloom::workloads
