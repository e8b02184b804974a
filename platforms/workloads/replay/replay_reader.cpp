#include "lightloom/platforms/workloads/replay/replay_reader.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <utility>

#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {
namespace {

/// Normalises a heading, so that "Time (ns)" becomes time_ns.
std::string plain_heading(std::string_view text) {
  std::string name = scenario::joined(scenario::split_words(scenario::lower_case(text), "_-()[]#\""), "_");
  if (name == "src") return "source";
  if (scenario::is_note_heading(name)) return "note";
  return name == "dst" || name == "dest" ? "destination" : name;
}

bool is_header_line(std::string_view line) {
  return std::ranges::count_if(scenario::split(line, ",;\t"), [](const std::string& part) {
           return std::ranges::count(ReplayReader::headings, plain_heading(part)) > 0;
         }) >= 2;
}

bool has_unpaired_quote(std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; }

/// Whether the line's first quotation mark ends a cell that began on an earlier line.
bool closes_quoted_cell(std::string_view line) {
  const std::size_t quote = line.find('"');
  return quote != std::string_view::npos &&
         std::min(line.find_first_of(",;\t", quote), line.size()) == quote + 1;
}

/// Spreadsheets and data frames write 32 as 32.0. But 32.000 is also a way to write thousands.
std::optional<std::uint64_t> parse_whole(std::string_view text) {
  const std::optional<long double> number = scenario::parse_number(text);
  if (!number || *number < 0 || *number > 9e18L || *number != std::floor(*number) || text.ends_with(".000"))
    return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

}  // namespace

ReplayReader::ReplayReader(const std::filesystem::path& file) : lines_(file) {
  // A quoted heading may span lines, but the lines above the header are free text and need not be CSV.
  constexpr std::size_t longest_header_bytes = 4096;
  std::string text;
  std::size_t first_line = 0;
  while (const std::optional<std::string_view> line = lines_.next()) {
    const bool continues = text.size() < longest_header_bytes && has_unpaired_quote(text) &&
                           (closes_quoted_cell(*line) || !is_header_line(*line));
    if (!continues) first_line = lines_.number();
    text = continues ? fmt::format("{}\n{}", text, *line) : std::string(*line);
    if (is_header_line(text)) {
      read_header(text, first_line);
      return;
    }
    read_signature(scenario::lower_case(*line));
  }
  scenario::refuse(
      "{} has no header row, such as time_ns,source,destination,bytes; a Noxim traffic table needs "
      "workload.input_format=noxim",
      lines_.file());
}

void ReplayReader::read_signature(const std::string& line) {
  if (line.find(ReplayRow::signature) == std::string::npos) return;
  const std::vector<std::string> words = scenario::split(line, " =,;\t\"");
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::optional<std::uint64_t> number = parse_whole(words[index]);
    if (words[index - 1] == "nodes") recorded_nodes_ = number.value_or(0);
    if (words[index - 1] == "version" && (!number || *number > ReplayRow::version)) {
      lines_.reject("this is version {:.40} of the format, and this Lightloom reads up to version {}",
                    words[index], ReplayRow::version);
    }
  }
}

void ReplayReader::read_header(std::string_view text, std::size_t first_line) {
  const std::string unquoted = scenario::without_quoted_text(text);
  const std::size_t separator = unquoted.find_first_of(",;\t", unquoted.find_first_not_of(" \t"));
  csv_.emplace(lines_.file(), separator != std::string::npos ? unquoted[separator] : ',');
  read_row(text, first_line);
  width_ = cells().size();
  const std::vector<std::string> known(headings.begin(), headings.end());
  for (std::size_t place = 0; place < width_; ++place) {
    const std::string name = plain_heading(cells()[place]);
    if (name.empty() || name == headings[note]) continue;
    const auto column = std::ranges::find(known, name);
    if (column == known.end()) {
      reject_row(fmt::format(
          "unknown column \"{:.40}\"; did you mean {}? The columns are {}; the note column is ignored",
          cells()[place], scenario::nearest(name.substr(0, 40), known), scenario::joined(known)));
    }
    if (std::exchange(places_[column - known.begin()], place)) reject_row("two columns are named " + name);
  }
  for (const Column column : {time_ns, source, destination, bytes}) {
    if (!places_[column]) reject_row(fmt::format("the header has no column {}", headings[column]));
  }
}

void ReplayReader::read_row(std::string_view start, std::size_t first_line) {
  for (std::optional<std::string_view> line = start; line && !csv_->add_line(*line, first_line);)
    line = lines_.next();
  csv_->finish();
}

std::optional<ReplayRow> ReplayReader::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (scenario::is_comment(scenario::trimmed(*line))) continue;
    // A spreadsheet saves a comment as a quoted cell, which may span lines.
    const bool is_comment = line->starts_with('"') && scenario::is_comment(line->substr(1));
    if (is_comment && !has_unpaired_quote(*line)) continue;
    read_row(*line, lines_.number());
    if (!is_comment && !cells().empty()) return parse();
  }
  return std::nullopt;
}

