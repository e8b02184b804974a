#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lightloom/platforms/workloads/size_only/transfer_plan.hpp"
#include "lightloom/platforms/workloads/traces/binary_file.hpp"

namespace lightloom::workloads {

/// What a replay needs of one node of a Chakra execution trace.
struct ChakraNode {
  enum class Kind : std::uint8_t { metadata, compute, send, receive, collective };

  std::uint64_t id = 0;
  std::string name;
  Kind kind = Kind::metadata;
  std::vector<std::uint64_t> data_dependencies;
  std::vector<std::uint64_t> control_dependencies;
  std::uint64_t duration_us = 0;
  bool on_host = false;
  bool counts_operations = false;  ///< It gives its work as `num_ops`, which a replay does not time.
  std::optional<std::uint64_t> bytes;
  std::uint32_t peer = 0;
  std::uint64_t tag = 0;
  CollectiveShape::Kind collective = CollectiveShape::Kind::all_reduce;
  std::string group;  ///< Empty for all ranks.
  /// The ranks of each process group that a metadata node declares.
  std::map<std::string, std::vector<std::uint32_t>> declared_groups;

  /// As in `node 5 (ncclAllReduce)`.
  std::string label() const;
};

/// Reads one rank's file node by node, and validates each node on its own.
class ChakraReader {
 public:
  explicit ChakraReader(const std::filesystem::path& file);

  std::optional<ChakraNode> next();
  [[noreturn]] void reject(const ChakraNode& node, const std::string& why) const;

 private:
  struct Fields;

  std::string_view read_record();
  ChakraNode interpret(Fields fields) const;
  static void interpret_collective(const Fields& fields, std::uint64_t type, ChakraNode& node);

  BinaryFile file_;
  std::uint64_t nodes_read_ = 0;
  std::uint64_t group_members_ = 0;
};

/// The files of a trace by their rank. `input` is their folder, or what their paths have before `.RANK.et`.
/// A rank may have several files, if they are of different traces.
std::multimap<std::uint32_t, std::filesystem::path> find_chakra_files(const std::filesystem::path& input);

}  // namespace lightloom::workloads
