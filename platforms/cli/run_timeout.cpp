#include "lightloom/platforms/cli/run_timeout.hpp"

#include <iostream>

#include <fmt/core.h>
#include <unistd.h>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/files/temporary_files.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/phase.hpp"

namespace lightloom::cli {
namespace {

[[noreturn]] void exit_without_result(double seconds, bool json) {
  const std::string why = fmt::format("the run timed out after {} s while {}; it has no result", seconds,
                                      scenario::Phase::current().describe());
  report::remove_temporary_files();
  if (json) {
    std::cout << report::to_json(scenario::Value()
                                     .set("schema", 1)
                                     .set("status", scenario::timed_out_status)
                                     .set("failures", scenario::Value::List{why}));
  }
  std::cerr << "lightloom: " << why << '\n';  // This flushes std::cout.
  _exit(exit_check_failed);
}

}  // namespace

RunTimeout::RunTimeout(double seconds, bool json)
    : thread_([this, seconds, json](explore::BackgroundThread& self) {
        if (!self.sleep_for(std::chrono::duration<double>(seconds))) return;
        has_expired_ = true;
        // A simulation stops between events, but a native kernel may spend long in one.
        constexpr std::chrono::seconds grace{2};
        if (!is_polled_ || self.sleep_for(grace)) exit_without_result(seconds, json);
      }) {}

}  // namespace lightloom::cli
