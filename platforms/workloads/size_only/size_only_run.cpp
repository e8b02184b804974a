#include "lightloom/platforms/workloads/size_only/size_only_run.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "lightloom/models/planning/arithmetic.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/size_only/collective_tuner.hpp"

namespace lightloom::workloads {
namespace {

void require_memory_for(const CollectiveMethod& method, const CollectiveCall& call) {
  constexpr double bytes_per_message = 700;
  std::uint64_t per_chunk = call.shape.ranks;
  for (const TransferPhase& phase : method.plan) per_chunk = std::max(per_chunk, phase.max_step_transfers);
  const double at_once =
      static_cast<double>(per_chunk) * method.chunks * static_cast<double>(call.groups.size());
  scenario::require_memory(at_once * bytes_per_message,
                           fmt::format("a {} {} with {:.0f} messages at once", name_of(method.algorithm),
                                       call.shape.name(), at_once));
}

}  // namespace

void SizeOnlyRun::start(core::Context& shared, node::MessageService& service) {
  const bool changes_with_time = shared.failures.any() || shared.wheel.next() != core::never;
  attach(shared, service);
  const PacketScale scale(service, options_.line_rate_gbps);
  CollectiveTuner tuner(options_, scale, demand_, [&]() -> PilotNetwork& {
    if (!pilot_) {
      pilot_ = std::make_unique<PilotNetwork>(sc_core::sc_gen_unique_name("lightloom_pilot"), build_fabric_,
                                              service.config(), scale, shared.seed);
    }
    return *pilot_;
  });
  placement_ = &tuner.choose_placement();
  scenario::Phase phase("choosing the algorithms");
  for (const CollectiveCall& call : demand_.calls) {
    phase.set_done(plans_.size(), demand_.calls.size());
    CollectiveMethod method = tuner.choose_method(call, *placement_);
    require_memory_for(method, call);
    algorithms_.push_back(method.algorithm);
    plans_.emplace_back(std::move(method.plan), call.shape.ranks, method.chunks);
  }
  has_guessed_ = tuner.has_guessed();
  if (pilot_) pilot_->stop();
  const TrafficSizes sizes = message_sizes();
  const std::uint32_t factor = coarsening_for(sizes, scale, changes_with_time);
  is_unsettled_ = factor > 1 && !stays_long(sizes, scale, factor, scale.settling_packets);
  add_streams();
  start_rows(options_.endpoint, scale, factor);
  for (const auto& [bytes, count] : sizes.all) expect_transfers(bytes, count);
}

TrafficSizes SizeOnlyRun::message_sizes() const {
  TrafficSizes sizes{demand_.message_sizes, demand_.rank_sizes, demand_.ranks};
  for (std::size_t call = 0; call < plans_.size(); ++call) {
    for (const auto& [bytes, count] : plans_[call].sizes)
      sizes.all[bytes] += count * demand_.calls[call].repeats * demand_.calls[call].groups.size();
    for (const auto& [bytes, steps] : plans_[call].step_sizes)
      sizes.serial[bytes] += steps * demand_.calls[call].repeats;
  }
  return sizes;
}

std::uint32_t SizeOnlyRun::coarsening_for(const TrafficSizes& sizes, const PacketScale& scale,
                                          bool changes_with_time) const {
  if (changes_with_time && options_.coarsening.value_or(1) > 1)
    scenario::refuse(
        "workload.coarsening must be 1 or auto, because this fabric fails or changes at set times");
  const std::uint64_t longest = sizes.all.empty() ? 0 : sizes.all.rbegin()->first;
  const std::uint64_t least = planning::ceil_div(
      scale.packets_of(longest), std::numeric_limits<std::uint32_t>::max() / scale.payload_bytes);
  const std::uint64_t automatic =
      changes_with_time ? 1 : std::max<std::uint64_t>(least, choose_coarsening(sizes, scale));
  const std::uint32_t factor = options_.coarsening.value_or(static_cast<std::uint32_t>(automatic));
  if (factor < least) {
    scenario::refuse(
        "a message of {} bytes is too long to simulate with a coarsening of {}, where the limit is {} GiB; "
        "raise workload.chunks{}",
        longest, factor, 4 * factor, changes_with_time ? "" : " or workload.coarsening");
  }
  return factor;
}

std::shared_ptr<ReplaySource> SizeOnlyRun::steps_of(std::size_t call, std::size_t group) const {
  std::vector<core::NodeId> nodes = demand_.calls[call].groups[group];
  for (core::NodeId& member : nodes) member = node_of(member);
  return std::make_shared<CollectiveRows>(plans_[call], std::move(nodes));
}

std::string SizeOnlyRun::algorithm_names() const {
  if (algorithms_.empty()) return std::string(options_.algorithm ? name_of(*options_.algorithm) : "auto");
  std::vector<std::string> names;
  for (const CollectiveAlgorithm algorithm : std::set(algorithms_.begin(), algorithms_.end()))
    names.emplace_back(name_of(algorithm));
  return scenario::joined(names);
}

std::string SizeOnlyRun::finish(scenario::Result& result) {
  scenario::Value::List nodes(placement_->nodes.begin(), placement_->nodes.begin() + demand_.ranks);
  result.own_fields.set("placement.name", placement_->name);
  if (placement_->name != "identity") {
    result.own_fields.set("placement.nodes", std::move(nodes));
    result.remarks.push_back({"placement", placement_->name});
  }
  if (has_guessed_) {
    result.warn(
        "auto could not time its candidates on this fabric, and took the defaults; try each "
        "workload.algorithm and workload.placement");
  }
  if (is_unsettled_) {
    result.warn(
        "the coarsened messages are too short for this fabric's contention to settle, so the time may be "
        "much too long; lower workload.coarsening");
  }
  return TransferRun::finish(result);
}

}  // namespace lightloom::workloads
