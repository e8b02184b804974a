#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "lightloom/platforms/workloads/size_only/pilot_network.hpp"
#include "lightloom/platforms/workloads/size_only/transfer_run.hpp"

namespace lightloom::workloads {

/// Maps a demand onto the fabric as the run starts: it places the ranks, and chooses each collective's
/// algorithm and the coarsening. A subclass supplies the rows.
class SizeOnlyRun : public TransferRun {
 public:
  void set_medium(const scenario::MediumAccess& access) final { build_fabric_ = access.build; }
  void start(core::Context& shared, node::MessageService& service) final;
  std::string finish(scenario::Result& result) override;

  core::NodeId node_of(std::uint32_t rank) const { return placement_->nodes[rank]; }
  /// The rows of one of the demand's calls, for one of its groups.
  std::shared_ptr<ReplaySource> steps_of(std::size_t call, std::size_t group = 0) const;

 protected:
  SizeOnlyRun(const std::string& name, Demand demand, SizeOnlyOptions options)
      : TransferRun(name), demand_(std::move(demand)), options_(std::move(options)) {}

  virtual void add_streams() = 0;

  const Demand& demand() const { return demand_; }
  /// The names of the algorithms in use, or of the one requested if the run has not started.
  std::string algorithm_names() const;
  std::uint32_t chunks_of(std::size_t call) const { return plans_[call].chunks; }

 private:
  TrafficSizes message_sizes() const;
  std::uint32_t coarsening_for(const TrafficSizes& sizes, const PacketScale& scale,
                               bool changes_with_time) const;

  Demand demand_;
  SizeOnlyOptions options_;
  FabricBuilder build_fabric_;
  std::unique_ptr<PilotNetwork> pilot_;
  bool has_guessed_ = false;
  bool is_unsettled_ = false;
  const Placement* placement_ = nullptr;
  std::vector<CollectiveAlgorithm> algorithms_;  ///< One per call.
  std::deque<ChunkedPlan> plans_;                ///< One per call.
};

}  // namespace lightloom::workloads
