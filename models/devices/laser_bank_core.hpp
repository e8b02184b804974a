#pragma once

#include <optional>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/light.hpp"
#include "lightloom/models/devices/optical_parts.hpp"

namespace lightloom::devices {

/// The behaviour of a LaserBank, without its sockets and registers.
class LaserBankCore : public LightSink {
 public:
  struct Config {
    core::NodeId node = 0;
    std::uint32_t lasers = 1;
    double rate_gbps = 2;
    std::uint32_t channels = 1;
    core::Time tuning = 0;
    std::uint32_t wavelength = 0;  ///< The channel at power-up.
    OpticalParts optics;           ///< If given, its port rate replaces `rate_gbps`.
    optics::Dbm max_power{40};     ///< The limit of `set_power`.
  };

  /// `name` is for error messages, and must outlive the bank.
  LaserBankCore(core::Context& context, const Config& config, const char* name = "a laser bank");

  void connect(LightSink& output) { output_ = &output; }

  void shine(std::uint32_t laser, const Light& light) override;
  /// Retunes as soon as the lasers are off, and returns the time from which they can send on `wavelength`.
  core::Time tune(std::uint32_t wavelength);
  /// Truncates the latest burst to `duration`, for example after a collision.
  void cut_short(core::Time duration);

  /// A disabled bank discards what it is given to send.
  void enable(bool enabled) { enabled_ = enabled; }
  /// The mean power per lane, before the transmitter's losses.
  optics::Dbm power() const { return power_.value_or(nominal_power()); }
  /// Throws std::out_of_range above `max_power`.
  void set_power(optics::Dbm power);

  /// Includes the whole of the latest burst, even if it has not ended.
  core::Time busy_time() const { return busy_time_; }
  /// Excludes the part of the latest burst that is still in the future.
  core::Time busy_time_so_far() const;

 private:
  friend class LaserRegisters;

  optics::Dbm nominal_power() const;
  void set_signal(Light& light);

  core::Context& context_;
  LightSink* output_ = nullptr;
  const char* name_;
  Config config_;
  Light last_;
  std::uint32_t wavelength_;
  bool enabled_ = true;
  core::Time tuned_at_ = 0;
  core::Time busy_time_ = 0;
  std::optional<optics::Dbm> power_;
  std::optional<optics::Signal> signal_;  ///< Computed for the first burst at each power.
};

}  // namespace lightloom::devices
