#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lightloom/models/core/bit_errors.hpp"

namespace lightloom::devices {

/// One burst at one point of its way. A device may be told of it before it starts.
struct Light {
  core::PacketPtr packet;
  core::Time start = 0;
  core::Time duration = 0;
  std::uint32_t bits = 0;  ///< On the line, with framing and padding.
  core::NodeId source = 0;
  std::uint32_t wavelength = 0;  ///< A channel of the grid.
  std::optional<std::uint64_t> slot;
  core::ErrorRate error_rate;  ///< Of the path that it is on.
  core::Time preamble = 0;     ///< The start of `duration` that a tunable receiver may miss.
  std::uint32_t burst = 0;     ///< Its sender's name for it, by which it can be cut short.

  core::Time end() const { return start + duration; }
  bool overlaps(const Light& other) const { return start < other.end() && other.start < end(); }
};

/// "slot 3", or "at 12.5 ns" for light outside any slot.
std::string moment_of(const Light& light);

/// A device's entry point. Its socket calls this too, with the transaction's address as the port.
class LightSink {
 public:
  virtual void shine(std::uint32_t port, const Light& light) = 0;

 protected:
  ~LightSink() = default;
};

/// Leads devices' outputs to a member function of the fabric, which knows where each goes next.
template <class Fabric, void (Fabric::*Route)(std::uint32_t, const Light&)>
class Wiring final : public LightSink {
 public:
  explicit Wiring(Fabric& fabric) : fabric_(fabric) {}
  void shine(std::uint32_t port, const Light& light) override { (fabric_.*Route)(port, light); }

 private:
  Fabric& fabric_;
};

}  // namespace lightloom::devices
