#pragma once

#include <optional>
#include <span>
#include <string>

#include "lightloom/kernels/comm/bsp.hpp"
#include "lightloom/models/planning/analytic/bsp_cost_model.hpp"
#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::workloads {

/// Implemented by fabric designs whose nodes have smart-pixel arrays, to which the BSP cost model applies.
class StreamingDesign {
 public:
  /// Reads the processor's keys.
  virtual planning::BspMachine bsp_machine(scenario::Scenario& scenario) const = 0;

 protected:
  ~StreamingDesign() = default;
};

/// Upper bounds for one node in one superstep. A get counts at both of its nodes, in both directions.
struct BspRequirements {
  std::size_t operations_out = 0;
  std::size_t bytes_out = 0;  ///< Excludes bytes sent by `send_staged`.
  std::size_t operations_in = 0;
  std::size_t bytes_in = 0;
  std::size_t supersteps = 1;  ///< The total for the whole program.
};

comm::BspBuffers reserve_bsp(node::NodeMemory& memory, const BspRequirements& needs);

/// A kernel whose job begins with its comm::BspBuffers. The result gets `bsp.*` from the nodes' logs.
class BspProgram : public scenario::KernelWorkload {
 public:
  /// `word_bytes` is the unit of h.
  BspProgram(scenario::Scenario& scenario, const scenario::FabricDesign& fabric, std::uint32_t word_bytes);

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const final;

 protected:
  /// Has the same contract as KernelWorkload::verify.
  virtual std::string check(std::span<node::NodeMemory> memories, scenario::Result& result) const = 0;

  core::NodeId nodes() const { return nodes_; }
  /// Empty on a fabric that cannot stream.
  const std::optional<planning::BspMachine>& machine() const { return machine_; }

 private:
  core::NodeId nodes_;
  std::uint32_t word_bytes_;
  std::optional<planning::BspMachine> machine_;
};

}  // namespace lightloom::workloads
