#include "lightloom/models/optics/yield.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "lightloom/models/optics/yield_sampler.hpp"

namespace lightloom::optics {
namespace {

YieldEstimate with_interval(std::uint64_t closing, std::uint64_t samples) {
  constexpr double z = 1.959964;
  const auto count = static_cast<double>(samples);
  const double yield = static_cast<double>(closing) / count;
  const double centre = (yield + z * z / (2 * count)) / (1 + z * z / count);
  const double half_width =
      z * std::sqrt(yield * (1 - yield) / count + z * z / (4 * count * count)) / (1 + z * z / count);
  return {samples, yield, std::clamp(centre - half_width, 0.0, yield),
          std::clamp(centre + half_width, yield, 1.0)};
}

/// Collects the samples of one path or system.
class Tally {
 public:
  void add(const Slack& slack) {
    samples_.push_back({slack.margin, slack.headroom()});
    closing_ += slack.margin >= 0 && slack.headroom() >= 0 ? 1 : 0;
    over_limit_ += slack.headroom() < 0 ? 1 : 0;
    margin_sum_ += slack.margin;
  }

  bool worse_than(const Tally& other) const {
    return std::pair(closing_, margin_sum_) < std::pair(other.closing_, other.margin_sum_);
  }

  YieldEstimate finish(Dbm laser, double target) {
    std::ranges::sort(samples_, {}, &Sample::margin);
    YieldEstimate estimate = with_interval(closing_, samples_.size());
    if (const std::optional<Decibels> change = least_power_change(target))
      estimate.laser_for_target = laser + *change;
    estimate.over_limit = over_limit_;
    estimate.margins_db.reserve(samples_.size());
    for (const Sample& sample : samples_) estimate.margins_db.push_back(sample.margin);
    return estimate;
  }

 private:
  /// A sample closes for changes of laser power from minus its margin up to its headroom.
  struct Sample {
    double margin;
    double headroom;
  };

  /// Raises the power from sample to sample, and keeps the headrooms of those that close.
  std::optional<Decibels> least_power_change(double target) const {
    if (!can_resolve(samples_.size(), target)) return std::nullopt;
    std::priority_queue<double, std::vector<double>, std::greater<>> closing;
    for (auto sample = samples_.rbegin(); sample != samples_.rend(); ++sample) {
      closing.push(sample->headroom);
      while (!closing.empty() && closing.top() < -sample->margin) closing.pop();
      if (static_cast<double>(closing.size()) >= target * static_cast<double>(samples_.size()))
        return Decibels{-sample->margin};
    }
    return std::nullopt;
  }

  std::vector<Sample> samples_;
  std::uint64_t closing_ = 0;
  std::uint64_t over_limit_ = 0;
  double margin_sum_ = 0;
};

/// Allows a system the work of 30 random numbers per requested sample, and at least three million.
std::uint64_t affordable_samples(std::uint64_t requested, double work_per_sample) {
  constexpr double min_samples = 100;
  const auto wanted = static_cast<double>(requested);
  const double affordable = std::max(3e6, 30 * wanted) / work_per_sample;
  return static_cast<std::uint64_t>(std::min(wanted, std::max(min_samples, affordable)));
}

}  // namespace

YieldAnalysis estimate_yield(const Components& components, std::span<const Path> paths,
                             const YieldRequest& request, const ProgressCallback& progress) {
  const ToleranceModel model(components, paths);
  if (model.has_error_floor()) {
    const YieldEstimate none = with_interval(0, request.samples);
    const auto has_floor = [&](const Path& path) {
      return !link_budget(path, components.transceiver).sensitivity;
    };
    const auto failing = std::ranges::find_if(paths, has_floor);
    return {(failing != paths.end() ? *failing : paths.front()).name, none, none};
  }
  sampling::Sampler sampler(model, request.seed);
  const Dbm laser = components.transceiver.laser.typ;

  const bool samples_system = request.ports * components.lanes <= max_sampled_lanes;
  const sampling::Population population{std::max<std::uint64_t>(1, request.ports / request.ports_per_channel),
                                        request.ports_per_channel, components.lanes};
  const std::uint64_t system_samples =
      samples_system
          ? request.system_samples.value_or(affordable_samples(request.samples, sampler.work(population)))
          : 0;
  const auto report = [&, path_work = 1 + sampler.work({}), system_work = 1 + sampler.work(population)](
                          std::uint64_t of_path, std::uint64_t of_system) {
    const auto work = [&](std::uint64_t path_count, std::uint64_t system_count) {
      return static_cast<std::uint64_t>(path_work * static_cast<double>(path_count) +
                                        system_work * static_cast<double>(system_count));
    };
    if (progress) progress(work(of_path, of_system), work(request.samples, system_samples));
  };

  std::vector<Tally> by_path(model.paths());
  for (std::uint64_t sample = 0; sample < request.samples; ++sample) {
    report(sample, 0);
    const sampling::Slacks& slacks = sampler.draw({});
    for (std::size_t path = 0; path < slacks.size(); ++path) by_path[path].add(slacks[path]);
  }
  const auto worst = std::ranges::min_element(by_path, &Tally::worse_than);
  const auto path = static_cast<std::size_t>(worst - by_path.begin());
  YieldAnalysis analysis{
      model.name_of(path), worst->finish(laser, request.target), {}, model.contributions(path)};
  if (!samples_system) return analysis;

  Tally system;
  for (std::uint64_t sample = 0; sample < system_samples; ++sample) {
    report(request.samples, sample);
    Slack slack = sampling::unbounded;
    for (const Slack& each : sampler.draw(population)) slack = worse_of(slack, each);
    system.add(slack);
  }
  analysis.system = system.finish(laser, request.target);
  return analysis;
}

}  // namespace lightloom::optics
