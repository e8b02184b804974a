#include <algorithm>
#include <utility>

#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/platforms/workloads/size_only/size_only_run.hpp"
#include "lightloom/platforms/workloads/workloads.hpp"

namespace lightloom::workloads {
namespace collective_key {

constexpr Key kind =
    Key::choice("workload.collective", "all-reduce",
                "all-reduce reduce-scatter all-gather all-to-all broadcast", "The collective");
constexpr Key bytes = Key::integer("workload.bytes", "1048576", 1, 0x1p44, "Size of each rank's full buffer");
constexpr Key ranks =
    Key::integer("workload.ranks", "auto", 2, 1 << 24,
                 "Number of ranks; auto is one per node, or per row of a placement file", "auto");
constexpr Key group_ranks =
    Key::integer("workload.group_ranks", "all", 2, 1 << 24,
                 "Ranks per group; every group runs the collective at the same time", "all");
constexpr Key group_stride = Key::integer("workload.group_stride", "1", 1, 1 << 24,
                                          "With workload.group_ranks: distance between the ranks of a group");
constexpr Key skew = Key::number("workload.skew", "0", 0, 10,
                                 "With all-to-all: Zipf exponent of the receivers' shares; 0 is even");

}  // namespace collective_key

namespace {

/// One row per group, which stands for that group's collective.
class GroupRows final : public ReplaySource {
 public:
  GroupRows(const SizeOnlyRun& run, std::size_t groups) : run_(run), groups_(groups) {}

  void open(std::uint64_t /*seed*/) override {}
  std::optional<ReplayRow> next() override {
    if (next_ == groups_) return std::nullopt;
    return ReplayRow{.kind = ReplayRow::Kind::wait, .steps = run_.steps_of(0, next_++)};
  }
  core::Time earliest_unread() const override { return next_ < groups_ ? 0 : core::never; }

 private:
  const SizeOnlyRun& run_;
  std::size_t groups_;
  std::size_t next_ = 0;
};

class CollectiveRun final : public SizeOnlyRun {
 public:
  CollectiveRun(Demand calls, SizeOnlyOptions options, double injection_gbps)
      : SizeOnlyRun("the collective", std::move(calls), std::move(options)),
        injection_gbps_(injection_gbps) {}

  std::string algorithm() const override { return algorithm_names(); }

  std::string finish(scenario::Result& result) override {
    const CollectiveShape& shape = call().shape;
    const std::size_t groups = call().groups.size();
    result.own_fields.set("collective.ranks", shape.ranks)
        .set("collective.groups", groups)
        .set("collective.chunks", chunks_of(0));
    result.remarks.push_back(
        {"operation", fmt::format("{} of {} bytes among {}{} ranks{}", shape.name(), shape.bytes,
                                  groups > 1 ? fmt::format("each of {} groups of ", groups) : "", shape.ranks,
                                  chunks_of(0) > 1 ? fmt::format(", in {} chunks", chunks_of(0)) : "")});
    std::string wrong = SizeOnlyRun::finish(result);
    // A collective that has lost data has no bandwidth.
    if (result.passed() && result.messages.dropped == 0 && result.time_ns > 0) add_bandwidth(result);
    return wrong;
  }

 private:
  const CollectiveCall& call() const { return demand().calls.front(); }
  void add_streams() override {
    scheduler().add_stream(std::make_shared<GroupRows>(*this, call().groups.size()));
  }

  void add_bandwidth(scenario::Result& result) const {
    const double algbw_gbps = 8 * static_cast<double>(call().shape.bytes) / result.time_ns;
    const double busbw_gbps = algbw_gbps * call().shape.bus_factor();
    result.own_fields.set("collective.algbw_gbps", algbw_gbps)
        .set("collective.busbw_gbps", busbw_gbps)
        .set("collective.injection_gbps", injection_gbps_);
    result.remarks.push_back(
        {"bandwidth",
         fmt::format("algorithm {:.4g} Gb/s; bus {:.4g} Gb/s, which is {:.1f}% of the injection rate",
                     algbw_gbps, busbw_gbps, 100 * busbw_gbps / injection_gbps_)});
  }

  double injection_gbps_;
};

std::uint32_t read_ranks(scenario::Scenario& scenario, const scenario::FabricDesign& fabric,
                         const Placement& placement) {
  const auto ranks = static_cast<std::uint32_t>(
      scenario.optional_number(collective_key::ranks).value_or(static_cast<double>(placement.nodes.size())));
  scenario.resolve(collective_key::ranks, ranks);
  if (ranks > fabric.nodes())
    scenario.reject(collective_key::ranks,
                    fmt::format("{} has only {} nodes", fabric.title(), fabric.nodes()));
  if (ranks < 2) scenario::refuse("a collective needs at least 2 ranks, and there is only one");
  return ranks;
}

std::vector<std::vector<std::uint32_t>> read_groups(scenario::Scenario& scenario, std::uint32_t ranks) {
  const bool is_one_group = scenario.is_unset(collective_key::group_ranks);
  const std::uint32_t size = is_one_group ? ranks : scenario.count(collective_key::group_ranks);
  const std::uint32_t stride = is_one_group ? 1 : scenario.count(collective_key::group_stride);
  if (ranks % size != 0)
    scenario.reject(collective_key::group_ranks, fmt::format("it must divide the {} ranks", ranks));
  if (ranks / size % stride != 0)
    scenario.reject(collective_key::group_stride, fmt::format("it must divide the {} groups", ranks / size));
  std::vector<std::vector<std::uint32_t>> groups(ranks / size);
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    groups[rank / (size * stride) * stride + rank % stride].push_back(rank);
  return groups;
}

std::unique_ptr<scenario::Workload> plan_collective(scenario::Scenario& scenario,
                                                    scenario::FabricDesign& fabric) {
  std::vector<Placement> placements = read_placements(scenario, fabric);
  const std::uint32_t ranks = read_ranks(scenario, fabric, placements.front());
  const auto& names = CollectiveShape::kind_names;
  CollectiveCall call{.groups = read_groups(scenario, ranks)};
  call.shape = {static_cast<CollectiveShape::Kind>(
                    std::ranges::find(names, scenario.choice(collective_key::kind)) - names.begin()),
                static_cast<std::uint32_t>(call.groups.front().size()),
                scenario.integer(collective_key::bytes)};
  if (call.shape.kind == CollectiveShape::Kind::all_to_all)
    call.shape.skew = scenario.number(collective_key::skew);
  Demand demand{ranks, {std::move(call)}};
  SizeOnlyOptions options = read_size_only_options(scenario, fabric, demand, std::move(placements));
  return std::make_unique<CollectiveRun>(std::move(demand), std::move(options), fabric.injection_gbps());
}

}  // namespace

void add_collective_workload(scenario::Registry& all) {
  all.workloads.push_back(
      {{"collective",
        "Times a collective from its sizes alone, with no processors and no data. Any fabric: ring, tree, "
        "binary-tree, "
        "halving-doubling, direct, hierarchical",
        {collective_key::kind, collective_key::bytes, collective_key::ranks, collective_key::group_ranks,
         collective_key::group_stride, collective_key::skew}},
       plan_collective});
}

}  // namespace lightloom::workloads
