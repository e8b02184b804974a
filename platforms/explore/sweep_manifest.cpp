#include "lightloom/platforms/explore/sweep_manifest.hpp"

#include "lightloom/platforms/explore/json_value.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::explore {
namespace {

/// Of the whole folder. Every later release must read every earlier format.
constexpr int sweep_format = 1;

scenario::Value::List listed_texts(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

bool is_sound(const Sweep& sweep) {
  for (std::size_t index = 0; index < sweep.varied.size(); ++index) {
    const VariedKey& key = sweep.varied[index];
    if (key.is_paired && (index == 0 || key.values.size() != sweep.varied[index - 1].values.size()))
      return false;
  }
  return sweep.runs() > 0 && sweep.runs() <= most_sweep_runs && sweep.timeout_s >= 0 &&
         sweep.timeout_s <= 1e9;
}

}  // namespace

std::string manifest_text(const Sweep& sweep) {
  using scenario::Value;
  Value::List varied;
  for (const VariedKey& key : sweep.varied) {
    varied.push_back(Value()
                         .set("key", key.name)
                         .set("numeric", key.is_numeric)
                         .set("paired", key.is_paired)
                         .set("values", listed_texts(key.values)));
  }
  Value::List sources;
  for (const auto& [name, text] : sweep.sources) sources.push_back(Value().set("name", name).set("is", text));
  return report::to_json(Value()
                             .set("sweep_format", sweep_format)
                             .set("version", sweep.version)
                             .set("command", listed_texts(sweep.command))
                             .set("directory", sweep.directory.string())
                             .set("arguments", listed_texts(sweep.arguments))
                             .set("scenario", sweep.scenario)
                             .set("budget", sweep.budgets_only)
                             .set("saturation", sweep.seeks_saturation)
                             .set("seeds", sweep.seeds)
                             .set("timeout_s", sweep.timeout_s)
                             .set("sources", std::move(sources))
                             .set("varied", std::move(varied)));
}

Sweep sweep_in_manifest(std::string_view text, const std::filesystem::path& file) {
  const scenario::Value stored = from_json(text);
  const auto format = scalar_in<std::int64_t>(stored.find("sweep_format"));
  if (format > sweep_format)
    scenario::refuse("{} has format {}, which needs a later Lightloom than this", file.string(), format);

  Sweep sweep{.arguments = texts_at(stored, "arguments"),
              .seeds = static_cast<std::size_t>(scalar_in<std::int64_t>(stored.find("seeds"))),
              .budgets_only = scalar_in<bool>(stored.find("budget")),
              .seeks_saturation = scalar_in<bool>(stored.find("saturation")),
              .version = stored.text("version"),
              .directory = stored.text("directory"),
              .timeout_s = stored.number("timeout_s").value_or(0),
              .command = texts_at(stored, "command")};
  if (const scenario::Value* keys = stored.find("scenario")) sweep.scenario = *keys;
  for (const scenario::Value& source : list_at(stored, "sources"))
    sweep.sources[source.text("name")] = source.text("is");
  for (const scenario::Value& key : list_at(stored, "varied")) {
    sweep.varied.push_back({key.text("key"), texts_at(key, "values"), scalar_in<bool>(key.find("numeric")),
                            scalar_in<bool>(key.find("paired"))});
  }
  if (format < 1 || !is_sound(sweep))
    scenario::refuse("{} is damaged, or does not describe a sweep", file.string());
  return sweep;
}

}  // namespace lightloom::explore
