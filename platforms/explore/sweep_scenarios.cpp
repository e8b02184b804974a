#include "lightloom/platforms/explore/sweep_scenarios.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include <boost/crc.hpp>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/workloads/items.hpp"
#include "lightloom/platforms/workloads/traces/chakra_reader.hpp"

namespace lightloom::explore {
namespace {

/// A file's digest is in `Sweep::sources` under "[SCENARIO: ]the content of FILE (KEY)".
constexpr std::string_view content_label = "the content of ";

std::string digest_of(const std::filesystem::path& file) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> crc;  // ECMA-182
  std::ifstream stream(file, std::ios::binary);
  std::size_t size = 0;
  for (std::array<char, 65536> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    crc.process_bytes(block.data(), stream.gcount());
    size += stream.gcount();
  }
  return fmt::format("{} bytes with CRC {:016x}", size, crc.checksum());
}

scenario::Value as_given(const scenario::Setting& setting) {
  if (setting.items.size() == 1) return number_or_text(setting.items.front());
  scenario::Value::List items;
  std::ranges::transform(setting.items, std::back_inserter(items), number_or_text);
  return items;
}

void vary(scenario::Settings& settings, const std::string& key, const std::string& value) {
  if (key == scenario_file_key) return;
  settings.by_key.erase(key);
  if (value != omitted_value) settings.assign(key + "=" + value);
}

}  // namespace

SweepScenarios::SweepScenarios(const scenario::Registry& registry, Sweep sweep)
    : registry_(registry), keys_(registry.all_keys()), sweep_(std::move(sweep)) {
  sweep_.sources.clear();
  sweep_.scenario = {};
  const auto files = std::ranges::find(sweep_.varied, scenario_file_key, &VariedKey::name);
  for (const std::string& file : files != sweep_.varied.end() ? files->values : std::vector<std::string>(1))
    load(file);
  refuse_contradictions();
  for (const VariedKey& key : sweep_.varied) {
    if (key.is_numeric) continue;
    for (const std::string& value : key.values) {
      scenario::Settings settings;
      vary(settings, key.name, value);
      record_inputs(settings, "");
    }
  }
}

void SweepScenarios::load(const std::string& varied_file) {
  std::vector<std::string> arguments = sweep_.arguments;
  // With "./", a name that holds "=" is not taken for an assignment.
  if (!varied_file.empty())
    arguments.push_back((scenario::is_assignment(varied_file) ? "./" : "") + varied_file);
  scenario::Settings settings = scenario::Settings::from_arguments(arguments);
  settings.use_declared_spellings(keys_);
  scenario::Scenario(settings).refuse_unknown(keys_);
  for (const VariedKey& key : sweep_.varied) {
    const auto given = settings.by_key.find(key.name);
    if (given == settings.by_key.end()) continue;
    if (given->second.place.empty()) scenario::refuse("{} is both set and varied", key.name);
    settings.by_key.erase(given);
  }

  const std::string prefix = varied_file.empty() ? "" : varied_file + ": ";
  for (const auto& [key, setting] : settings.by_key) {
    sweep_.sources[prefix + key] = scenario::joined(setting.items);
    if (varied_file.empty() || setting.place.empty()) sweep_.scenario.set(key, as_given(setting));
  }
  record_inputs(settings, prefix);
  shared_[varied_file] = std::move(settings);
}

void SweepScenarios::refuse_contradictions() const {
  const auto is_varied = [this](std::string_view key) {
    return std::ranges::count(sweep_.varied, key, &VariedKey::name) > 0;
  };
  if (sweep_.seeds > 1 && is_varied(scenario::seed_key.name))
    scenario::refuse("give --seeds or vary seed, not both");
  for (const std::string_view key : {"workload.load", "workload.load_gbps"}) {
    if (sweep_.seeks_saturation && is_varied(key))
      scenario::refuse("--saturation chooses the load, so {} cannot be varied", key);
  }
  const std::string_view output = workloads::output_key.name;
  const auto has_output = [output](const auto& entry) { return entry.second.by_key.contains(output); };
  if (!sweep_.budgets_only && (is_varied(output) || std::ranges::any_of(shared_, has_output)))
    scenario::refuse("a sweep does not write {}; leave it out, and `lightloom run` the point that you want",
                     output);
}

