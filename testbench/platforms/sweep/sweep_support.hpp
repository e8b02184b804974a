#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench::sweeps {

using Row = std::map<std::string, std::string>;

/// Reads a CSV file in the scratch folder. Each row maps headings to cells.
std::vector<Row> rows_of(const std::string& file);
/// Returns one column of FOLDER/results.csv, with spaces between its cells.
std::string column_of(const std::string& folder, const std::string& heading);

/// Runs `lightloom sweep ARGUMENTS`, which must exit with `status`.
Outcome run_sweep(const std::string& arguments, int status = 0);

/// Polls `condition` for up to a minute, and returns whether it became true.
bool wait_until(const std::function<bool()>& condition);

/// A shell command that runs in the background in the scratch folder, with the program on its PATH.
class Background {
 public:
  explicit Background(const std::string& command);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  pid_t id() const { return id_; }
  std::vector<pid_t> children() const;
  /// Waits for the command, and returns its exit status as a shell would.
  int finish();

 private:
  pid_t id_;
};

}  // namespace lightloom::testbench::sweeps
