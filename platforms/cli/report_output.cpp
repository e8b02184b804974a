#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/run_page_writer.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_report(report::StagedFile& file, systems::System& system) {
  return std::make_unique<report::RunPageWriter>(file.stream(), system);
}

}  // namespace

void add_report_output(RunOutputs& all) {
  all.push_back({"--report", "Write an HTML page with charts", open_report});
}

}  // namespace lightloom::cli
