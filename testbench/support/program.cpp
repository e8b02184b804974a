#include "lightloom/testbench/support/program.hpp"

#include <fstream>
#include <sstream>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <boost/process/start_dir.hpp>
#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::testbench {
namespace {

struct ScratchFolder {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("lightloom-test-" + std::to_string(getpid()));

  ScratchFolder() { std::filesystem::create_directories(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace

const scenario::Value& Outcome::field(std::string_view path) const {
  const scenario::Value* found = json.find(path);
  if (found == nullptr) throw std::out_of_range("no field " + std::string(path) + " in the result; " + err);
  return *found;
}

double Outcome::number(std::string_view path) const {
  const std::optional<double> found = json.number(path);
  return found ? *found : std::get<double>(field(path).content());
}

std::string Outcome::text(std::string_view path) const {
  return std::get<std::string>(field(path).content());
}
bool Outcome::flag(std::string_view path) const { return std::get<bool>(field(path).content()); }

const scenario::Value::List& Outcome::list(std::string_view path) const {
  return std::get<scenario::Value::List>(field(path).content());
}

bool Outcome::says(std::string_view words) const { return (out + err).find(words) != std::string::npos; }

bool Outcome::warns(std::string_view words) const {
  return scenario::joined(json.texts("warnings"), "\n").find(words) != std::string::npos;
}

Outcome lightloom(std::string_view arguments) { return lightloom(scenario::split(arguments, " ")); }

Outcome lightloom(const std::vector<std::string>& arguments) {
  namespace process = boost::process;
  std::filesystem::remove(scratch() / ".out");
  std::filesystem::remove(scratch() / ".err");
  process::child child(LIGHTLOOM_PROGRAM, process::args(arguments), process::start_dir(scratch().string()),
                       process::std_out > (scratch() / ".out").string(),
                       process::std_err > (scratch() / ".err").string());
  child.wait();
  Outcome outcome{child.exit_code(), read_file(".out"), read_file(".err")};
  // The sanitizers exit with 1, as a failed run does, so look for their output.
  BOOST_REQUIRE_MESSAGE(!outcome.says("Sanitizer") && !outcome.says("runtime error"), outcome.err);
  outcome.json = report::from_json(outcome.out);
  return outcome;
}

Outcome run(std::string_view settings) { return lightloom("run " + std::string(settings) + " --json"); }

Outcome run_verified(std::string_view settings) {
  Outcome outcome = run(settings);
  BOOST_REQUIRE_MESSAGE(outcome.exit_status == 0 && outcome.flag("verified"),
                        settings << " exits " << outcome.exit_status << ": " << outcome.err);
  return outcome;
}

Outcome run_delivered(std::string_view settings) {
  Outcome outcome = run(settings);
  BOOST_REQUIRE_MESSAGE(
      outcome.exit_status == 0 && outcome.number("messages.delivered") == outcome.number("messages.created"),
      settings << " exits " << outcome.exit_status << ": " << outcome.err);
  return outcome;
}

void check_refused(std::string_view arguments, std::initializer_list<std::string_view> words) {
  const Outcome outcome = lightloom(arguments);
  BOOST_CHECK_MESSAGE(outcome.exit_status == 2 && outcome.out.empty(),
                      arguments << " exits " << outcome.exit_status);
  for (const std::string_view word : words) {
    BOOST_CHECK_MESSAGE(outcome.says(word), "\"" << word << "\" is not in: " << outcome.err);
  }
}

const std::filesystem::path& scratch() {
  static const ScratchFolder folder;
  return folder.path;
}

void write_file(const std::filesystem::path& in_scratch, std::string_view content) {
  std::filesystem::create_directories((scratch() / in_scratch).parent_path());
  std::ofstream(scratch() / in_scratch, std::ios::binary) << content;
}

std::string read_file(const std::filesystem::path& in_scratch) {
  std::ostringstream content;
  content << std::ifstream(scratch() / in_scratch, std::ios::binary).rdbuf();
  return content.str();
}

std::filesystem::path source_path(const std::filesystem::path& relative_path) {
  return LIGHTLOOM_SOURCE_DIR / relative_path;
}

}  // namespace lightloom::testbench
