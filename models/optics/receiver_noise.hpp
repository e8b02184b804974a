#pragma once

#include <optional>

#include "lightloom/models/optics/units.hpp"

namespace lightloom::optics {

/// A p-i-n detector into a load resistor, for on-off keying. The defaults are those of the SCOPIN paper.
struct Detector {
  double wavelength_nm = 1550;
  double quantum_efficiency = 0.8;
  double load_ohm = 209;
  double temperature_k = 300;
  double bandwidth_hz = 2e9;
  std::optional<Dbm> overload;
  /// The optical filter that limits amplifier noise. An ideal one is as narrow as the signal, which is also
  /// the narrowest that counts.
  std::optional<double> filter_hz;
  /// The SCOPIN paper's convention, Q = sqrt(SNR) / 2, which gives zeros the noise of ones.
  bool equal_noise_on_both_levels = false;

  /// In A/W.
  double responsivity() const;
};

/// What spoils the light before it is detected. An absent value means an ideal source.
struct Impairments {
  std::optional<Decibels> extinction_ratio;
  std::optional<Decibels> intensity_noise_per_hz;
  /// The mean power that leaks in from other channels, over the signal's mean power.
  double crosstalk = 0;
  /// Spontaneous emission in one polarisation, in W/Hz.
  double amplifier_noise_density = 0;
};

/// Currents in amperes. Noise is a root mean square.
struct Eye {
  double one = 0;
  double zero = 0;
  double noise = 0;                  ///< On a one.
  std::optional<double> zero_noise;  ///< Empty if it is the same as on a one.

  double snr() const { return (one - zero) * (one - zero) / (noise * noise); }
  /// The threshold is where both levels have the same Q.
  double q() const { return (one - zero) / (noise + zero_noise.value_or(noise)); }
};

Eye eye_at(Watts mean_power, const Detector& detector, const Impairments& impairments = {});

double ber_of_q(double q);
double q_of_ber(double ber);

/// The least mean power that reaches `ber`. Empty where the impairments leave a floor above it.
std::optional<Dbm> sensitivity(double ber, const Detector& detector, const Impairments& impairments = {});

}  // namespace lightloom::optics
