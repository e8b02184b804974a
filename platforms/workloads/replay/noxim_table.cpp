#include "lightloom/platforms/workloads/replay/noxim_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {

NoximTable::NoximTable(const std::filesystem::path& file, const Config& config,
                       const scenario::FabricDesign& fabric)
    : config_(config) {
  scenario::TextLines lines(file);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string> words = scenario::split_words(scenario::without_comment(*line, "%"));
    // Noxim skips any line that it cannot parse. This reader skips only a title, so that a mistyped flow is
    // never lost.
    const auto is_number = [](const std::string& word) { return scenario::parse_number(word).has_value(); };
    const bool is_title = sources_.empty() && !words.empty() && !scenario::holds_digit(words.front()) &&
                          !std::all_of(words.begin() + 1, words.end(), is_number);
    if (!words.empty() && !is_title) read_flow(lines, words);
  }
  if (sources_.empty()) scenario::refuse("{} has no flows", lines.file());
  check_nodes(lines.file(), fabric);
}

void NoximTable::read_flow(const scenario::TextLines& lines, const std::vector<std::string>& words) {
  enum Field : std::uint8_t { src, dst, pir, por, t_on, t_off, t_period };
  constexpr std::array<std::string_view, 7> names{"src", "dst", "pir", "por", "t_on", "t_off", "t_period"};
  if (words.size() < 2 || words.size() > names.size())
    lines.reject("a flow is src dst [pir [por [t_on [t_off [t_period]]]]], separated by spaces");

  // A negative number, like a missing one, stands for the default.
  std::array<double, names.size()> values{-1, -1, -1, -1, -1, -1, -1};
  for (std::size_t field = 0; field < words.size(); ++field) {
    const std::optional<long double> number = scenario::parse_number(words[field]);
    const bool is_probability = field == pir || field == por;
    const bool fits =
        number && std::abs(*number) < 0x1p31L &&
        (is_probability ? *number <= 1 : *number == std::floor(*number) && (field > dst || *number >= 0));
    if (!fits) {
      lines.reject("{} is \"{:.40}\": it must be {}", names[field], words[field],
                   is_probability ? "a number from 0 to 1, with a decimal point"
                   : field > dst  ? "a whole number of cycles below 2^31"
                                  : "a node number, counted from 0");
    }
    values[field] = static_cast<double>(*number);
  }
  if (values[t_off] >= 0 && values[t_off] <= values[t_on]) lines.reject("t_off must be above t_on");
  if (values[t_period] > 0 && values[t_period] <= values[t_off]) lines.reject("t_period must be above t_off");

  uses_default_pir_ = uses_default_pir_ || values[pir] < 0;
  const double probability = values[pir] >= 0 ? values[pir] : config_.pir;
  sources_[static_cast<core::NodeId>(values[src])].flows.push_back(
      {.destination = static_cast<core::NodeId>(values[dst]),
       .pir = probability,
       .por = values[por] >= 0 ? values[por] : probability,
       .on = static_cast<std::uint64_t>(std::max(values[t_on], 0.0)),
       .off = values[t_off] >= 0 ? static_cast<std::uint64_t>(values[t_off]) : config_.end(),
       .period = values[t_period] > 0 ? static_cast<std::uint64_t>(values[t_period]) : config_.end(),
       .line = lines.number()});
}

void NoximTable::check_nodes(const std::string& file, const scenario::FabricDesign& fabric) const {
  std::pair<core::NodeId, std::size_t> highest;
  for (const auto& [node, source] : sources_) {
    for (const Flow& flow : source.flows)
      highest = std::max(highest, {std::max(node, flow.destination), flow.line});
  }
  const auto [node, line] = highest;
  if (node < fabric.nodes()) return;
  scenario::refuse("{}:{}: there is no node {}: the table has {} nodes, and {} has {} nodes, numbered from 0",
                   file, line, node, node + 1, fabric.title(), fabric.nodes());
}

std::size_t NoximTable::flows() const {
  std::size_t count = 0;
  for (const auto& [node, source] : sources_) count += source.flows.size();
  return count;
}

std::uint64_t NoximTable::Flow::next_change(std::uint64_t cycle) const {
  if (on + 1 >= std::min(off, period)) return core::never;
  const std::uint64_t phase = cycle % period;
  return cycle - phase + (phase <= on ? on + 1 : phase < off ? std::min(off, period) : period + on + 1);
}

void NoximTable::open(std::uint64_t seed) {
  for (auto& [node, source] : sources_) {
    source.random.emplace(seed, "noxim", node);
    draw(node, config_.reset_cycles, false);
  }
}

// A source creates at most one packet per cycle. Its open flows share one random draw in table order, so
// flows beyond a cumulative probability of 1 send nothing.
void NoximTable::draw(core::NodeId node, std::uint64_t cycle, bool just_sent) {
  Source& source = sources_.at(node);
  for (; cycle < config_.end(); just_sent = false) {
    const auto probability_of = [&](const Flow& flow) {
      return !flow.is_open(cycle) ? 0 : just_sent ? flow.por : flow.pir;
    };
    double total = 0;
    std::uint64_t steady_until = just_sent ? cycle + 1 : config_.end();
    for (const Flow& flow : source.flows) {
      total += probability_of(flow);
      if (flow.pir > 0) steady_until = std::min(steady_until, flow.next_change(cycle));
    }
    const std::uint64_t sent_in = cycle + source.random->failures_before_success(total);
    if (sent_in < steady_until) {
      const double pick = source.random->fraction() * std::min(total, 1.0);
      double passed = 0;
      for (const Flow& flow : source.flows) {
        passed += probability_of(flow);
        if (pick < passed) return next_packets_.push({sent_in, node, &flow});
      }
    }
    cycle = steady_until;
  }
}

core::Time NoximTable::earliest_unread() const {
  return next_packets_.empty() ? core::never
                               : (next_packets_.top().cycle - config_.reset_cycles) * config_.cycle;
}

std::optional<ReplayRow> NoximTable::next() {
  if (next_packets_.empty()) return std::nullopt;
  const Packet packet = next_packets_.top();
  ReplayRow row{.measured = packet.cycle >= config_.reset_cycles + config_.warm_up_cycles,
                .source = packet.source,
                .destination = packet.flow->destination,
                .bytes = config_.packet_bytes,
                .time = earliest_unread(),
                .line = packet.flow->line};
  next_packets_.pop();
  draw(packet.source, packet.cycle + 1, true);
  return row;
}

}  // namespace lightloom::workloads
