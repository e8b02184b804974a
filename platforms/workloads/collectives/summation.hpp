#pragma once

#include <optional>
#include <span>
#include <string>

#include "lightloom/kernels/sum/partial_sums.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/collectives/scheduling.hpp"

namespace lightloom::workloads {

/// The base class of sum, all-reduce and prefix-sum. It distributes the items among the nodes, whose kernels
/// add them using either the fabric's own schedule or the message service.
class Summation : public scenario::KernelWorkload {
 public:
  /// The algorithm to run over the message service if there is no schedule.
  struct Portable {
    std::string name;
    sum::Method method = sum::Method::tree;
  };

  Summation(scenario::Scenario& scenario, core::NodeId nodes, planning::Operation operation,
            const AlgorithmChoice& choice, Items items, Portable portable);

  std::string algorithm() const final { return scheduled_ ? scheduled_->plan.algorithm : portable_.name; }
  bool has_output() const final { return true; }
  scenario::Program program() const final;
  const planning::Plan* plan() const final { return scheduled_ ? &scheduled_->plan : nullptr; }
  node::NodeMemory load(core::NodeId node) const final;

 protected:
  const scenario::DataTable& input() const { return items_.table; }
  const std::optional<ScheduledPlan>& scheduled() const { return scheduled_; }
  /// A node's results: one row of totals, or one row of prefix sums per item.
  std::span<const fixed::Narrowed> results(node::NodeMemory& memory) const;

 private:
  bool is_prefix_sum() const { return operation_ == planning::Operation::prefix_sum; }
  node::NodeMemory load_scheduled(core::NodeId node) const;
  node::NodeMemory load_portable(core::NodeId node) const;

  core::NodeId nodes_;
  planning::Operation operation_;
  Items items_;
  std::uint32_t word_bytes_;
  Portable portable_;
  std::optional<ScheduledPlan> scheduled_;
};

}  // namespace lightloom::workloads
