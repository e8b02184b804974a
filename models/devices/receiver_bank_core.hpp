#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lightloom/models/devices/delay_line.hpp"
#include "lightloom/models/devices/photoreceiver.hpp"

namespace lightloom::devices {

/// The behaviour of a ReceiverBank, without its sockets and registers.
class ReceiverBankCore : public LightSink {
 public:
  struct Config {
    core::NodeId node = 0;
    std::uint32_t inputs = 1;
    double rate_gbps = 2;
    std::uint32_t channels = 1;
    core::Time tuning = 0;
    std::uint32_t wavelength = 0;  ///< The channel at power-up.
    core::Time decoding = 0;       ///< The latency of forward error correction.
    OpticalParts optics;           ///< If given, it replaces `rate_gbps` and `decoding`.
    bool continuous = false;       ///< Receives the selected input and channel at all times.
    bool traces = true;            ///< Reports each burst to the probes as a hop.
    /// The default is 3 dB below the detector's sensitivity to an ideal signal.
    std::optional<optics::Dbm> los_threshold;
    core::Time los_timeout = 100'000'000;  ///< How long the monitor holds the power of the latest burst.
  };

  struct Counts {
    std::uint64_t frames = 0;
    std::uint64_t frame_errors = 0;  ///< Frames that fail their CRC.
    std::uint64_t bits = 0;
    std::uint64_t bit_errors = 0;  ///< Before correction.
    std::uint64_t corrected_codewords = 0;
    std::uint64_t uncorrectable_codewords = 0;
    std::uint64_t intact_bytes = 0;  ///< The payload of the frames that pass.
  };

  /// `name` is for error messages, and must outlive the bank.
  ReceiverBankCore(core::Context& context, const Config& config, const char* name = "a receiver bank");

  void connect(LightSink& output) { output_ = &output; }

  /// Receives the bursts on `input` that lie wholly within `window`. A tunable bank retunes to the window's
  /// wavelength as soon as the previous window ends.
  void listen(std::uint32_t input, const Light& window);
  /// True if no open window overlaps `window`.
  bool is_free_for(const Light& window) const;
  /// Truncates the window that was opened for `burst` to `duration`.
  void cut_short(std::uint32_t burst, core::Time duration);
  void shine(std::uint32_t input, const Light& light) override;

  core::Time busy_time() const { return photoreceiver_.busy_time(); }
  const Counts& counts() const { return counts_; }
  /// The link budget of the latest burst. Null until a burst has had a signal.
  const optics::LinkBudget* latest_budget() const { return monitor_ ? &monitor_->latest : nullptr; }

 private:
  friend class ReceiverRegisters;

  struct Window {
    std::uint32_t input;
    core::Time start;
    core::Time end;
    std::uint32_t wavelength;
    core::Time tuned_at;
    std::uint32_t burst;
  };
  struct Monitor {
    optics::LinkBudget latest;
    Light light;  ///< The latest burst.
  };

  void tune(const Light& window);
  bool is_listening(std::uint32_t input, const Light& light) const;
  void monitor(Light& light);
  void detect(Light& light);

  core::Context& context_;
  LightSink* output_ = nullptr;
  const char* name_;
  Config config_;
  Photoreceiver photoreceiver_;
  std::unique_ptr<DelayLine> decoder_;  ///< Created for the first burst that takes time to decode.
  std::vector<Window> windows_;
  std::uint32_t wavelength_;
  std::uint32_t selected_input_ = 0;
  bool enabled_ = true;
  core::Time tuned_at_ = 0;  ///< In continuous mode, also when the input or the enable last changed.
  Counts counts_;
  std::unique_ptr<Monitor> monitor_;
};

}  // namespace lightloom::devices
