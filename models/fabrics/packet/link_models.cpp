#include "lightloom/models/fabrics/packet/link_models.hpp"

#include <cmath>

#include "lightloom/models/topology/generators.hpp"

namespace lightloom::fabrics {
namespace {

constexpr double copper_ns_per_m = 4.5;  // Assumed: about three quarters of the speed of light.

LinkModel model_of(const PacketConfig& config, const topology::Topology& topology, std::size_t index,
                   bool is_switched) {
  const LinkMedia& media = config.media;
  const topology::LinkProperties own = topology.properties_of(index);
  std::optional<double> length_m = own.length_m;
  if (!length_m && media.local_length_m && is_local_link(topology, topology.links[index]))
    length_m = media.local_length_m;
  if (!length_m) length_m = media.length_m;

  LinkModel model{.length_m = length_m.value_or(0), .has_flight = length_m || own.latency_ns};
  model.is_optical = media.optics && (is_switched || model.length_m > media.electrical_up_to_m.value_or(-1));
  const double flight_ns = own.latency_ns.value_or(model.is_optical ? media.optics->flight_ns(model.length_m)
                                                                    : copper_ns_per_m * model.length_m);
  const double decoding_ns = model.is_optical ? media.optics->fec_latency_ns : 0;
  const auto cycles_in = [&config](double ns) {
    constexpr core::Time max_cycles = 1'000'000'000;
    return static_cast<std::uint32_t>(
        std::min(config.link.next_edge(core::from_ns(ns)) / config.link.cycle, max_cycles));
  };
  for (std::size_t direction = 0; direction < 2; ++direction) {
    const std::uint32_t given = own.cycles.at(direction);
    model.cycles.at(direction) =
        given > 0 ? given + cycles_in(decoding_ns) : config.link_cycles + cycles_in(flight_ns + decoding_ns);
  }
  return model;
}

}  // namespace

std::vector<LinkModel> link_models(const PacketConfig& config, std::size_t topology) {
  const topology::Topology& graph = config.topologies[topology];
  const topology::Topology& first = config.topologies.front();
  std::multimap<topology::Link, std::uint8_t> circuits;
  for (const planning::Circuit& circuit : circuits_of(config.plan, topology))
    circuits.emplace(topology::Link::between(circuit.from, circuit.to),
                     static_cast<std::uint8_t>(circuit.crossings.size()));

  std::vector<LinkModel> models;
  models.reserve(graph.links.size());
  for (std::size_t index = 0, copy = 0; index < graph.links.size(); ++index) {
    const topology::Link link = graph.links[index];
    copy = index > 0 && graph.links[index - 1] == link ? copy + 1 : 0;
    if (config.has_plan() && copy >= std::ranges::equal_range(config.plan.fixed_links, link).size()) {
      models.push_back(model_of(config, graph, index, true));
      models.back().passes = circuits.extract(link).mapped();
    } else {
      const std::size_t in_first =
          topology == 0 ? index : first.links_between(link.low, link.high).first + copy;
      models.push_back(model_of(config, first, in_first, false));
    }
    models.back().copy = static_cast<std::uint16_t>(copy);
  }
  return models;
}

optics::Path optical_path(const LinkMedia& media, const LinkModel& link) {
  optics::LossChain chain;
  chain.loss("fibre", media.optics->fibre_loss(link.length_m));
  const bool is_passive = media.passive_switches && link.passes > 0;
  if (is_passive)
    chain.losses(link.passes == 1 ? "switch" : "switches", media.passive_switches->loss, link.passes);
  optics::Path path = media.optics->path(link.passes > 0 ? "circuit" : "link", chain);
  if (is_passive) path.crosstalk += link.passes * media.passive_switches->crosstalk.ratio();
  return path;
}

core::ErrorRate LinkErrorRates::of(const LinkMedia& media, const LinkModel& link, double extra_loss_db) {
  const auto [entry, is_new] = rates_.try_emplace({link.length_m, link.passes, extra_loss_db});
  if (!is_new) return entry->second;
  // A regenerating switch retimes the bits and does not decode them, so the spans' errors add up.
  const optics::Path path = optical_path(media, link);
  const double clean_spans = media.passive_switches ? 0 : link.passes;
  const double ber = media.optics->ber_of(path, {extra_loss_db}) + clean_spans * media.optics->ber_of(path);
  return entry->second = core::ErrorRate(std::min(ber, 0.5), media.optics->transceiver.fec);
}

}  // namespace lightloom::fabrics