ReplayRow ReplayReader::parse() const {
  if (cells().size() > width_) {
    reject_row(fmt::format(
        "this row has {} values, but the header has {}; use decimal points, and separate ids with spaces",
        cells().size(), width_));
  }
  constexpr std::uint32_t any = std::numeric_limits<std::uint32_t>::max();
  ReplayRow row{.kind = read_kind(), .held = flag(held, false), .measured = flag(measured, true)};
  row.line = csv_->row().line;
  if (scenario::lower_case(cell(id)) == "total")
    reject(id, "a different word, because this looks like a spreadsheet's row of totals");
  if (!cell(id).empty()) row.name = plain_id(id, cell(id));
  if (!cell(time_ns).empty() || (cell(after).empty() && cell(follows).empty())) row.time = span(time_ns);
  if (!cell(delay_ns).empty()) row.delay = span(delay_ns);
  row.source = whole(source, any);
  if (row.has_destination()) row.destination = whole(destination, any);
  if (row.is_message()) {
    row.bytes = whole(bytes, 1 << 30);
    if (!cell(tag).empty()) row.tag = whole(tag, any);
    if (!cell(delivered_ns).empty()) row.delivered = span(delivered_ns);
  }
  const bool stages = row.kind == ReplayRow::Kind::stage;
  if (stages) row.bytes = whole(bytes, 1 << 20);
  if (stages || !cell(address).empty()) row.address = whole(address, any);
  if (row.address && !stages && row.kind != ReplayRow::Kind::post)
    reject(address, "empty unless the kind is post or stage");
  return row;
}

std::vector<std::string> ReplayReader::ids(Column column) const {
  if (cell(column).empty()) return {};
  std::vector<std::string> names = scenario::split(cell(column), " ,;\t\n");
  // An id may have a non-breaking space inside it, but its own cell is trimmed.
  for (std::string& name : names) name = std::string(scenario::trimmed(name));
  std::erase(names, "");
  if (names.empty()) reject(column, "a space-separated list of ids");
  for (std::string& name : names) name = plain_id(column, name);
  return names;
}

const std::string& ReplayReader::cell(Column column) const {
  static const std::string absent;
  return places_[column] && *places_[column] < cells().size() ? cells()[*places_[column]] : absent;
}

void ReplayReader::reject_row(const std::string& why) const {
  scenario::refuse("{}:{}: {}", lines_.file(), csv_->row().line, why);
}

void ReplayReader::reject(Column column, std::string_view allowed) const {
  reject_row(fmt::format("{} is {}: it must be {}", headings[column],
                         cell(column).empty() ? "missing" : fmt::format("\"{:.40}\"", cell(column)),
                         allowed));
}

std::uint32_t ReplayReader::whole(Column column, std::uint32_t max) const {
  const std::optional<std::uint64_t> number = parse_whole(cell(column));
  if (number && *number <= max) return static_cast<std::uint32_t>(*number);
  reject(column, column == source || column == destination
                     ? "a node number, counted from 0"
                     : fmt::format("a whole number from 0 to {}, in plain digits", max));
}

core::Time ReplayReader::span(Column column) const {
  const long double picoseconds = 1000 * scenario::parse_number(cell(column)).value_or(-1);
  if (picoseconds < 0 || picoseconds > ReplayRow::latest)
    reject(column, "a number from 0 to 1e15, with a decimal point and no commas");
  return static_cast<core::Time>(std::llround(picoseconds));
}

bool ReplayReader::flag(Column column, bool default_value) const {
  if (cell(column).empty()) return default_value;
  const std::string word = scenario::lower_case(cell(column));
  if (word == "true" || word == "false") return word == "true";
  return whole(column, 1) == 1;
}

ReplayRow::Kind ReplayReader::read_kind() const {
  if (cell(kind).empty()) return ReplayRow::Kind::message;
  const auto& names = ReplayRow::kind_names;
  const auto* const found = std::ranges::find(names, scenario::lower_case(cell(kind)));
  if (found == names.end())
    reject(kind, "one of " + scenario::joined(std::vector<std::string>(names.begin(), names.end())));
  return static_cast<ReplayRow::Kind>(found - names.begin());
}

// A recording copies the ids to its output, so an id must not look like a spreadsheet formula.
std::string ReplayReader::plain_id(Column column, const std::string& text) const {
  if (const std::optional<std::uint64_t> number = parse_whole(text)) return std::to_string(*number);
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  };
  const auto may_follow = [&](char letter) {
    return is_letter(letter) || std::string_view(".:/-").find(letter) != std::string_view::npos;
  };
  if (!is_letter(text.front()) || !std::ranges::all_of(text, may_follow)) {
    reject(column,
           fmt::format("{} of letters, digits and _, with . : / or - also allowed after the first character",
                       column == id ? "one word" : "ids"));
  }
  return text;
}

}  // namespace lightloom::workloads
