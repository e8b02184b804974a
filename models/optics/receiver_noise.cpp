#include "lightloom/models/optics/receiver_noise.hpp"

#include <algorithm>
#include <numbers>

#include <boost/math/special_functions/erf.hpp>

namespace lightloom::optics {
namespace {

/// The eye as a function of the mean photocurrent I: the levels are multiples of I, and the noise
/// variance is constant + linear I + quadratic I^2.
struct EyeShape {
  double one;
  double zero;
  double constant;
  double linear;
  double quadratic;
};

EyeShape eye_shape(const Detector& detector, const Impairments& impairments) {
  const double zero_over_one = impairments.extinction_ratio ? 1 / impairments.extinction_ratio->ratio() : 0;
  const double one = 2 / (1 + zero_over_one);
  const double bandwidth = detector.bandwidth_hz;
  const double thermal = 4 * constants::boltzmann * detector.temperature_k * bandwidth / detector.load_ohm;
  const double shot = 2 * constants::electron_charge * one * bandwidth;
  const double beat = 4 * detector.responsivity() * one * impairments.amplifier_noise_density * bandwidth;
  const double intensity = impairments.intensity_noise_per_hz
                               ? impairments.intensity_noise_per_hz->ratio() * one * one * bandwidth
                               : 0;
  // At worst the other channels all send ones under this channel's zero.
  const double zero = std::min(one, one * (zero_over_one + impairments.crosstalk * (1 - zero_over_one)));
  return {one, zero, thermal, shot + beat, intensity};
}

}  // namespace

double Detector::responsivity() const {
  return quantum_efficiency * constants::electron_charge * wavelength_nm * 1e-9 /
         (constants::planck * constants::light_speed);
}

Eye eye_at(Watts mean_power, const Detector& detector, const Impairments& impairments) {
  const EyeShape shape = eye_shape(detector, impairments);
  const double mean = detector.responsivity() * mean_power.value;
  return {shape.one * mean, shape.zero * mean,
          std::sqrt(shape.constant + shape.linear * mean + shape.quadratic * mean * mean)};
}

double ber_of_q(double q) { return std::erfc(q / std::numbers::sqrt2) / 2; }
double q_of_ber(double ber) {
  // Boost's long double version aborts at start-up under Valgrind, which lacks that precision.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return std::numbers::sqrt2 * boost::math::erfc_inv(2 * ber, InDouble());
}

std::optional<Dbm> sensitivity(double ber, const Detector& detector, const Impairments& impairments) {
  const EyeShape shape = eye_shape(detector, impairments);
  const double opening = (shape.one - shape.zero) / (2 * q_of_ber(ber));
  const double headroom = opening * opening - shape.quadratic;
  if (headroom <= 0) return std::nullopt;
  const double mean =
      (shape.linear + std::sqrt(shape.linear * shape.linear + 4 * headroom * shape.constant)) /
      (2 * headroom);
  return Dbm::from(Watts{mean / detector.responsivity()});
}

}  // namespace lightloom::optics
