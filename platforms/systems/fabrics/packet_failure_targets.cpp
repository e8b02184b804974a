#include <set>

#include "lightloom/models/fabrics/packet/table_routing.hpp"
#include "lightloom/platforms/scenario/failure_script.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/fabrics/packet_links.hpp"

namespace lightloom::systems {
namespace {

/// Finds the parts of a packet network by the names in a failure script.
class PacketParts {
 public:
  using Action = core::FailureEvent::Action;

  explicit PacketParts(const fabrics::PacketConfig& config)
      : config_(config), names_(config.topologies.front()) {
    for (std::size_t index = 0; index < config.topologies.size(); ++index)
      models_.push_back(link_models(config, index));
    for (topology::Router router = 0; router < names_.labels.size(); ++router)
      labelled_[names_.labels[router]] = router;
  }

  std::vector<core::PartId> router(const std::string& name, Action action) const {
    require_tables(action);
    return {core::router_id(named_router(name))};
  }

  std::vector<core::PartId> laser(const std::string& name, Action action) const {
    require_tables(action);
    const topology::Router router = named_router(name);
    for (std::size_t index = 0; index < models_.size(); ++index) {
      for (std::size_t link = 0; link < models_[index].size(); ++link) {
        const auto [low, high] = config_.topologies[index].links[link];
        if (models_[index][link].is_optical && (low == router || high == router))
          return {core::laser_id(router)};
      }
    }
    scenario::refuse("router {} has no optical link", name);
  }

  /// "1-2" is all the links between two routers, and "1-2/2" the second of them.
  std::vector<core::PartId> links(const std::string& name, Action action) const {
    require_tables(action);
    const std::size_t slash = ends_of(name) ? std::string::npos : name.rfind('/');
    const std::optional<topology::Link> ends = ends_of(name.substr(0, slash));
    if (!ends) scenario::refuse("a link is named by two routers of {}", names_.name);
    const bool names_one = slash != std::string::npos;
    const long double wanted = names_one ? scenario::parse_number(name.substr(slash + 1)).value_or(0) : 0;
    std::set<core::PartId> parts;
    for (std::size_t index = 0; index < models_.size(); ++index) {
      const auto [first, last] = config_.topologies[index].links_between(ends->low, ends->high);
      for (const fabrics::LinkModel& link : std::span(models_[index]).subspan(first, last - first)) {
        if (names_one && wanted != link.copy + 1) continue;
        if (!link.is_optical) scenario::check_electrical_action(action);
        parts.insert(core::link_id(ends->low, ends->high, link.copy));
      }
    }
    if (parts.empty()) {
      scenario::refuse("no {}link joins routers {} and {}", names_one ? "such " : "", names_.label(ends->low),
                       names_.label(ends->high));
    }
    return {parts.begin(), parts.end()};
  }

 private:
  void require_tables(Action action) const {
    if (action == Action::fail && names_.routers() > fabrics::TableRouting::max_routers)
      scenario::refuse("failures are routed around in at most {} routers",
                       fabrics::TableRouting::max_routers);
  }

  /// A router's name comes before its number.
  std::optional<topology::Router> find_router(std::string_view name) const {
    if (const auto found = labelled_.find(scenario::trimmed(name)); found != labelled_.end())
      return found->second;
    return scenario::parse_index(name, names_.routers());
  }

  topology::Router named_router(const std::string& name) const {
    const std::optional<topology::Router> router = find_router(name);
    return router ? *router : scenario::part_number(name, names_.routers(), "router");
  }

  /// Tries each hyphen, because a router's own name may have one.
  std::optional<topology::Link> ends_of(std::string_view name) const {
    for (std::size_t hyphen = name.find('-'); hyphen != std::string_view::npos;
         hyphen = name.find('-', hyphen + 1)) {
      const std::optional<topology::Router> one = find_router(name.substr(0, hyphen));
      const std::optional<topology::Router> other = find_router(name.substr(hyphen + 1));
      if (one && other) return topology::Link::between(*one, *other);
    }
    return std::nullopt;
  }

  const fabrics::PacketConfig& config_;
  const topology::Topology& names_;
  std::vector<std::vector<fabrics::LinkModel>> models_;  ///< By topology.
  std::map<std::string, topology::Router, std::less<>> labelled_;
};

}  // namespace

std::vector<scenario::FailureTarget> packet_failure_targets(const fabrics::PacketConfig& config) {
  const auto parts = std::make_shared<const PacketParts>(config);
  std::vector<scenario::FailureTarget> targets{
      {"link", "0-1", std::bind_front(&PacketParts::links, parts)},
      scenario::without_degrading({"router", "0", std::bind_front(&PacketParts::router, parts)})};
  if (config.media.optics) targets.push_back({"laser", "0", std::bind_front(&PacketParts::laser, parts)});
  return targets;
}

}  // namespace lightloom::systems
