#include "lightloom/platforms/explore/sweep_manifest.hpp"

#include <functional>
#include <utility>

#include <boost/algorithm/hex.hpp>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"

namespace lightloom::explore {
namespace {

/// The format version of the whole folder. Every later release must read every earlier format.
constexpr int sweep_format = 1;

scenario::Value::List listed_texts(const std::vector<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

bool is_valid_sweep(const Sweep& sweep) {
  for (std::size_t index = 0; index < sweep.varied.size(); ++index) {
    const VariedKey& key = sweep.varied[index];
    if (key.is_paired && (index == 0 || key.values.size() != sweep.varied[index - 1].values.size()))
      return false;
  }
  return sweep.runs() > 0 && sweep.runs() <= max_sweep_runs && sweep.timeout_s >= 0 && sweep.timeout_s <= 1e9;
}

/// Applies `convert` to each text that came from the user or the file system.
Sweep with_texts_converted(Sweep sweep, const std::function<std::string(const std::string&)>& convert) {
  const auto convert_all = [&convert](std::vector<std::string>& texts) {
    for (std::string& text : texts) text = convert(text);
  };
  convert_all(sweep.arguments);
  convert_all(sweep.command);
  sweep.directory = convert(sweep.directory.string());
  for (VariedKey& key : sweep.varied) {
    key.name = convert(key.name);
    convert_all(key.values);
  }
  for (const auto& [name, text] : std::exchange(sweep.sources, {}))
    sweep.sources[convert(name)] = convert(text);
  return sweep;
}

scenario::Value manifest_fields(const Sweep& sweep) {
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
  return Value()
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
      .set("varied", std::move(varied));
}

Sweep sweep_in_fields(const scenario::Value& stored) {
  Sweep sweep{.arguments = stored.texts("arguments"),
              .seeds = static_cast<std::size_t>(stored.integer("seeds")),
              .budgets_only = stored.flag("budget"),
              .seeks_saturation = stored.flag("saturation"),
              .version = stored.text("version"),
              .directory = stored.text("directory"),
              .timeout_s = stored.number("timeout_s").value_or(0),
              .command = stored.texts("command")};
  if (const scenario::Value* keys = stored.find("scenario")) sweep.scenario = *keys;
  for (const scenario::Value& source : stored.list("sources"))
    sweep.sources[source.text("name")] = source.text("is");
  for (const scenario::Value& key : stored.list("varied")) {
    sweep.varied.push_back({key.text("key"), key.texts("values"), key.flag("numeric"), key.flag("paired")});
  }
  return sweep;
}

}  // namespace

std::string manifest_text(const Sweep& sweep) {
  scenario::Value fields = manifest_fields(sweep);
  // The exact bytes go in an optional field, so that a reader that does not know it can still open the
  // folder.
  if (!has_only_utf8(sweep)) {
    const auto to_hex = [](const std::string& text) { return boost::algorithm::hex(text); };
    fields.set("hex", manifest_fields(with_texts_converted(sweep, to_hex)));
  }
  return report::to_json(fields);
}

Sweep sweep_in_manifest(std::string_view text, const std::filesystem::path& file) {
  const scenario::Value stored = report::from_json(text);
  const auto format = stored.integer("sweep_format");
  if (format > sweep_format)
    scenario::refuse("{} has format {}, which needs a later Lightloom release", file.string(), format);

  Sweep sweep = sweep_in_fields(stored);
  if (const scenario::Value* hex = stored.find("hex")) {
    try {
      sweep = with_texts_converted(sweep_in_fields(*hex),
                                   [](const std::string& digits) { return boost::algorithm::unhex(digits); });
    } catch (const boost::algorithm::hex_decode_error&) {
      scenario::refuse("{} is damaged: its field hex holds text that is not hexadecimal", file.string());
    }
  }
  if (format < 1 || !is_valid_sweep(sweep))
    scenario::refuse("{} is damaged, or does not describe a sweep", file.string());
  return sweep;
}

bool has_only_utf8(const Sweep& sweep) {
  bool all_valid = true;
  with_texts_converted(sweep, [&all_valid](const std::string& text) {
    all_valid = all_valid && scenario::is_utf8(text);
    return text;
  });
  return all_valid;
}

Sweep as_utf8(const Sweep& sweep) {
  return sweep_in_fields(report::from_json(report::to_json(manifest_fields(sweep))));
}

}  // namespace lightloom::explore
