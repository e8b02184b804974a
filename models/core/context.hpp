#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/activity.hpp"
#include "lightloom/models/core/bit_errors.hpp"
#include "lightloom/models/core/failures.hpp"
#include "lightloom/models/core/histogram.hpp"
#include "lightloom/models/core/probe.hpp"
#include "lightloom/models/core/timing_wheel.hpp"
#include "lightloom/models/optics/link_budget.hpp"

namespace lightloom::core {

class CallQueue;
class WheelProcess;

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

/// Takes the text that native kernel code prints.
class Printer {
 public:
  virtual void print(std::string_view text) = 0;

 protected:
  ~Printer() = default;
};

/// The state shared by all modules of one network, which it must outlive. It has a SystemC process that
/// runs its timing wheel.
class Context {
 public:
  explicit Context(std::uint64_t root_seed = 1);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  const std::uint64_t seed;
  PacketPool packets;
  TimingWheel wheel;
  Activity activity;
  LatencyStatistics latency;
  std::vector<Probe*> probes;
  BitErrors bit_errors{seed, packets, activity};
  Failures failures{wheel};
  /// The worst budget that any detector has derived from a signal. The built-in fabrics use error rates
  /// instead.
  std::optional<optics::LinkBudget> worst_budget;
  /// Receives each line that a kernel prints, without its newline.
  std::function<void(Time, NodeId, std::string_view)> console;
  Printer* printer = nullptr;  ///< The processor whose native code is running, if any.
  bool halts_on_fault = false;
  bool warns_of_faults = true;
  /// Temporal decoupling: while no probe is attached, the wheel runs up to this time without waiting for
  /// SystemC's. Set it only if no SystemC process or socket takes part in the network.
  Time run_ahead_limit = 0;

  Time now() const { return wheel.now(); }
  /// The time of the network's latest activity.
  Time run_time() const { return std::max(wheel.last_call(), activity.estimated.last_arrival); }
  /// Numbers the packets of all message services.
  std::uint64_t new_packet_id() { return packet_ids_++; }

  void trace(const Hop& hop) {
    for (Probe* probe : probes) probe->hopped(hop);
  }

  /// Raises a SystemC warning and records the first fault.
  void report(std::string_view kind, const std::string& message);
  const std::optional<Fault>& first_fault() const { return first_fault_; }

  /// A scope guard for code that uses the models from a SystemC process or socket call. The constructor
  /// advances the timing wheel to SystemC time, and the destructor schedules the next event.
  /// Timing wheel callbacks do not need one.
  class Entry {
   public:
    explicit Entry(Context& context) : context_(context) {
      if (context_.entries_++ == 0) context_.enter();
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      if (--context_.entries_ == 0) context_.leave();
    }

   private:
    Context& context_;
  };
  /// True inside an Entry or a timing wheel callback, where the code must not wait.
  bool is_entered() const { return entries_ > 0; }
  CallQueue& calls();

 private:
  void enter();
  void leave();

  std::optional<Fault> first_fault_;
  std::shared_ptr<WheelProcess> process_;
  std::uint64_t packet_ids_ = 0;
  unsigned entries_ = 0;
};

}  // namespace lightloom::core
