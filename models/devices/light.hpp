#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lightloom/models/core/bit_errors.hpp"
#include "lightloom/models/optics/signal.hpp"

namespace lightloom::devices {

/// An optical burst at one point on its path. A device may be given a burst before its start time.
struct Light {
  core::PacketPtr packet;
  core::Time start = 0;
  core::Time duration = 0;
  std::uint32_t bits = 0;  ///< Bits on the line, including framing, padding and FEC parity.
  core::NodeId source = 0;
  std::uint32_t wavelength = 0;  ///< A channel number in the wavelength grid.
  std::optional<std::uint64_t> slot;
  /// If set, the error rate of the whole path, which a fabric has computed in advance. It replaces `signal`.
  core::ErrorRate error_rate;
  core::Time preamble = 0;  ///< The leading part of `duration`, which a tunable receiver may miss.
  std::uint32_t burst = 0;  ///< An ID chosen by the sender, for use with `cut_short`.
  std::uint32_t links = 0;  ///< The links of a sparse torus that the burst has entered.
  /// Set by the laser, and changed by each device. Light with neither this nor an error rate has no errors.
  std::optional<optics::Signal> signal;

  core::Time end() const { return start + duration; }
  void attenuate(optics::Decibels loss) {
    if (signal) signal->attenuate(loss);
  }
  bool overlaps(const Light& other) const { return start < other.end() && other.start < end(); }
};

/// Formats the start time for a message: "slot 3", or "at 12.5 ns" for unslotted light.
std::string describe_start(const Light& light);

/// A device's optical input. The device's socket also calls it, with the transaction address as the port.
class LightSink {
 public:
  virtual ~LightSink() = default;
  virtual void shine(std::uint32_t port, const Light& light) = 0;
};

/// Forwards device outputs to a member function of the fabric, which routes them to the next device.
template <class Fabric, void (Fabric::*Route)(std::uint32_t, const Light&)>
class Wiring final : public LightSink {
 public:
  explicit Wiring(Fabric& fabric) : fabric_(fabric) {}
  void shine(std::uint32_t port, const Light& light) override { (fabric_.*Route)(port, light); }

 private:
  Fabric& fabric_;
};

}  // namespace lightloom::devices
