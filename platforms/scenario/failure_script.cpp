#include "lightloom/platforms/scenario/failure_script.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

using FailureAction = core::FailureEvent::Action;

constexpr std::array<std::string_view, 3> failure_actions{"fail", "repair", "degrade"};

class FailureScriptReader {
 public:
  FailureScriptReader(const std::filesystem::path& file, const FabricDesign& fabric)
      : file_(file.string()), fabric_(fabric), targets_(fabric.failure_targets()) {
    read_csv_file(file, [this](const CsvRow& row) {
      try {
        add(row);
      } catch (const BadInput& error) {
        refuse("{}:{}: {}", file_, row.line, error.what());
      }
    });
  }

  std::vector<core::FailureEvent> finish() {
    if (!has_started_) refuse("{} has no header row, time_ns,action,target,db, and no events", file_);
    std::ranges::stable_sort(lines_, {}, [](const Line& line) { return line.event.time; });
    std::set<core::PartId> damaged;
    std::vector<core::FailureEvent> events;
    for (Line& line : lines_) {
      std::size_t changed = 0;
      const bool is_repair = line.event.action == FailureAction::repair;
      for (const core::PartId part : line.event.parts) changed += damaged.erase(part);
      if (!is_repair) damaged.insert(line.event.parts.begin(), line.event.parts.end());
      if (is_repair && changed == 0)
        refuse("{}:{}: {} is repaired, but it is neither failed nor degraded then", file_, line.number,
               line.event.target);
      events.push_back(std::move(line.event));
    }
    return events;
  }

 private:
  enum Column : std::uint8_t { time, action, target, loss };

  struct Line {
    core::FailureEvent event;
    std::size_t number = 0;
  };

  void add(const CsvRow& row) {
    if (is_comment(row.cells[0])) return;
    std::vector<std::string> words(row.cells.size());
    // A heading may be written as "Time (ns)".
    std::ranges::transform(row.cells, words.begin(), [](const std::string& text) {
      return joined(split_words(lower_case(text), "()[]"), "_");
    });
    if (std::ranges::count(words, "action") > 0) return read_header(words);
    const auto is_action = [](const std::string& word) {
      return std::ranges::count(failure_actions, word) > 0;
    };
    const bool is_title =
        !has_started_ && !parse_number(row.cells[0]) && std::ranges::none_of(words, is_action);
    if (is_title) return;
    has_started_ = true;
    if (lines_.size() == max_failure_events) refuse("a script has a limit of {} events", max_failure_events);
    lines_.push_back({event_in(row), row.line});
  }

  void read_header(const std::vector<std::string>& words) {
    constexpr std::array<std::string_view, 4> names{"time_ns", "action", "target", "db"};
    for (const Column column : {time, action, target, loss}) {
      columns_.at(column) =
          static_cast<std::size_t>(std::ranges::find(words, names.at(column)) - words.begin());
      if (column != loss && columns_.at(column) == words.size())
        refuse("the header has no column {}; the columns are time_ns, action, target and db",
               names.at(column));
    }
    has_started_ = true;
  }

  std::string cell(const CsvRow& row, Column column) const {
    return columns_.at(column) < row.cells.size() ? row.cells[columns_.at(column)] : "";
  }

  double number_in(const CsvRow& row, Column column, std::string_view name, double max) const {
    std::string text = cell(row, column);
    // A mark before exactly three digits may separate thousands: a comma always, and a point where the cells
    // are separated as in a locale with decimal commas.
    const std::size_t mark = text.find_first_of(row.separator == ';' ? ",." : ",");
    if (mark != std::string::npos && mark + 4 == text.size() && !text.starts_with('0'))
      refuse(
          "{} is \"{:.40}\", which may or may not be thousands; write it without a separator, or add a digit",
          name, text);
    if (split_words(text).size() > 1)
      refuse("{} is \"{:.40}\"; it must be one number, without spaces or a unit", name, text);
    if (mark != std::string::npos) text[mark] = '.';
    const long double number = parse_number(text).value_or(-1);
    if (number < 0 || number > max)
      refuse("{} is \"{:.40}\"; it must be a number from 0 to {:g}", name, cell(row, column), max);
    return static_cast<double>(number);
  }

