#include "lightloom/platforms/cli/run_outputs.hpp"
#include "lightloom/platforms/report/trace_writer.hpp"

namespace lightloom::cli {
namespace {

std::unique_ptr<report::RunWriter> open_trace(report::StagedFile& file, systems::System& /*system*/) {
  return std::make_unique<report::TraceWriter>(file.stream());
}

}  // namespace

void add_trace_output(RunOutputs& all) {
  all.push_back({"--trace", "Write a CSV row for each hop", open_trace});
}

}  // namespace lightloom::cli
