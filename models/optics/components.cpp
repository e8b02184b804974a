#include "lightloom/models/optics/components.hpp"

#include <utility>

namespace lightloom::optics {
namespace {

std::uint32_t doublings(std::uint32_t count) {
  return static_cast<std::uint32_t>(std::ceil(std::log2(count)));
}

/// Adds the elements of one end of a path, leaving out the optional ones that have no loss.
class EndBuilder {
 public:
  EndBuilder(const Components& components, Location end, LossChain& chain)
      : components_(components), end_(end), chain_(chain) {}

  void always(std::string name, Loss size, Variation variation) {
    chain_.loss(std::move(name), size).at(end_, variation);
  }
  void if_lossy(std::string name, Loss each, Variation variation, std::uint32_t parts = 1) {
    if (each.max.value > 0 && parts > 0) chain_.losses(std::move(name), each, parts).at(end_, variation);
  }

  /// The worst lane passes the rings of all the others.
  void multiplexer(const std::string& name, const std::string& ring_name, Loss ring_loss) {
    if (!components_.has_rings()) {
      return if_lossy(name, components_.multiplexer_stage, Variation::per_lane,
                      doublings(components_.lanes_per_fibre()));
    }
    always("ring " + ring_name, ring_loss, Variation::per_lane);
    if_lossy("other " + ring_name + "s", components_.rings.through, Variation::per_lane,
             components_.lanes - 1);
    const Range<double> detuning = components_.rings.detuning_ghz(components_.environment);
    const auto loss = [this](double ghz) { return components_.detuning_loss(end_, ghz); };
    if_lossy(ring_name + " detuning", {loss(detuning.min), loss(detuning.typ), loss(detuning.max)},
             Variation::with_detuning);
  }

 private:
  const Components& components_;
  Location end_;
  LossChain& chain_;
};

void add_transmitter(const Components& parts, LossChain& chain) {
  EndBuilder end(parts, Location::transmitter, chain);
  end.if_lossy("laser temperature", parts.environment.laser_temperature_loss(), Variation::with_temperature);
  end.if_lossy("laser ageing", parts.environment.ageing_loss(parts.environment.laser_db_per_year),
               Variation::with_age);
  if (const std::optional<std::uint32_t> ports = parts.comb_ports) {
    end.always("comb splitter", Loss::exactly(Decibels::from_ratio(*ports)), Variation::per_port);
    end.if_lossy("comb splitter excess", parts.star_excess * doublings(*ports), Variation::per_port);
  }
  end.multiplexer("multiplexer", "modulator", parts.rings.modulator);
  end.always("insertion", parts.insertion, Variation::per_port);
}

void add_receiver(const Components& parts, const std::string& path_name, LossChain& chain) {
  for (const AddedElement& each : parts.added) {
    if (each.path.empty() || each.path == path_name)
      chain.add(each.element).at(Location::receiver, Variation::per_port);
  }
  EndBuilder end(parts, Location::receiver, chain);
  end.always("detector", parts.detector_coupling, Variation::per_port);
  end.multiplexer("demultiplexer", "filter", parts.rings.drop);
  end.if_lossy("receiver ageing", parts.environment.ageing_loss(parts.environment.receiver_db_per_year),
               Variation::with_age);
  if (parts.isi_penalty.value > 0)
    chain.penalty("bandwidth", Loss::exactly(parts.isi_penalty))
        .at(Location::receiver, Variation::per_system);
  if (parts.penalty.max.value > 0)
    chain.penalty("penalty", parts.penalty).at(Location::receiver, Variation::per_lane);
  chain.reserve("reserve", parts.reserve).at(Location::receiver, Variation::per_system);
}

}  // namespace

Decibels Components::detuning_loss(Location end, double detuning_ghz) const {
  ChannelGrid response = lane_grid;
  if (end == Location::transmitter) response.filter_order = 1;
  return Decibels::from_ratio(1 / response.transmission(detuning_ghz));
}

double Components::ber_of(const Path& path, Decibels extra_loss) const {
  Transceiver ends = transceiver;
  ends.laser = {ends.laser.min - extra_loss, ends.laser.typ - extra_loss, ends.laser.max - extra_loss};
  return forced_ber ? *forced_ber : link_budget(path, ends).ber;
}

LossChain Components::star(const std::string& name, std::uint32_t outputs) const {
  LossChain chain;
  chain.split(name, outputs);
  if (star_excess.max.value > 0 && outputs > 1)
    chain.loss(name + " excess", star_excess * doublings(outputs));
  return chain;
}

Path Components::path(std::string name, const LossChain& between) const {
  Path whole{.name = std::move(name),
             .crosstalk = lane_grid.crosstalk(lanes_per_fibre()),
             .lanes_per_fibre = lanes_per_fibre()};
  add_transmitter(*this, whole.chain);
  whole.chain.append(between);
  add_receiver(*this, whole.name, whole.chain);
  return whole;
}

void Components::set_ambient(Range<double> ambient_c) {
  environment.ambient_c = ambient_c;
  transceiver.detector.temperature_k = ambient_c.max + Environment::kelvin_at_zero_c;
}

Path Components::with_own_ends(Path original) const {
  const auto replace_ends = [&](LossChain& chain) {
    LossChain channel;
    for (const Element& element : chain.elements()) {
      if (element.location == Location::channel) channel.add(element);
    }
    // A fabric may build a chain without `path`, and it then has no ends to replace.
    if (channel.elements().size() < chain.elements().size()) chain = path(original.name, channel).chain;
  };
  replace_ends(original.chain);
  if (original.brightest) replace_ends(*original.brightest);
  return original;
}

}  // namespace lightloom::optics
