#include "lightloom/models/optics/receiver_noise.hpp"

#include <algorithm>
#include <numbers>

#include <boost/math/special_functions/erf.hpp>

namespace lightloom::optics {
namespace {

/// The variance of the noise on a level of current I is constant + linear I + quadratic I^2.
struct NoiseTerms {
  double constant;
  double linear;
  double quadratic;

  double deviation_at(double current) const {
    return std::sqrt(constant + (linear + quadratic * current) * current);
  }
};

NoiseTerms noise_terms(const Detector& detector, const Impairments& impairments) {
  const double bandwidth = detector.bandwidth_hz;
  const double optical_bandwidth = std::max(detector.filter_hz.value_or(0), bandwidth);
  const double thermal = 4 * constants::boltzmann * detector.temperature_k * bandwidth / detector.load_ohm;
  const double shot = 2 * constants::electron_charge * bandwidth;
  const double intensity =
      impairments.intensity_noise_per_hz ? impairments.intensity_noise_per_hz->ratio() * bandwidth : 0;

  // Both polarisations of the spontaneous emission reach the detector, and one beats with the signal.
  const double emission = detector.responsivity() * impairments.amplifier_noise_density;
  const double emission_shot = shot * 2 * emission * optical_bandwidth;
  const double signal_spontaneous = 4 * emission * bandwidth;
  const double spontaneous_spontaneous =
      4 * emission * emission * bandwidth * (optical_bandwidth - bandwidth / 2);
  return {thermal + emission_shot + spontaneous_spontaneous, shot + signal_spontaneous, intensity};
}

/// Multiples of the mean photocurrent.
struct Levels {
  double one;
  double zero;
  double zero_for_noise;  ///< The level at which the noise on a zero is evaluated.
};

Levels levels_of(const Detector& detector, const Impairments& impairments) {
  const double zero_over_one = impairments.extinction_ratio ? 1 / impairments.extinction_ratio->ratio() : 0;
  const double one = 2 / (1 + zero_over_one);
  // In the worst case, all other channels send ones while this channel sends a zero.
  const double zero = std::min(one, one * (zero_over_one + impairments.crosstalk * (1 - zero_over_one)));
  return {one, zero, detector.equal_noise_on_both_levels ? one : zero};
}

}  // namespace

double Detector::responsivity() const {
  return quantum_efficiency * constants::electron_charge * wavelength_nm * 1e-9 /
         (constants::planck * constants::light_speed);
}

Eye eye_at(Watts mean_power, const Detector& detector, const Impairments& impairments) {
  const Levels levels = levels_of(detector, impairments);
  const NoiseTerms noise = noise_terms(detector, impairments);
  const double mean = detector.responsivity() * mean_power.value;
  return {levels.one * mean, levels.zero * mean, noise.deviation_at(levels.one * mean),
          noise.deviation_at(levels.zero_for_noise * mean)};
}

double ber_of_q(double q) { return std::erfc(q / std::numbers::sqrt2) / 2; }
double q_of_ber(double ber) {
  // Boost's long double version aborts at start-up under Valgrind, which lacks that precision.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return std::numbers::sqrt2 * boost::math::erfc_inv(2 * ber, InDouble());
}

std::optional<Dbm> sensitivity(double ber, const Detector& detector, const Impairments& impairments) {
  const Levels levels = levels_of(detector, impairments);
  const NoiseTerms noise = noise_terms(detector, impairments);
  // At a mean current m, sigma1 + sigma0 must be opening * m. Dividing the difference of the variances by
  // that gives sigma1 - sigma0, and so a quadratic in m.
  const double opening = (levels.one - levels.zero) / q_of_ber(ber);
  const double sum = levels.one + levels.zero_for_noise;
  const double headroom = opening * opening - noise.quadratic * sum * sum;
  if (headroom <= 0) return std::nullopt;
  const double asymmetry = (levels.one - levels.zero_for_noise) / opening;
  const double discriminant =
      4 * (noise.linear * noise.linear * levels.one * levels.zero_for_noise + noise.constant * headroom) /
      (1 - noise.quadratic * asymmetry * asymmetry);
  const double mean = (noise.linear * sum + std::sqrt(discriminant)) / headroom;
  return Dbm::from(Watts{mean / detector.responsivity()});
}

}  // namespace lightloom::optics
