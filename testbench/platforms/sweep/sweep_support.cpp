#include "lightloom/testbench/platforms/sweep/sweep_support.hpp"

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include <boost/test/unit_test.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/csv_file.hpp"

namespace lightloom::testbench::sweeps {

std::vector<Row> rows_of(const std::string& file) {
  std::vector<std::string> headings;
  std::vector<Row> rows;
  scenario::read_csv_file(scratch() / file, [&](const scenario::CsvRow& line) {
    if (headings.empty()) {
      headings = line.cells;
      return;
    }
    BOOST_REQUIRE(line.cells.size() <= headings.size());
    Row& row = rows.emplace_back();
    for (std::size_t index = 0; index < headings.size(); ++index)
      row[headings[index]] = index < line.cells.size() ? line.cells[index] : "";
  });
  BOOST_REQUIRE(!headings.empty());
  return rows;
}

std::string column_of(const std::string& folder, const std::string& heading) {
  std::string cells;
  for (const Row& row : rows_of(folder + "/results.csv")) cells += " " + row.at(heading);
  return cells.substr(1);
}

Outcome run_sweep(const std::string& arguments, int status) {
  Outcome outcome = lightloom("sweep " + arguments);
  BOOST_REQUIRE_MESSAGE(outcome.exit_status == status,
                        arguments << " exits " << outcome.exit_status << ": " << outcome.out << outcome.err);
  return outcome;
}

bool wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Background::Background(const std::string& command) {
  const std::string programs =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin";
  std::filesystem::current_path(scratch());
  id_ = fork();
  BOOST_REQUIRE(id_ >= 0);
  if (id_ > 0) return;
  std::signal(SIGINT, SIG_DFL);
  setpgid(0, 0);
  execl("/bin/sh", "sh", "-c", ("PATH=$1:$PATH; " + command).c_str(), "sh", programs.c_str(), nullptr);
  _exit(127);
}

Background::~Background() {
  if (id_ <= 0) return;
  kill(id_, SIGKILL);
  finish();
}

std::vector<pid_t> Background::children() const {
  std::vector<pid_t> ids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t id = 0;
    pid_t parent = 0;
    std::string name;
    std::string state;
    std::ifstream(entry.path() / "stat") >> id >> name >> state >> parent;
    if (parent == id_) ids.push_back(id);
  }
  return ids;
}

int Background::finish() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace lightloom::testbench::sweeps
