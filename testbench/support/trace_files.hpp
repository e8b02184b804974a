#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Writers of the field's trace formats. They follow the formats' own definitions, and share no code with the
// readers.
namespace lightloom::testbench {

/// A node of a Chakra execution trace. The enumerations are those of et_def.proto.
struct ChakraRecord {
  enum Type : std::uint8_t { metadata = 1, compute = 4, send = 5, receive = 6, collective = 7 };
  enum Collective : std::uint8_t { all_reduce = 0, all_gather = 2, broadcast = 5, barrier = 9 };
  using Ids = std::vector<std::uint64_t>;

  std::uint64_t id = 0;
  int type = compute;
  Ids data_dependencies;
  std::map<std::string, std::int64_t> integers;
  std::uint64_t duration_us = 0;
  std::string group;
  std::string inputs;
  Ids control_dependencies;
};
using ChakraRank = std::vector<ChakraRecord>;

ChakraRecord chakra_compute(std::uint64_t id, std::uint64_t duration_us, ChakraRecord::Ids after = {});
ChakraRecord chakra_send(std::uint64_t id, std::int64_t to, std::int64_t bytes, ChakraRecord::Ids after = {});
ChakraRecord chakra_receive(std::uint64_t id, std::int64_t from, std::int64_t bytes,
                            ChakraRecord::Ids after = {});
ChakraRecord chakra_collective(std::uint64_t id, std::int64_t kind, std::int64_t bytes,
                               ChakraRecord::Ids after = {});
std::string chakra_bytes(const ChakraRank& nodes);
/// Replaces `folder` in the scratch folder with one that holds trace.0.et, trace.1.et and so on.
void write_chakra_trace(const std::string& folder, const std::vector<ChakraRank>& ranks);

struct NetracePacket {
  static constexpr std::uint8_t read_request = 1;   ///< 8 bytes.
  static constexpr std::uint8_t read_response = 2;  ///< 72 bytes.

  std::uint64_t cycle = 0;
  std::uint32_t id = 0;
  std::uint8_t type = read_request;
  std::uint8_t source = 0;
  std::uint8_t destination = 0;
  std::vector<std::uint32_t> dependents;
};
struct NetraceRegion {
  std::uint64_t cycles = 0;
  std::vector<NetracePacket> packets;
};

std::string netrace_bytes(std::uint8_t nodes, const std::vector<NetraceRegion>& regions);

std::string bzip2_of(const std::string& bytes);
std::string gzip_of(const std::string& bytes);

}  // namespace lightloom::testbench
