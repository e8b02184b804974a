#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/activity.hpp"
#include "lightloom/models/core/bit_errors.hpp"
#include "lightloom/models/core/histogram.hpp"
#include "lightloom/models/core/probe.hpp"
#include "lightloom/models/core/timing_wheel.hpp"

namespace lightloom::core {

/// The kinds of fault. A run that ends in a fault reports the kind as its status.
namespace fault {
inline constexpr std::string_view conflict = "conflict";
inline constexpr std::string_view missed_deadline = "missed-deadline";
inline constexpr std::string_view misdelivery = "misdelivery";
inline constexpr std::string_view corruption = "corruption";
inline constexpr std::string_view link_down = "link-down";
inline constexpr std::string_view stall = "stall";
/// A kernel misused its network interface or its memory.
inline constexpr std::string_view firmware = "firmware-fault";
inline constexpr std::array kinds{conflict,  missed_deadline, misdelivery, corruption,
                                  link_down, stall,           firmware};
}  // namespace fault

inline std::string report_type(std::string_view kind) { return "/lightloom/" + std::string(kind); }

struct Fault {
  std::string kind;
  std::string message;
};

/// The state shared by all modules of one network, which it must outlive. A WheelDriver synchronises its
/// timing wheel with SystemC time.
class Context {
 public:
  explicit Context(std::uint64_t root_seed = 1) : seed(root_seed) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const std::uint64_t seed;
  PacketPool packets;
  TimingWheel wheel;
  Activity activity;
  LatencyStatistics latency;
  std::vector<Probe*> probes;
  BitErrors bit_errors{seed, packets, activity};
  bool halts_on_fault = false;

  Time now() const { return wheel.now(); }

  void trace(const Hop& hop) {
    for (Probe* probe : probes) probe->hopped(hop);
  }

  /// Raises a SystemC warning and records the first fault.
  void report(std::string_view kind, const std::string& message);
  const std::optional<Fault>& first_fault() const { return first_fault_; }

  /// A scope guard for code that uses the models from a SystemC process or socket call. The constructor
  /// advances the timing wheel to SystemC time, and the destructor schedules the driver for the next event.
  /// Timing wheel callbacks do not need one.
  class Entry {
   public:
    explicit Entry(Context& context);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    Context& context_;
  };

 private:
  friend class WheelDriver;

  std::optional<Fault> first_fault_;
  class WheelDriver* driver_ = nullptr;
  unsigned entries_ = 0;
};

}  // namespace lightloom::core
