#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lightloom/kernels/route/scheduled_route.hpp"
#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/collectives/scheduling.hpp"

namespace lightloom::workloads {

/// The base class of broadcast, permute and all-to-all. A row is the one or more items that one node sends to
/// another. Rows are laid out as planning::Operation describes, whether a schedule or the message service
/// moves them.
class RowMovement : public scenario::KernelWorkload {
 public:
  struct Portable {
    std::string name;
    scenario::Program program;
    std::uint32_t children = 0;  ///< See route::PortableJob, also for `chunks`.
    std::uint32_t chunks = 1;
  };

  std::string algorithm() const final { return scheduled_ ? scheduled_->plan.algorithm : portable_.name; }
  bool has_output() const final { return true; }
  scenario::Program program() const final;
  const planning::Plan* plan() const final { return scheduled_ ? &scheduled_->plan : nullptr; }
  std::optional<double> progress(const core::Context& context, core::NodeId nodes) const final;
  node::NodeMemory load(core::NodeId node) const final;
  /// The output has the items that each node received, node by node.
  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const final;

 protected:
  struct Layout {
    LIGHTLOOM_RENAMED_MEMBER(std::uint32_t, items_per_row, items_a_row, 1);
    std::uint32_t first_received_row = 0;
    std::uint32_t received_rows = 1;
  };
  /// One node's initial data: `rows` rows of the input, starting at `first_row`.
  struct Role {
    std::size_t first_row = 0;
    std::uint32_t rows = 0;
    core::NodeId peer = 0;                 ///< See route::PortableJob.
    std::optional<std::uint32_t> own_row;  ///< The row that the node sends to itself.
  };

  RowMovement(scenario::Scenario& scenario, const AlgorithmChoice& choice,
              const planning::Collective& collective, Items items, Layout layout, Portable portable);

  virtual Role role_of(core::NodeId node) const = 0;
  /// Returns the input row that `node` must hold as its received row number `index`.
  virtual std::size_t expected_row(core::NodeId node, std::uint32_t index) const = 0;
  /// Adds the workload's own results, after the data is verified.
  virtual void report(scenario::Result& /*result*/) const {}
  virtual bool all_receive_the_same() const { return false; }

  Portable& portable() { return portable_; }
  std::uint32_t row_bytes() const { return row_words_ * word_bytes(); }

 private:
  std::uint32_t word_bytes() const { return items_.table.format.bits / 8U; }
  std::size_t words_per_node() const;
  std::span<const std::int32_t> input_rows(std::size_t first, std::size_t count) const;
  fixed::Wide word_in(node::NodeMemory& memory, std::size_t index) const;

  Items items_;
  Layout layout_;
  std::uint32_t row_words_;
  Portable portable_;
  std::optional<ScheduledPlan> scheduled_;
};

/// Returns the number of items in each of `rows` equal rows, and rejects a count that does not divide evenly.
/// `each` names the owner of a row in the error message.
std::uint32_t items_in_each(scenario::Scenario& scenario, const Items& items, std::uint64_t rows,
                            const Key& file_key, const std::string& each);

}  // namespace lightloom::workloads
