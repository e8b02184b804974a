#include <cstdlib>
#include <cstring>
#include <map>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/compatibility/release.hpp"
#include "lightloom/testbench/support/in_process.hpp"

BOOST_AUTO_TEST_SUITE(released_files)

using namespace lightloom;
using namespace lightloom::testbench;

using Cells = std::map<std::pair<std::size_t, std::string>, std::string>;

/// The cells that are not empty, by line and heading.
Cells cells_of(const std::filesystem::path& table) {
  std::vector<std::string> headings;
  Cells cells;
  scenario::read_csv_file(table, [&](const scenario::CsvRow& row) {
    if (headings.empty()) headings = row.cells;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) cells[{row.line, headings.at(column)}] = row.cells[column];
    }
  });
  return cells;
}

void check_holds_the_released_cells(const std::string& table) {
  const Cells before = cells_of(released("stored/sweep") / table);
  Cells now = cells_of(scratch() / "sweep" / table);
  BOOST_TEST(before.size() > 200U);
  for (const auto& [place, text] : before) BOOST_TEST(now[place] == text, table << ": " << place.second);
}

BOOST_AUTO_TEST_CASE(a_sweep_folder_is_gathered_whole) {
  copy_to_scratch("stored/sweep");
  for (const char* table : {"results.csv", "seeds.csv"}) std::filesystem::remove(scratch() / "sweep" / table);
  BOOST_TEST(testbench::lightloom("sweep --out sweep --gather --report sweep.html").exit_status == 0);
  for (const char* table : {"results.csv", "seeds.csv"}) check_holds_the_released_cells(table);
}

BOOST_AUTO_TEST_CASE(an_unfinished_sweep_resumes_and_keeps_its_runs) {
  copy_to_scratch("stored/sweep");
  std::filesystem::remove(scratch() / "sweep/runs/3.json");
  const Outcome resumed = testbench::lightloom("sweep --out sweep");
  BOOST_TEST(resumed.exit_status == 0, resumed.err);
  BOOST_TEST(resumed.says("2 points: 2 ok"));
  BOOST_TEST(read_file("sweep/runs/2.json") == read_file(released("stored/sweep/runs/2.json")));
  BOOST_TEST(cells_of(scratch() / "sweep/seeds.csv").at({5, "slots"}) ==
             cells_of(released("stored/sweep/seeds.csv")).at({5, "slots"}));
}

BOOST_AUTO_TEST_CASE(recordings_replay) {
  const std::string replay = " workload.kind=replay workload.input=" + released("stored").string();
  const Outcome traffic = run_verified("fabric.kind=pops fabric.d=2 fabric.g=2" + replay + "/traffic.csv");
  BOOST_TEST(traffic.number("messages.delivered") == 40);
  BOOST_TEST(traffic.number("replay.as_recorded") == 40);
  const Outcome sort = run_verified("fabric.kind=highway fabric.nodes=4" + replay + "/sort.csv");
  BOOST_TEST(sort.number("messages.delivered") == 32);
}

/// A scheduled workload whose nodes run the given tables in place of their own.
class StoredTables final : public scenario::KernelWorkload {
 public:
  StoredTables(std::unique_ptr<scenario::Workload> planned, std::vector<std::vector<hal::Step>> tables)
      : planned_(dynamic_cast<scenario::KernelWorkload*>(planned.release())), tables_(std::move(tables)) {}

  std::string algorithm() const override { return planned_->algorithm(); }
  scenario::Program program() const override { return planned_->program(); }
  const planning::Plan* plan() const override { return planned_->plan(); }
  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    return planned_->verify(memories, result);
  }
  node::NodeMemory load(core::NodeId node) const override {
    node::NodeMemory memory = planned_->load(node);
    const hal::Array<hal::Step> steps = memory.place(tables_.at(node));
    memory.view().job<comm::Table>().steps = steps;
    return memory;
  }

 private:
  std::unique_ptr<scenario::KernelWorkload> planned_;
  std::vector<std::vector<hal::Step>> tables_;
};

BOOST_AUTO_TEST_CASE(a_c_schedule_table_compiles_and_still_sums) {
  copy_to_scratch("stored/sum_tables.h");
  write_file("dump.c", R"(#include <stdio.h>
#include <stdlib.h>
#include "sum_tables.h"
int main(int argc, char** argv) {
  const struct lightloom_table table = sum_tables[atoi(argv[argc - 1])];
  return fwrite(table.steps, sizeof *table.steps, table.count, stdout) != table.count;
}
)");
  std::filesystem::current_path(scratch());
  BOOST_TEST_REQUIRE(std::system("cc -std=c99 -pedantic -Wall -Werror -I'" LIGHTLOOM_INCLUDE_DIR
                                 "' dump.c -o dump && "
                                 "for node in $(seq 0 15); do ./dump $node > $node.steps; done") == 0);
  std::vector<std::vector<hal::Step>> tables;
  for (int node = 0; node < 16; ++node) {
    const std::string bytes = read_file(std::to_string(node) + ".steps");
    std::memcpy(tables.emplace_back(bytes.size() / sizeof(hal::Step)).data(), bytes.data(), bytes.size());
  }
  systems::RunPlan plan =
      plan_of("fabric.kind=pops fabric.d=4 fabric.g=4 workload.problems=2 workload.algorithm=paired");
  plan.workload = std::make_unique<StoredTables>(std::move(plan.workload), std::move(tables));
  systems::System system("system", std::move(plan));
  systems::simulate();
  const scenario::Result result = system.result();
  BOOST_TEST(result.status == "ok");
  BOOST_TEST(*result.slots == 4U);
}

BOOST_AUTO_TEST_SUITE_END()
