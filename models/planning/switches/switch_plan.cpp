#include "lightloom/models/planning/switches/switch_plan.hpp"

#include <array>

#include <fmt/core.h>

#include "lightloom/models/topology/comparison.hpp"

namespace lightloom::planning {
namespace {

/// Traces the optical paths through all switches under one setting.
class LightPaths {
 public:
  LightPaths(const SwitchPlan& plan, std::size_t setting) : cable_ends_(plan.cables) {
    for (std::uint32_t index = 0; index < plan.switches.size(); ++index) {
      const Switch& each = plan.switches[index];
      const std::size_t first_left = ports_.size();
      const std::size_t first_right = first_left + each.left.size();
      for (const SwitchPort& port : each.left) add(port);
      for (const SwitchPort& port : each.right) add(port);
      for (std::uint32_t left = 0; left < each.left.size(); ++left) {
        const std::optional<std::uint32_t> right = each.settings[setting][left];
        if (!right) continue;
        join(first_left + left, first_right + *right, {index, left, *right, true});
        join(first_right + *right, first_left + left, {index, left, *right, false});
      }
    }
  }

  std::vector<Circuit> circuits() const {
    std::vector<Circuit> found;
    for (std::size_t start = 0; start < ports_.size(); ++start) {
      if (ports_[start].wire.kind != SwitchPort::Kind::node) continue;
      Circuit circuit{.from = ports_[start].wire.index};
      for (std::size_t entry = start; ports_[entry].across;) {
        circuit.crossings.push_back(ports_[entry].crossing);
        const std::size_t exit = *ports_[entry].across;
        const SwitchPort wire = ports_[exit].wire;
        if (wire.kind != SwitchPort::Kind::cable) {
          circuit.to = wire.index;
          if (wire.kind == SwitchPort::Kind::node && start < exit) found.push_back(std::move(circuit));
          break;
        }
        const auto [one, other] = cable_ends_[wire.index];
        entry = one == exit ? other : one;
      }
    }
    return found;
  }

 private:
  struct Port {
    SwitchPort wire;
    std::optional<std::size_t> across;
    Circuit::Crossing crossing;
  };

  void add(const SwitchPort& wire) {
    if (wire.kind == SwitchPort::Kind::cable)
      cable_ends_[wire.index] = {cable_ends_[wire.index][1], ports_.size()};
    ports_.push_back({wire});
  }

  void join(std::size_t entry, std::size_t exit, Circuit::Crossing crossing) {
    ports_[entry].across = exit;
    ports_[entry].crossing = crossing;
  }

  std::vector<Port> ports_;
  std::vector<std::array<std::size_t, 2>> cable_ends_;
};

std::optional<std::string> fault_in_switch(const Switch& each, std::uint32_t radix, std::size_t settings) {
  if (std::max(each.left.size(), each.right.size()) > radix) return "exceeds the radix";
  if (each.settings.size() != settings) return "does not have one setting per topology";
  for (const Switch::Setting& setting : each.settings) {
    if (setting.size() != each.left.size()) return "has a setting without an entry for each left port";
    std::vector<bool> taken(each.right.size());
    for (const std::optional<std::uint32_t>& right : setting) {
      if (!right) continue;
      if (*right >= taken.size() || taken[*right])
        return fmt::format("uses right port {}, which is taken or does not exist", *right);
      taken[*right] = true;
    }
  }
  return std::nullopt;
}

std::optional<std::string> fault_in_wires(const SwitchPlan& plan,
                                          std::span<const topology::Topology> topologies) {
  std::vector<std::uint32_t> spare = topology::highest_degrees(topologies);
  std::vector<SwitchPort> wires;
  for (const topology::Link& link : plan.fixed_links)
    wires.insert(wires.end(), {{SwitchPort::Kind::node, link.low}, {SwitchPort::Kind::node, link.high}});
  for (const Switch& each : plan.switches) {
    wires.insert(wires.end(), each.left.begin(), each.left.end());
    wires.insert(wires.end(), each.right.begin(), each.right.end());
  }
  std::vector<std::uint32_t> ends(plan.cables);
  for (const auto [kind, index] : wires) {
    if (kind == SwitchPort::Kind::node && (index >= spare.size() || spare[index]-- == 0))
      return fmt::format("node {} uses more ports than any topology gives it", index);
    if (kind == SwitchPort::Kind::cable && (index >= ends.size() || ++ends[index] > 2))
      return fmt::format("cable {} does not have two ends", index);
  }
  const auto loose = std::ranges::find_if(ends, [](std::uint32_t count) { return count != 2; });
  if (loose != ends.end()) return fmt::format("cable {} does not have two ends", loose - ends.begin());
  return std::nullopt;
}

}  // namespace

std::vector<Circuit> circuits_of(const SwitchPlan& plan, std::size_t setting) {
  return LightPaths(plan, setting).circuits();
}

std::uint32_t max_passes_of(const SwitchPlan& plan) {
  std::size_t passes = 0;
  for (std::size_t setting = 0; !plan.switches.empty() && setting < plan.switches[0].settings.size();
       ++setting) {
    for (const Circuit& circuit : circuits_of(plan, setting))
      passes = std::max(passes, circuit.crossings.size());
  }
  return static_cast<std::uint32_t>(passes);
}

std::optional<std::string> fault_in(const SwitchPlan& plan, std::span<const topology::Topology> topologies) {
  if (topologies.empty()) return "there is no topology";
  for (std::size_t index = 0; index < plan.switches.size(); ++index) {
    if (const auto fault = fault_in_switch(plan.switches[index], plan.radix, topologies.size()))
      return fmt::format("switch {} {}", index, *fault);
  }
  if (auto fault = fault_in_wires(plan, topologies)) return fault;

  for (std::size_t setting = 0; setting < topologies.size(); ++setting) {
    std::vector<topology::Link> made = plan.fixed_links;
    for (const Circuit& circuit : circuits_of(plan, setting))
      made.push_back(topology::Link::between(circuit.from, circuit.to));
    std::ranges::sort(made);
    const std::vector<topology::Link>& wanted = topologies[setting].links;
    const auto [ours, theirs] = std::ranges::mismatch(made, wanted);
    if (ours == made.end() && theirs == wanted.end()) continue;
    const bool missing = ours == made.end() || (theirs != wanted.end() && *theirs < *ours);
    const topology::Link link = missing ? *theirs : *ours;
    return fmt::format("the setting for {} {} link from {} to {}", topologies[setting].name,
                       missing ? "lacks the" : "makes an extra", link.low, link.high);
  }
  return std::nullopt;
}

}  // namespace lightloom::planning