std::map<std::string, std::filesystem::path> SweepScenarios::files_named_in(
    const scenario::Settings& settings) const {
  std::map<std::string, std::filesystem::path> files;
  for (const auto& [name, setting] : settings.by_key) {
    const auto key = std::ranges::find(keys_, name, &scenario::Key::name);
    if (key == keys_.end() || name == workloads::output_key.name) continue;
    const bool is_list = key->type == scenario::KeyType::list;
    using enum scenario::KeyType;
    if (!is_list && key->type != file && key->type != text && key->type != choice) continue;
    const bool is_unsplit = is_list && setting.place.empty() && setting.items.size() == 1;
    for (const std::string& item : is_unsplit ? scenario::split(setting.items.front(), ",") : setting.items) {
      const std::filesystem::path path = setting.folder / (is_list ? scenario::trimmed(item) : item);
      // A text value, such as a topology or a preset, counts as a file name only if it has an extension.
      std::error_code absent;
      if ((key->type == file || path.has_extension()) && exists(path, absent) &&
          !is_directory(path, absent)) {
        files[fmt::format("{} ({})", item, name)] = path;
      } else if (name == workloads::input_key.name) {
        for (const auto& [rank, part] : workloads::find_chakra_files(path))
          files[fmt::format("{} ({})", part.lexically_proximate(setting.folder).string(), name)] = part;
      }
    }
  }
  return files;
}

void SweepScenarios::record_inputs(const scenario::Settings& settings, const std::string& prefix) {
  for (const auto& [name, file] : files_named_in(settings)) {
    if (!is_regular_file(file))
      scenario::refuse("{} must be a regular file, since a sweep reads it again for each run", file.string());
    modified_at_[file] = last_write_time(file);
    sweep_.sources[fmt::format("{}{}{}", prefix, content_label, name)] = digest_of(file);
  }
}

scenario::Settings SweepScenarios::settings_at(std::size_t point) const {
  const std::vector<std::string> values = sweep_.values_at(point);
  const auto files = std::ranges::find(sweep_.varied, scenario_file_key, &VariedKey::name);
  scenario::Settings settings =
      shared_.at(files != sweep_.varied.end() ? values[files - sweep_.varied.begin()] : "");
  for (std::size_t index = 0; index < values.size(); ++index)
    vary(settings, sweep_.varied[index].name, values[index]);
  return settings;
}

std::vector<std::filesystem::path> SweepScenarios::inputs() const {
  std::vector<std::filesystem::path> files;
  files.reserve(modified_at_.size() + shared_.size());
  for (const auto& [file, time] : modified_at_) files.push_back(file);
  for (const auto& [name, settings] : shared_) std::ranges::copy(settings.files, std::back_inserter(files));
  return files;
}

void SweepScenarios::refuse_changed_inputs(std::size_t point) const {
  if (modified_at_.empty()) return;
  const auto files = files_named_in(settings_at(point));
  for (const auto& [name, file] : files) {
    const auto recorded = modified_at_.find(file);
    if (recorded == modified_at_.end() || recorded->second != last_write_time(file))
      scenario::refuse("{} changed while the sweep ran; the earlier runs are saved", file.string());
  }
}

std::vector<std::filesystem::path> recorded_inputs(const Sweep& sweep) {
  std::vector<std::filesystem::path> files;
  std::ranges::remove_copy_if(sweep.arguments, std::back_inserter(files), scenario::is_assignment);
  const auto varied = std::ranges::find(sweep.varied, scenario_file_key, &VariedKey::name);
  if (varied != sweep.varied.end()) files.insert(files.end(), varied->values.begin(), varied->values.end());

  // A data file's name is relative to a scenario file, or to the directory if an argument gave it.
  std::set<std::filesystem::path> folders{""};
  for (const std::filesystem::path& file : files) folders.insert(file.parent_path());
  for (const auto& [name, digest] : sweep.sources) {
    const std::size_t label = name.find(content_label);
    if (label == std::string::npos) continue;
    const std::size_t start = label + content_label.size();
    for (const std::filesystem::path& folder : folders)
      files.push_back(folder / name.substr(start, name.rfind(" (") - start));
  }
  for (std::filesystem::path& file : files) file = sweep.directory / file;
  std::error_code unreadable;
  std::erase_if(files, [&](const std::filesystem::path& file) { return !exists(file, unreadable); });
  return files;
}

}  // namespace lightloom::explore
