#include <algorithm>
#include <array>
#include <set>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/testbench/compatibility/release.hpp"

BOOST_AUTO_TEST_SUITE(released_interface)

using namespace lightloom::testbench;
namespace scenario = lightloom::scenario;
using Names = std::vector<std::string>;

/// Whether the key takes all that a row of keys.csv took, and has the same default.
bool is_compatible(const scenario::Key& key, Names row) {
  constexpr std::array types{"integer", "number", "tolerance", "boolean", "choice", "text", "file", "list"};
  row.resize(7);
  const Names words = scenario::split(key.words, " ");
  return key.name == row[1] && types.at(static_cast<std::size_t>(key.type)) == row[2] &&
         key.default_value == row[3] && key.min <= std::stod(row[4]) && key.max >= std::stod(row[5]) &&
         std::ranges::all_of(scenario::split(row[6], " "),
                             [&](const std::string& word) { return std::ranges::count(words, word) > 0; });
}

Names broken_keys(const scenario::Registry& registry) {
  std::vector<scenario::KeyGroup> groups = registry.shared;
  groups.insert(groups.end(), registry.fabrics.begin(), registry.fabrics.end());
  groups.insert(groups.end(), registry.workloads.begin(), registry.workloads.end());
  Names broken;
  scenario::read_csv_file(released("keys.csv"), [&](const scenario::CsvRow& row) {
    const auto group = std::ranges::find(groups, row.cells[0], &scenario::KeyGroup::name);
    const auto matches = [&](const scenario::Key& key) { return is_compatible(key, row.cells); };
    if (row.line > 1 && (group == groups.end() || std::ranges::none_of(group->keys, matches)))
      broken.push_back(row.cells[1]);
  });
  return broken;
}

BOOST_AUTO_TEST_CASE(every_key_keeps_its_type_default_and_range) {
  scenario::Registry registry = lightloom::systems::built_in_registry();
  BOOST_TEST(broken_keys(registry) == Names(), boost::test_tools::per_element());

  // The check must be able to fail.
  std::vector<scenario::Key>& keys =
      std::ranges::find(registry.fabrics, "pops", &scenario::FabricKind::name)->keys;
  std::erase_if(keys, [](const scenario::Key& key) { return key.name == "fabric.d"; });
  std::ranges::find(keys, "fabric.access", &scenario::Key::name)->words = "reservation";
  BOOST_TEST(broken_keys(registry) == (Names{"fabric.d", "fabric.access"}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_command_keeps_its_options) {
  for (const std::string& line : released_lines("options.txt")) {
    const Names words = scenario::split(line, " ");
    const Names help = scenario::split(lightloom::testbench::lightloom(words[0] + " --help").out, " ,\n");
    for (const std::string& option : std::span(words).subspan(1))
      BOOST_TEST(std::ranges::count(help, option) > 0, words[0] << " has no " << option);
  }
}

// scripts/test-install also compiles each of them from the installed package.
BOOST_AUTO_TEST_CASE(every_header_can_still_be_included) {
  const Names headers = released_lines("headers.txt");
  BOOST_TEST(headers.size() == 268U);
  for (const std::string& header : headers)
    BOOST_TEST((exists(std::filesystem::path(LIGHTLOOM_INCLUDE_DIR) / header) ||
                exists(std::filesystem::path(LIGHTLOOM_RELEASED_DIR) / header)),
               header);
}

/// Adds "TYPE NAME" for each field, and "value NAME JSON" for a scalar. "[]" stands for any item of a list.
void list_fields(const scenario::Value& value, const std::string& name, std::set<std::string>& facts) {
  constexpr std::array types{"any", "flag", "number", "number", "text", "list", "record"};
  facts.insert({"any " + name, types.at(value.content().index()) + (" " + name)});
  if (const auto* record = std::get_if<scenario::Value::Record>(&value.content())) {
    for (const auto& field : *record)
      list_fields(field.value, name + (name.empty() ? "" : ".") + field.name, facts);
  } else if (const auto* list = std::get_if<scenario::Value::List>(&value.content())) {
    for (const scenario::Value& item : *list) list_fields(item, name + "[]", facts);
  } else if (name.find('[') == std::string::npos) {
    facts.insert("value " + name + " " +
                 scenario::joined(scenario::split(lightloom::report::to_json(value), "\"\n"), ""));
  }
}

/// What a line of results.txt promises, in the form that `list_fields` gives.
Names promises_in(const std::string& line) {
  const Names words = scenario::split(line, " ");
  if (words[0] == "exit" || words[0] == "value") return {line};
  Names promises;
  for (const std::string& name : std::span(words).subspan(1)) promises.push_back(words[0] + " " + name);
  return promises;
}

/// Runs each command of results.txt that is, or is not, a `run`. Returns the number of promises checked.
std::size_t check_results(bool of_runs) {
  copy_to_scratch("examples");
  std::string command;
  std::set<std::string> facts;
  std::size_t checked = 0;
  for (const std::string& line : released_lines("results.txt")) {
    if (line.starts_with("$ ")) command = line.substr(2);
    if (command.starts_with("run ") != of_runs) continue;
    if (line.starts_with("$ ")) {
      const Outcome outcome = lightloom::testbench::lightloom(command + " --json");
      facts = {"exit " + std::to_string(outcome.exit_status)};
      list_fields(outcome.json, "", facts);
      continue;
    }
    for (const std::string& promise : promises_in(line)) {
      BOOST_TEST(facts.contains(promise), command << " no longer gives: " << promise);
      ++checked;
    }
  }
  return checked;
}

BOOST_AUTO_TEST_CASE(at_scale_the_example_scenarios_keep_their_fields_and_counts) {
  BOOST_TEST(check_results(true) > 3000U);
}

BOOST_AUTO_TEST_CASE(the_other_commands_keep_their_fields) { BOOST_TEST(check_results(false) > 400U); }

BOOST_AUTO_TEST_SUITE_END()
