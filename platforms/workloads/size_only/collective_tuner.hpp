#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "lightloom/platforms/workloads/size_only/pilot_network.hpp"
#include "lightloom/platforms/workloads/size_only/size_only_keys.hpp"

namespace lightloom::workloads {

/// How one collective is carried out.
struct CollectiveMethod {
  CollectiveAlgorithm algorithm = CollectiveAlgorithm::ring;
  TransferPlan plan;
  std::uint32_t chunks = 1;
};

/// Resolves the options that are "auto", by timing the candidates' steps on a replica of the fabric.
class CollectiveTuner {
 public:
  /// `pilot` is called only if there is something to choose.
  CollectiveTuner(const SizeOnlyOptions& options, const PacketScale& scale, const Demand& demand,
                  std::function<PilotNetwork&()> pilot)
      : options_(options), scale_(scale), demand_(demand), pilot_(std::move(pilot)) {}

  const Placement& choose_placement();
  CollectiveMethod choose_method(const CollectiveCall& call, const Placement& placement);
  /// True if a choice fell to the default, because the replica could not time the candidates.
  bool has_guessed() const { return has_guessed_; }

 private:
  std::vector<CollectiveMethod> candidates(const CollectiveCall& call, const Placement& placement) const;
  std::uint32_t local_ranks(const CollectiveCall& call, const Placement& placement) const;
  std::uint32_t chunks_for(const TransferPlan& plan, const CollectiveShape& shape) const;
  /// The time of each of the call's candidates.
  std::vector<double> estimates(CollectiveCall call, const Placement& placement);
  double estimate(const Placement& placement);
  double estimate(const CollectiveMethod& method, const CollectiveCall& call, const Placement& placement);
  double step_time(const Transfers& transfers, bool reduces);
  /// The index of the shortest time, or of an earlier one that is nearly as short. Empty if all are infinite.
  std::optional<std::size_t> fastest(const std::vector<double>& times);

  const SizeOnlyOptions& options_;
  PacketScale scale_;
  const Demand& demand_;
  std::function<PilotNetwork&()> pilot_;
  std::map<
      std::tuple<const Placement*, CollectiveShape::Kind, std::uint64_t, decltype(CollectiveCall::groups)>,
      std::vector<double>>
      estimates_;
  bool has_guessed_ = false;
};

}  // namespace lightloom::workloads
