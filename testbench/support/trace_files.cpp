#include "lightloom/testbench/support/trace_files.hpp"

#include <bit>
#include <utility>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {
namespace {

std::string with_length(const std::string& message) {
  std::string record;
  protozero::add_varint_to_buffer(&record, message.size());
  return record + message;
}

std::string encoded(const ChakraRecord& record) {
  std::string message;
  protozero::pbf_writer node(message);
  node.add_uint64(1, record.id);
  node.add_string(2, fmt::format("op{}", record.id));
  node.add_enum(3, record.type);
  node.add_packed_uint64(4, record.control_dependencies.begin(), record.control_dependencies.end());
  node.add_packed_uint64(5, record.data_dependencies.begin(), record.data_dependencies.end());
  node.add_uint64(7, record.duration_us);
  if (!record.inputs.empty()) protozero::pbf_writer(node, 8).add_string(1, record.inputs);
  for (const auto& [name, value] : record.integers) {
    protozero::pbf_writer attribute(node, 10);
    attribute.add_string(1, name);
    attribute.add_int64(name == "is_cpu_op" ? 27 : 9, value);
  }
  if (!record.group.empty()) {
    protozero::pbf_writer attribute(node, 10);
    attribute.add_string(1, "pg_name");
    attribute.add_string(29, record.group);
  }
  return message;
}

void append_little_endian(std::string& file, std::uint64_t value, unsigned bytes) {
  for (unsigned index = 0; index < bytes; ++index) file += static_cast<char>(value >> (8 * index));
}

void append_packet(std::string& file, const NetracePacket& packet) {
  append_little_endian(file, packet.cycle, 8);
  append_little_endian(file, packet.id, 4);
  append_little_endian(file, 0xbeef00, 4);  // The address.
  for (const std::uint8_t field : {packet.type, packet.source, packet.destination, std::uint8_t{0}})
    append_little_endian(file, field, 1);
  append_little_endian(file, packet.dependents.size(), 1);
  for (const std::uint32_t dependent : packet.dependents) append_little_endian(file, dependent, 4);
}

template <class Compressor>
std::string compressed(const Compressor& compressor, const std::string& bytes) {
  std::string file;
  boost::iostreams::filtering_ostream stream(compressor | boost::iostreams::back_inserter(file));
  stream << bytes;
  stream.reset();
  return file;
}

}  // namespace

ChakraRecord chakra_compute(std::uint64_t id, std::uint64_t duration_us, ChakraRecord::Ids after) {
  return {id, ChakraRecord::compute, std::move(after), {}, duration_us};
}

ChakraRecord chakra_send(std::uint64_t id, std::int64_t to, std::int64_t bytes, ChakraRecord::Ids after) {
  return {id, ChakraRecord::send, std::move(after), {{"comm_dst", to}, {"comm_size", bytes}}};
}

ChakraRecord chakra_receive(std::uint64_t id, std::int64_t from, std::int64_t bytes,
                            ChakraRecord::Ids after) {
  return {id, ChakraRecord::receive, std::move(after), {{"comm_src", from}, {"comm_size", bytes}}};
}

ChakraRecord chakra_collective(std::uint64_t id, std::int64_t kind, std::int64_t bytes,
                               ChakraRecord::Ids after) {
  return {id, ChakraRecord::collective, std::move(after), {{"comm_type", kind}, {"comm_size", bytes}}};
}

std::string chakra_bytes(const ChakraRank& nodes) {
  std::string metadata;
  protozero::pbf_writer(metadata).add_string(1, "0.0.4");
  std::string file = with_length(metadata);
  for (const ChakraRecord& node : nodes) file += with_length(encoded(node));
  return file;
}

void write_chakra_trace(const std::string& folder, const std::vector<ChakraRank>& ranks) {
  remove_all(scratch() / folder);
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    write_file(fmt::format("{}/trace.{}.et", folder, rank), chakra_bytes(ranks[rank]));
}

std::string netrace_bytes(std::uint8_t nodes, const std::vector<NetraceRegion>& regions) {
  std::string table;
  std::string packets;
  std::uint64_t cycles = 0;
  std::uint64_t count = 0;
  for (const NetraceRegion& region : regions) {
    for (const std::uint64_t field : {packets.size(), region.cycles, region.packets.size()})
      append_little_endian(table, field, 8);
    for (const NetracePacket& packet : region.packets) append_packet(packets, packet);
    cycles += region.cycles;
    count += region.packets.size();
  }
  const std::string notes = "written by a test";
  std::string file = "UTJH";
  append_little_endian(file, std::bit_cast<std::uint32_t>(1.0F), 4);
  file += std::string("sample").append(24, '\0');
  append_little_endian(file, nodes, 2);
  append_little_endian(file, cycles, 8);
  append_little_endian(file, count, 8);
  append_little_endian(file, notes.size() + 1, 4);
  append_little_endian(file, regions.size(), 4);
  append_little_endian(file, 0, 8);
  return file + notes + '\0' + table + packets;
}

std::string bzip2_of(const std::string& bytes) {
  return compressed(boost::iostreams::bzip2_compressor(), bytes);
}
std::string gzip_of(const std::string& bytes) {
  return compressed(boost::iostreams::gzip_compressor(), bytes);
}

}  // namespace lightloom::testbench
