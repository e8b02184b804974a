#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/slot_timing.hpp"
#include "lightloom/models/optics/components.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"
#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/scenario/bottleneck.hpp"
#include "lightloom/platforms/scenario/result.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::scenario {

struct HardwareCounts {
  std::uint64_t transmitters = 0;                                        ///< Optical; each has one laser.
  LIGHTLOOM_RENAMED_MEMBER(std::uint64_t, max_lit_lasers, most_lit, 0);  ///< At once, in normal operation.
  std::uint64_t receivers = 0;
  std::uint64_t tunable_devices = 0;  ///< Of those transmitters and receivers.
  std::uint64_t wavelengths = 0;
  std::uint64_t couplers = 0;
  std::uint64_t optical_routers = 0;
  std::uint64_t amplifiers = 0;
  std::uint64_t electrical_routers = 0;  ///< Packet routers and smart-pixel arrays.
  std::uint64_t crosspoints = 0;
};

/// A fabric as a scenario describes it: checked, and not yet built.
class FabricDesign {
 public:
  virtual ~FabricDesign() = default;

  /// As in "POPS(16,16)".
  virtual std::string title() const = 0;
  virtual core::NodeId nodes() const = 0;
  /// One transmitter's raw rate: the unit of `workload.load`.
  virtual double line_rate_gbps() const = 0;
  virtual HardwareCounts hardware() const = 0;
  virtual std::string default_cost_table() const { return "cortex-m3"; }

  /// Null for an electrical fabric. The system may adjust them, as for `optics.laser_dbm=auto`, before
  /// `build`.
  virtual optics::Components* components() { return nullptr; }
  /// The worst path of each kind.
  virtual std::vector<optics::Path> paths() const { return {}; }
  /// A sentence for each failure that leaves some nodes with no path. The budget then does not close.
  virtual std::vector<std::string> broken_paths() const { return {}; }
  /// The nodes along each dimension, first coordinate first, if they form a grid.
  virtual std::vector<std::uint32_t> node_grid() const { return {}; }

  /// The key that gives one of the resources in core::Fabric::usage more capacity.
  virtual std::string capacity_key(std::string_view /*resource*/) const { return {}; }
  /// What can make packets queue in this design while the busiest of those resources runs at only `peak` of
  /// its capacity.
  virtual std::optional<Bottleneck> access_limit(double /*peak*/) const { return std::nullopt; }

  /// Adds what is particular to this fabric and known without simulating, to a run's result or a budget's.
  virtual void describe(Result& /*result*/) const {}

  /// Reads the keys that only the message service's medium access uses. `build` follows only if this was
  /// called.
  virtual void plan_access(Scenario& /*scenario*/) {}
  virtual std::unique_ptr<core::Fabric> build(core::Context& context) = 0;
  /// Adds what the built fabric measured. It still exists.
  virtual void report(Result& /*result*/) const {}
};

/// A fabric with a slot clock, which can also run fixed schedules.
class SlottedDesign : public FabricDesign {
 public:
  /// The system sets this before either build.
  core::Time slot_work = 0;

  /// With `slot_work` in it.
  core::SlotTiming slot_timing() const {
    core::SlotTiming timing = optical_timing();
    timing.work = slot_work;
    return timing;
  }

  virtual core::SlotTiming optical_timing() const = 0;
  virtual std::uint32_t slot_bytes() const = 0;

  /// The fabric's own algorithms for an operation, besides "auto".
  virtual std::vector<std::string> algorithms(planning::Operation operation) const = 0;
  /// Compiles the one schedule that this run uses. A fabric with router tables keeps them for
  /// `build_slotted`.
  virtual planning::Plan compile(const planning::Collective& collective) = 0;
  virtual std::unique_ptr<core::SlottedFabric> build_slotted(core::Context& context) = 0;
};

}  // namespace lightloom::scenario
