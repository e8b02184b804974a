#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "lightloom/models/optics/fec.hpp"
#include "lightloom/models/optics/loss_chain.hpp"
#include "lightloom/models/optics/receiver_noise.hpp"
#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::optics {

/// The transmitter and receiver at the ends of every path of a fabric.
struct Transceiver {
  Range<Dbm> laser = Range<Dbm>::exactly({20});  ///< Mean power per lane.
  std::optional<Decibels> extinction_ratio;
  std::optional<Decibels> intensity_noise_per_hz;
  Detector detector;
  double target_ber = 1e-15;  ///< After correction.
  FecCode fec;
  std::optional<Dbm> max_fibre_power;  ///< The limit on the total of all lanes in one fibre.
};

/// A kind of path through a fabric.
struct Path {
  std::string name;
  LossChain chain;
  double crosstalk = 0;  ///< See Impairments.
  /// The lowest-loss path of this kind, if the paths differ. The overload check includes it.
  std::optional<LossChain> brightest;
  std::optional<double> bandwidth_hz;  ///< Overrides the detector's bandwidth for this path.
  std::uint32_t lanes_per_fibre = 1;
  /// The amplifier noise that enters with the signal, if the chain is only the last part of a path.
  double incoming_noise_density = 0;
  /// Which path of its kind this is, if they differ, as in "link 0-3 of torus:4x4".
  std::string route;
};

/// The impairment that keeps a path's bit-error rate above the target at any power.
enum class ErrorFloor : std::uint8_t { none, crosstalk, intensity_noise, both };

/// All values are worst case, except for the checks of overload and of the power in the fibre.
struct LinkBudget {
  Decibels loss;  ///< Includes the penalties and the reserve.
  Dbm received;   ///< The laser power minus `loss`.
  Dbm detector;   ///< The mean power that physically reaches the detector.
  Dbm strongest;  ///< The best-case power at the detector.
  std::optional<Dbm> sensitivity;
  double q = 0;
  double ber = 0;  ///< Before correction.
  bool overloads = false;
  std::optional<Decibels> overload;  ///< How far `strongest` is above the receiver's limit, if it has one.
  ErrorFloor floor = ErrorFloor::none;
  Dbm fibre_power;                       ///< The highest total of all lanes at any point of the channel.
  std::optional<Decibels> fibre_excess;  ///< How far `fibre_power` is above its limit, if it has one.

  /// Empty if no power reaches the target bit-error rate.
  std::optional<Decibels> margin() const;
  /// The laser power that gives zero margin. Empty if no power reaches the target bit-error rate.
  std::optional<Dbm> min_laser_power() const;
  LIGHTLOOM_RENAMED_TO(min_laser_power) std::optional<Dbm> least_laser() const { return min_laser_power(); }
  bool exceeds_fibre_power() const { return fibre_excess > Decibels{0}; }
  bool closes() const;
  /// A budget that does not close is worse than one that does. Otherwise the lower margin is worse.
  bool worse_than(const LinkBudget& other) const;
};

LinkBudget link_budget(const Path& path, const Transceiver& ends);

/// Returns one path that represents all paths between two extremes: the extreme that needs more power, with
/// the other as its `brightest`.
Path worst_case_path(Path longest, Path shortest, const Transceiver& ends);

/// The minimum laser power that reaches the target on every path, ignoring overload. Empty if there is none.
std::optional<Dbm> min_laser_power(std::span<const Path> paths, const Transceiver& ends);

}  // namespace lightloom::optics
