#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/optics/units.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::optics {

/// Losses and gains change the light. A penalty stands for a distortion, and the reserve for ageing and
/// repair: both count against the margin, but take no light away.
enum class ElementKind : std::uint8_t { loss, gain, penalty, reserve };
std::string_view name_of(ElementKind kind);

/// The weak corner has the most loss and the least gain.
enum class Corner : std::uint8_t {
  worst_case,
  typical,
  best_case,
  weak LIGHTLOOM_RENAMED_TO(worst_case) = worst_case,
  strong LIGHTLOOM_RENAMED_TO(best_case) = best_case,
};

struct Element {
  std::string name;
  ElementKind kind = ElementKind::loss;
  Loss size;              ///< Positive, for a gain too.
  Decibels noise_figure;  ///< Of a gain.

  bool changes_the_light() const { return kind == ElementKind::loss || kind == ElementKind::gain; }
  /// Negative for a gain.
  Decibels loss_at(Corner corner) const;
};

/// What light meets on one path, in order from the laser to the detector.
class LossChain {
 public:
  LossChain& loss(std::string name, Loss size);
  /// An even split over `ways` outputs.
  LossChain& split(std::string name, double ways);
  LossChain& gain(std::string name, Loss size, Decibels noise_figure);
  LossChain& penalty(std::string name, Loss size);
  LossChain& reserve(std::string name, Loss size);
  LossChain& add(Element element);
  LossChain& append(const LossChain& more);

  const std::vector<Element>& elements() const { return elements_; }

  bool is_amplified() const;

  /// Losses less gains: what separates the laser's power from the detector's.
  Decibels physical_loss(Corner corner) const;
  /// That, with the penalties and the reserve.
  Decibels budgeted_loss(Corner corner) const;

  /// The amplifiers' spontaneous emission in one polarisation, in W/Hz, at the detector.
  double amplifier_noise_density(Corner corner, double wavelength_nm) const;

 private:
  std::vector<Element> elements_;
};

}  // namespace lightloom::optics
