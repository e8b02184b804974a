#include "lightloom/models/optics/link_budget.hpp"

#include <algorithm>

namespace lightloom::optics {

std::optional<Decibels> LinkBudget::margin() const {
  if (!sensitivity) return std::nullopt;
  return received - *sensitivity;
}

std::optional<Dbm> LinkBudget::least_laser() const {
  if (!sensitivity) return std::nullopt;
  return *sensitivity + loss;
}

bool LinkBudget::closes() const { return sensitivity && received >= *sensitivity && !overloads; }

bool LinkBudget::worse_than(const LinkBudget& other) const {
  if (closes() != other.closes()) return other.closes();
  return margin() < other.margin();
}

LinkBudget link_budget(const Path& path, const Transceiver& ends) {
  const Impairments impairments{
      ends.extinction_ratio, ends.intensity_noise_per_hz, path.crosstalk,
      path.chain.amplifier_noise_density(Corner::weak, ends.detector.wavelength_nm)};
  LinkBudget budget;
  budget.loss = path.chain.budgeted_loss(Corner::weak);
  budget.received = ends.laser.min - budget.loss;
  budget.detector = ends.laser.min - path.chain.physical_loss(Corner::weak);
  budget.strongest = ends.laser.max - path.chain.physical_loss(Corner::strong);
  if (path.brightest) {
    budget.strongest =
        std::max(budget.strongest, ends.laser.max - path.brightest->physical_loss(Corner::strong));
  }
  budget.sensitivity = sensitivity(ends.target_ber, ends.detector, impairments);
  // A receiver that is overloaded even at the weak corner cannot tell a one from a zero.
  const bool blinded = ends.detector.overload && budget.detector > *ends.detector.overload;
  budget.q = blinded ? 0 : eye_at(budget.received.watts(), ends.detector, impairments).q();
  budget.ber = ber_of_q(budget.q);
  budget.overloads = ends.detector.overload && budget.strongest > *ends.detector.overload;
  return budget;
}

std::optional<Dbm> least_laser(std::span<const Path> paths, const Transceiver& ends) {
  std::optional<Dbm> least;
  for (const Path& path : paths) {
    const std::optional<Dbm> needed = link_budget(path, ends).least_laser();
    if (!needed) return std::nullopt;
    least = std::max(least.value_or(*needed), *needed);
  }
  return least;
}

}  // namespace lightloom::optics
