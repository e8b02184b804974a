#pragma once

#include <cstdint>
#include <optional>

namespace lightloom::optics {

/// Evenly spaced wavelengths, and the devices that tune over them. The defaults are those of the SCOPIN
/// paper, where it gives one.
struct ChannelGrid {
  std::uint32_t channels = 35;
  double spacing_ghz = 50;
  double tuning_range_nm = 17;
  double laser_tuning_ns = 5;
  double receiver_tuning_ns = 5;
  std::optional<double> filter_ghz;  ///< The receiver's full width at half power. Empty if it is ideal.
  std::uint32_t filter_order = 1;

  /// The channels that lie within the tuning range.
  std::uint32_t usable_channels(double wavelength_nm) const;
  /// What the middle one of `lit` adjacent, equally strong channels lets in from the others, over its own
  /// power. The filter has a Butterworth shape, which at order 1 is that of a ring or a cavity.
  double crosstalk(std::uint32_t lit) const;
};

}  // namespace lightloom::optics
