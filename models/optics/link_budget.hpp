#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "lightloom/models/optics/loss_chain.hpp"
#include "lightloom/models/optics/receiver_noise.hpp"

namespace lightloom::optics {

/// The two ends of every path of a fabric.
struct Transceiver {
  Range<Dbm> laser = Range<Dbm>::exactly({20});  ///< Mean power into the fibre.
  std::optional<Decibels> extinction_ratio;
  std::optional<Decibels> intensity_noise_per_hz;
  Detector detector;
  double target_ber = 1e-15;
};

/// A kind of path through a fabric.
struct Path {
  std::string name;
  LossChain chain;
  double crosstalk = 0;  ///< See Impairments.
  /// Where paths of this kind differ, the one that brings the most light. Overload is checked on it too.
  std::optional<LossChain> brightest;
  std::optional<double> bandwidth_hz;  ///< Where this path's receiver has a bandwidth of its own.
};

/// What keeps a path's bit-error rate above the target at any power.
enum class ErrorFloor : std::uint8_t { none, crosstalk, intensity_noise, both };

/// All at the weak corner, except `strongest`.
struct LinkBudget {
  Decibels loss;  ///< With penalties and the reserve.
  Dbm received;   ///< The laser's power less `loss`.
  Dbm detector;   ///< The mean power that physically arrives.
  Dbm strongest;  ///< That at the strong corner.
  std::optional<Dbm> sensitivity;
  double q = 0;
  double ber = 0;
  bool overloads = false;
  std::optional<Decibels> overload;  ///< How far `strongest` is above the receiver's limit, if it has one.
  ErrorFloor floor = ErrorFloor::none;

  /// Empty where no power reaches the target.
  std::optional<Decibels> margin() const;
  /// The laser power that would leave no margin; empty likewise.
  std::optional<Dbm> least_laser() const;
  bool closes() const;
  /// Whether this path is nearer to failing, or further past it.
  bool worse_than(const LinkBudget& other) const;
};

LinkBudget link_budget(const Path& path, const Transceiver& ends);

/// One path to stand for all those between two extremes: the one that needs more power, with the other as its
/// `brightest`.
Path weakest_of(Path longest, Path shortest, const Transceiver& ends);

/// The least laser power that reaches the target on every path, overload apart. Empty if none does.
std::optional<Dbm> least_laser(std::span<const Path> paths, const Transceiver& ends);

}  // namespace lightloom::optics
