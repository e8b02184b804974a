#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lightloom/models/core/random.hpp"
#include "lightloom/models/core/time.hpp"

namespace lightloom::workloads {

/// Returns "file:line" for one of a data file's `rows` rows.
std::string row_location(const std::filesystem::path& file, std::size_t row, std::size_t rows);

/// Reads a permutation, in which row i holds the destination of node i. An error names the offending line.
std::vector<core::NodeId> read_destinations(const std::filesystem::path& file, core::NodeId nodes);

/// Returns a uniformly random permutation.
std::vector<core::NodeId> random_destinations(core::Random& random, core::NodeId nodes);

}  // namespace lightloom::workloads
