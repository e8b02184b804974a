#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lightloom/models/core/failures.hpp"
#include "lightloom/models/optics/components.hpp"
#include "lightloom/models/planning/schedule_compiler.hpp"
#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/scenario/released/fabric_design.hpp"
#include "lightloom/platforms/scenario/scenario.hpp"

namespace lightloom::scenario {

/// Transmitters, receivers, lasers and wavelengths are counted as if each port had one lane.
struct HardwareCounts {
  std::uint64_t transmitters = 0;                                        ///< Optical; each has one laser.
  LIGHTLOOM_RENAMED_MEMBER(std::uint64_t, max_lit_lasers, most_lit, 0);  ///< At once; 0 means all.
  std::uint64_t receivers = 0;
  std::uint64_t tunable_devices = 0;  ///< Counts transmitters and receivers.
  std::uint64_t wavelengths = 0;
  std::uint64_t couplers = 0;
  std::uint64_t optical_routers = 0;
  std::uint64_t amplifiers = 0;
  std::uint64_t electrical_routers = 0;  ///< Packet routers and smart-pixel arrays.
  std::uint64_t crosspoints = 0;
  /// The transmitters that share one star or fibre, and the receivers that it reaches.
  std::uint32_t ports_per_channel = 1;
};

struct FabricDrawing {
  std::string svg;      ///< Empty if there is no drawing.
  std::string caption;  ///< How to read the drawing, and what it leaves out.
};

/// How a report labels the heat maps of a fabric.
struct MapLabels {
  /// For the resources whose names in core::Fabric::usage begin with `kind`.
  struct Resource {
    std::string kind;
    std::string across;  ///< What the resources are numbered by; or, if `down` is given, the horizontal axis.
    std::string down;
  };

  std::string hop_endpoint = "node";  ///< What the two ends of a core::Hop are.
  std::vector<Resource> resources;    ///< Other kinds are numbered by node.
};

/// A kind of part that `faults.script` can name.
struct FailureTarget {
  std::string kind;     ///< The word before the colon, such as "link".
  std::string example;  ///< A valid name for after the colon, such as "0-1".
  /// Returns the parts that a name stands for. Throws BadInput, saying why, if there are none or if the
  /// action does not apply to them.
  std::function<std::vector<core::PartId>(const std::string& name, core::FailureEvent::Action)> parts;
};

/// A fabric as a scenario describes it: checked, and not yet built. It does not change once `design_fabric`
/// has read it.
class FabricDesign : public ReleasedDesign {
 public:
  virtual ~FabricDesign() = default;

  /// As in "POPS(16,16)".
  virtual std::string title() const = 0;
  virtual core::NodeId nodes() const = 0;
  /// One port's rate without FEC parity, which is the unit of `workload.load`.
  virtual double line_rate_gbps() const = 0;
  /// The rate at which a node can send, which is more if it can use several ports at once.
  virtual double injection_gbps() const { return line_rate_gbps(); }
  virtual HardwareCounts hardware() const = 0;
  virtual std::string default_cost_table() const { return "cortex-m3"; }
  /// True only for a SlottedDesign.
  virtual bool is_slotted() const { return false; }

  /// Reads the keys that only the message service needs. Every design overrides this.
  virtual MediumAccess read_access(Scenario& scenario) const { return read_released_access(scenario); }

  /// An optical design overrides this. Only `design_fabric` writes through it, to resolve
  /// `optics.laser_dbm=auto`.
  virtual optics::Components* components() { return nullptr; }
  /// Null for an electrical fabric.
  const optics::Components* components() const { return const_cast<FabricDesign*>(this)->components(); }
  /// The worst optical path of each kind.
  virtual std::vector<optics::Path> paths() const { return {}; }
  /// One sentence per failure that leaves some nodes with no path. The budget then does not close.
  virtual std::vector<std::string> broken_paths() const { return {}; }

  /// The parts that can fail during a run. The built fabric finds their state in core::Context::failures.
  virtual std::vector<FailureTarget> failure_targets() const { return {}; }
  /// The number of nodes along each dimension, first coordinate first, if they form a grid.
  virtual std::vector<std::uint32_t> node_grid() const { return {}; }
  /// The number of consecutive nodes in each group, cluster or leaf, or 0 if there are no groups.
  virtual core::NodeId group_nodes() const { return 0; }

  /// The key that gives one of the resources in core::Fabric::usage more capacity.
  virtual std::string capacity_key(std::string_view /*resource*/) const { return {}; }

  /// Adds the fabric-specific results that are known without simulating, for a run or a budget.
  virtual void describe(Result& /*result*/) const {}
  /// The wiring, for the HTML reports. platforms/drawing has helpers for this. It may throw BadInput.
  virtual FabricDrawing draw() const { return {"", "This fabric has no drawing."}; }
  virtual MapLabels map_labels() const { return {}; }
};

/// A fabric with a slot clock, which can also run fixed schedules.
class SlottedDesign : public FabricDesign, public ReleasedSlottedDesign {
 public:
  bool is_slotted() const final { return true; }

  /// A slot without any time for the processors' work.
  virtual core::SlotTiming optical_timing() const = 0;
  virtual std::uint32_t slot_bytes() const = 0;
  /// The key that sets a slot's flight time. With it, a run can name the key that shortens a slot most.
  virtual std::string flight_key() const { return {}; }

  /// The fabric's own algorithms for an operation, besides "auto".
  virtual std::vector<std::string> algorithms(planning::Operation operation) const = 0;
  /// If true, "auto" leaves the operation to the message service where the scenario has settings for that
  /// service or for faults, or where the data does not fit a schedule. Otherwise it always takes a schedule.
  virtual bool has_optional_schedule(planning::Operation /*operation*/) const { return false; }
  /// The delays that `schedule` must allow for, in the slots that its own work would give.
  virtual planning::SlotDelays slot_delays(Scenario& /*scenario*/,
                                           const planning::Schedule& /*schedule*/) const {
    return {};
  }
  virtual planning::Plan plan_schedule(const planning::Collective& collective) const {
    return compile_released(collective);
  }
  /// `router_tables` is from the plan that the fabric is to run.
  virtual std::unique_ptr<core::SlottedFabric> build_for_schedule(core::Context& context,
                                                                  const std::any& /*router_tables*/,
                                                                  const core::SlotTiming& /*slot*/) const {
    return build_released(context);
  }
};

}  // namespace lightloom::scenario
