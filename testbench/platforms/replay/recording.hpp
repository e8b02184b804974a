#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <boost/algorithm/string/split.hpp>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {

/// A row of a `--record` file, parsed independently of the product's reader.
struct RecordedRow : std::map<std::string, std::string> {
  std::int64_t picoseconds(const std::string& column) const {
    return std::llround(1e3 * std::stod(at(column)));
  }
};

inline std::vector<RecordedRow> read_recording(const std::filesystem::path& in_scratch) {
  const std::vector<std::string> lines = scenario::split(read_file(in_scratch), "\n");
  const std::vector<std::string> header = scenario::split(lines.at(1), ",");
  std::vector<RecordedRow> rows(lines.size() - 2);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::vector<std::string> cells;
    boost::split(cells, lines[index + 2], [](char letter) { return letter == ','; });
    for (std::size_t column = 0; column < header.size(); ++column)
      rows[index][header[column]] = cells.at(column);
  }
  return rows;
}

/// Returns every fabric with each of its access methods, at 8 or 9 nodes.
inline std::vector<std::string> small_fabrics() {
  return {"fabric.kind=pops fabric.d=4 fabric.g=2",
          "fabric.kind=pops fabric.d=4 fabric.g=2 fabric.access=tdma",
          "fabric.kind=sparse-torus fabric.side=3 fabric.dims=3",
          "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2",
          "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2 fabric.access=reservation",
          "fabric.kind=highway fabric.nodes=8",
          "fabric.kind=cluster fabric.nodes=8",
          "fabric.kind=packet fabric.topology=mesh:4x2"};
}

}  // namespace lightloom::testbench