  core::FailureEvent event_in(const CsvRow& row) const {
    core::FailureEvent event{.time = core::from_ns(number_in(row, time, "time_ns", 1e12))};
    const auto* named = std::ranges::find(failure_actions, lower_case(cell(row, action)));
    if (named == failure_actions.end())
      refuse("the action is \"{:.40}\"; it must be fail, repair or degrade", cell(row, action));
    event.action = static_cast<FailureAction>(named - failure_actions.begin());
    find_parts(cell(row, target), event);
    if (event.action == FailureAction::degrade) {
      event.loss_db = number_in(row, loss, "db", 100);
      if (fabric_.components() != nullptr && fabric_.components()->forced_ber)
        refuse("faults.ber fixes the bit-error rate, so degrading {} would have no effect", event.target);
    } else if (!cell(row, loss).empty() && parse_number(cell(row, loss)) != 0) {
      refuse("db is \"{:.40}\", but only degrade takes a loss", cell(row, loss));
    }
    return event;
  }

  void find_parts(const std::string& text, core::FailureEvent& event) const {
    const std::size_t colon = text.find(':');
    const std::string kind = lower_case(trimmed(std::string_view(text).substr(0, colon)));
    const auto found = std::ranges::find(targets_, kind, &FailureTarget::kind);
    if (colon == std::string::npos || found == targets_.end()) {
      std::vector<std::string> examples;
      examples.reserve(targets_.size());
      for (const FailureTarget& each : targets_) examples.push_back(each.kind + ":" + each.example);
      refuse("the target is \"{:.40}\"; on {} a target is like {}", text, fabric_.title(), joined(examples));
    }
    const std::string name(trimmed(std::string_view(text).substr(colon + 1)));
    event.target = kind + ":" + name;
    try {
      event.parts = found->parts(name, event.action);
    } catch (const BadInput& error) {
      refuse("{:.60}: {}", event.target, error.what());
    }
  }

  std::string file_;
  const FabricDesign& fabric_;
  std::vector<FailureTarget> targets_;
  std::array<std::size_t, 4> columns_{time, action, target, loss};
  bool has_started_ = false;
  std::vector<Line> lines_;
};

}  // namespace

std::string_view name_of(core::FailureEvent::Action action) {
  return failure_actions.at(static_cast<std::size_t>(action));
}

std::vector<core::FailureEvent> read_failure_script(const std::filesystem::path& file,
                                                    const FabricDesign& fabric) {
  return FailureScriptReader(file, fabric).finish();
}

std::uint32_t part_number(std::string_view name, std::uint32_t count, std::string_view noun) {
  const std::optional<std::uint32_t> number = parse_index(name, count);
  if (!number) refuse("there is no {} \"{:.40}\"; the numbers are 0 to {}", noun, name, count - 1);
  return *number;
}

std::pair<std::uint32_t, std::uint32_t> part_pair(std::string_view name, std::uint32_t count,
                                                  std::string_view noun) {
  const std::size_t hyphen = name.find('-');
  if (hyphen == std::string_view::npos) refuse("it is named by two {}s, as in 0-1", noun);
  return {part_number(name.substr(0, hyphen), count, noun),
          part_number(name.substr(hyphen + 1), count, noun)};
}

FailureTarget numbered_target(std::string kind, std::uint32_t count, std::string noun,
                              core::PartId (*id)(std::uint32_t)) {
  return {std::move(kind), "0",
          [count, noun = std::move(noun), id](const std::string& name, FailureAction /*action*/) {
            return std::vector{id(part_number(name, count, noun))};
          }};
}

FailureTarget link_target(std::uint32_t count, std::string noun) {
  return {"link", "0-1", [count, noun = std::move(noun)](const std::string& name, FailureAction /*action*/) {
            const auto [one, other] = part_pair(name, count, noun);
            if (one == other) refuse("a link joins two different {}s", noun);
            return std::vector{core::link_id(one, other)};
          }};
}

void check_electrical_action(FailureAction action) {
  if (action == FailureAction::degrade) refuse("it is electrical, so it has no optical power to lose");
}

FailureTarget without_degrading(FailureTarget target) {
  target.parts = [parts = target.parts](const std::string& name, FailureAction action) {
    check_electrical_action(action);
    return parts(name, action);
  };
  return target;
}

}  // namespace lightloom::scenario
