#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/explore/calibration.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/text/calibration_report.hpp"

namespace lightloom::cli {
namespace {

struct CalibrateOptions {
  std::vector<std::string> arguments;
  bool json = false;
  double tolerance_percent = 15;
};

int calibrate_kernel(const CalibrateOptions& options, const scenario::Registry& registry) {
  const scenario::Value fields = explore::calibrate(
      registry, scenario::Settings::from_arguments(options.arguments), options.tolerance_percent / 100);
  std::cout << (options.json ? report::to_json(fields) : report::calibration_text(fields));
  return fields.find("failures")->list().empty() ? exit_ok : exit_check_failed;
}

}  // namespace

void add_calibrate_command(Commands& all) {
  auto [command, options] =
      all.add("calibrate", "Compare a kernel's native and firmware times, and profile the firmware",
              calibrate_kernel);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_flag("--json", options.json, "Print the comparison as JSON");
  command
      .add_option("--tolerance", options.tolerance_percent,
                  "Fail if the native time or cycles differ by more per cent")
      ->check(CLI::Range(0.0, 1e6))
      ->capture_default_str();
}

}  // namespace lightloom::cli
