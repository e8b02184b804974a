#include "lightloom/platforms/workloads/traces/chakra_reader.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {

// The numbers are those of Chakra's schema, et_def.proto.
namespace chakra {

using protozero::pbf_wire_type;
using protozero::tag_and_type;

constexpr std::uint32_t max_ranks = 1 << 24;
constexpr std::uint64_t max_record_mib = 16;
// These bound what a record grows into, because one or two bytes can encode each item.
constexpr std::size_t max_attributes = 4096;
constexpr std::size_t max_dependencies = 1 << 20;
constexpr std::size_t max_group_values = 1 << 20;
constexpr std::uint64_t max_group_values_per_file = 1 << 24;

/// Thrown where the file's name is not known.
struct OverLimit : std::exception {
  OverLimit(std::size_t most, const char* of_what) : limit(most), items(of_what) {}

  std::size_t limit;
  const char* items;
};

enum NodeType : std::uint8_t { metadata = 1, memory_load, memory_store, compute, send, receive, collective };
constexpr std::int64_t barrier = 9;

constexpr std::uint32_t varint(std::uint32_t field) { return tag_and_type(field, pbf_wire_type::varint); }
constexpr std::uint32_t delimited(std::uint32_t field) {
  return tag_and_type(field, pbf_wire_type::length_delimited);
}

inline protozero::pbf_reader message_in(std::string_view record) { return {record.data(), record.size()}; }

/// Writers differ in which integer type they give an attribute, so all are read alike.
struct Attribute {
  explicit Attribute(protozero::pbf_reader message) {
    while (message.next()) {
      switch (message.tag_and_type()) {
        case delimited(1):
          name = message.get_string();
          break;
        case delimited(29):
          text = message.get_string();
          break;
        case varint(7):
        case varint(9):
        case varint(11):
        case varint(13):
        case varint(27):
          integer = message.get_int64();
          break;
        case varint(15):
        case varint(17):
          integer = message.get_sint64();
          break;
        case tag_and_type(19, pbf_wire_type::fixed32):
          integer = message.get_fixed32();
          break;
        case tag_and_type(23, pbf_wire_type::fixed32):
          integer = message.get_sfixed32();
          break;
        case tag_and_type(21, pbf_wire_type::fixed64):
        case tag_and_type(25, pbf_wire_type::fixed64):
          integer = message.get_sfixed64();
          break;
        default:
          message.skip();
      }
    }
  }

  std::string name;
  std::string text;
  std::optional<std::int64_t> integer;
};

inline void append_ids(protozero::pbf_reader& message, std::vector<std::uint64_t>& ids) {
  const auto append = [&ids](std::uint64_t id) {
    if (ids.size() == max_dependencies) throw OverLimit(max_dependencies, "dependencies of one kind");
    ids.push_back(id);
  };
  if (message.wire_type() == pbf_wire_type::varint) return append(message.get_uint64());
  for (const std::uint64_t id : message.get_packed_uint64()) append(id);
}

/// PyTorch records its process groups as a JSON list inside the text of a node's inputs. Other metadata has
/// none.
inline std::map<std::string, std::vector<std::uint32_t>> groups_declared_in(std::string_view inputs) {
  const std::size_t first = inputs.find("[{");
  const std::size_t last = inputs.rfind("}]");
  if (first == std::string_view::npos || last == std::string_view::npos || last < first) return {};
  std::map<std::string, std::vector<std::uint32_t>> groups;
  const std::string_view text = inputs.substr(first, last + 2 - first);
  std::size_t values = 0;
  const auto count_values = [&values](std::size_t more) {
    values += more;
    if (values > max_group_values) throw OverLimit(max_group_values, "values in its process groups");
  };
  count_values(
      std::ranges::count_if(text, [](char mark) { return mark == ',' || mark == '[' || mark == '{'; }));
  // Copying or printing a JSON value recurses, so a deeply nested one would overflow the stack.
  const nlohmann::json list = nlohmann::json::parse(text, nullptr, false);
  if (!list.is_array()) return {};
  for (const nlohmann::json& group : list) {
    if (!group.contains("pg_name") || !group.contains("ranks")) continue;
    const nlohmann::json& name = group["pg_name"];
    if (name.is_structured()) continue;
    auto ranks = group["ranks"].get<std::vector<std::uint32_t>>();
    // The default group lists no ranks.
    if (ranks.empty()) {
      const std::size_t size = group.value("group_size", 0U);
      count_values(size);
      ranks.resize(size);
      std::iota(ranks.begin(), ranks.end(), 0);
    }
    groups[name.is_string() ? name.get<std::string>() : name.dump()] = std::move(ranks);
  }
  return groups;
}

}  // namespace chakra

struct ChakraReader::Fields {
  explicit Fields(protozero::pbf_reader message) {
    using chakra::delimited;
    using chakra::varint;
    while (message.next()) {
      switch (message.tag_and_type()) {
        case varint(1):
          node.id = message.get_uint64();
          break;
        case delimited(2):
          node.name = message.get_string();
          break;
        case varint(3):
          type = message.get_int64();
          break;
        case varint(4):
        case delimited(4):
          chakra::append_ids(message, node.control_dependencies);
          break;
        case varint(5):
        case delimited(5):
          chakra::append_ids(message, node.data_dependencies);
          break;
        case varint(7):
          node.duration_us = message.get_uint64();
          break;
        case delimited(8):
          inputs = message.get_message();
          break;
        case delimited(10):
          if (attributes.size() == chakra::max_attributes)
            throw chakra::OverLimit(chakra::max_attributes, "attributes");
          attributes.emplace_back(message.get_message());
          break;
        default:
          message.skip();
      }
    }
  }

  std::optional<std::int64_t> integer(std::string_view name) const {
    const auto found = std::ranges::find(attributes, name, &chakra::Attribute::name);
    return found != attributes.end() ? found->integer : std::nullopt;
  }

  ChakraNode node;
  std::int64_t type = 0;
  protozero::pbf_reader inputs;
  std::vector<chakra::Attribute> attributes;
};

std::string ChakraNode::label() const {
  std::string shown = name.substr(0, 40);
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown.empty() ? fmt::format("node {}", id) : fmt::format("node {} ({})", id, shown);
}

ChakraReader::ChakraReader(const std::filesystem::path& file) : file_(file) {
  if (file_.at_end()) scenario::refuse("{} is empty", file_.name());
  // The first record is the file's metadata, which has only delimited fields. A node also has varints.
  try {
    for (protozero::pbf_reader metadata = chakra::message_in(read_record()); metadata.next();
         metadata.skip()) {
      if (metadata.wire_type() != protozero::pbf_wire_type::length_delimited) throw protozero::exception();
    }
  } catch (const protozero::exception&) {
    scenario::refuse("{} is not a Chakra execution trace: it must begin with a GlobalMetadata message",
                     file_.name());
  }
}

std::string_view ChakraReader::read_record() {
  const std::string what = nodes_read_ == 0 ? "its metadata or first node"
                                            : fmt::format("the record after its first {} nodes", nodes_read_);
  std::string length;
  do {
    length += file_.read(1, what);
  } while ((length.back() & 0x80) != 0 && length.size() < protozero::max_varint_length);
  const char* start = length.data();
  const std::uint64_t bytes = protozero::decode_varint(&start, start + length.size());
  if (bytes > chakra::max_record_mib << 20) {
    scenario::refuse("{}: {} has {} bytes, and the limit is {} MiB; is it a Chakra execution trace?",
                     file_.name(), what, bytes, chakra::max_record_mib);
  }
  return file_.read(bytes, what);
}

std::optional<ChakraNode> ChakraReader::next() {
  if (file_.at_end()) return std::nullopt;
  try {
    ChakraNode node = interpret(Fields(chakra::message_in(read_record())));
    for (const auto& [name, ranks] : node.declared_groups) group_members_ += ranks.size();
    if (group_members_ > chakra::max_group_values_per_file)
      reject(node, fmt::format("exceeds the limit of {} ranks in all the process groups of a file",
                               chakra::max_group_values_per_file));
    ++nodes_read_;
    return node;
  } catch (const chakra::OverLimit& over) {
    scenario::refuse("{}: the record after its first {} nodes has more than the limit of {} {}", file_.name(),
                     nodes_read_, over.limit, over.items);
  } catch (const protozero::exception&) {
    scenario::refuse("{} is damaged: the record after its first {} nodes is not a protobuf message",
                     file_.name(), nodes_read_);
  } catch (const nlohmann::json::exception&) {
    scenario::refuse("{}: the ranks of a process group must be a list of numbers", file_.name());
  }
}

ChakraNode ChakraReader::interpret(Fields fields) const {
  ChakraNode node = std::move(fields.node);
  const auto required = [&](std::string_view name, std::int64_t limit) {
    const std::optional<std::int64_t> value = fields.integer(name);
    if (!value) reject(node, fmt::format("has no integer attribute {}", name));
    if (*value < 0 || *value >= limit)
      reject(node, fmt::format("has {} = {}, which is out of range", name, *value));
    return static_cast<std::uint64_t>(*value);
  };
  constexpr std::int64_t max_bytes = std::int64_t{1} << 40;
  node.on_host = fields.integer("is_cpu_op").value_or(0) != 0;
  // A trace from PyTorch has a host node for each call of its communication library, and a device node for
  // the communication itself.
  const bool is_library_call = node.on_host && !fields.integer("comm_size") && !fields.integer("comm_type");
  if (fields.type < chakra::metadata || fields.type > chakra::collective) {
    reject(node, fmt::format("has the unknown node type {}", fields.type));
  } else if (fields.type == chakra::metadata) {
    if (fields.inputs.next(1, protozero::pbf_wire_type::length_delimited))
      node.declared_groups = chakra::groups_declared_in(fields.inputs.get_string());
  } else if (fields.type <= chakra::compute || is_library_call) {
    node.kind = ChakraNode::Kind::compute;
    node.counts_operations = fields.integer("num_ops").value_or(0) > 0;
  } else if (fields.type == chakra::collective) {
    const std::uint64_t type = required("comm_type", chakra::barrier + 1);
    node.bytes = type == chakra::barrier ? 1 : required("comm_size", max_bytes);
    interpret_collective(fields, type, node);
  } else {
    const bool sends = fields.type == chakra::send;
    node.kind = sends ? ChakraNode::Kind::send : ChakraNode::Kind::receive;
    node.peer = static_cast<std::uint32_t>(required(sends ? "comm_dst" : "comm_src", chakra::max_ranks));
    node.tag = fields.integer("comm_tag").value_or(0);
    if (sends || fields.integer("comm_size")) node.bytes = required("comm_size", max_bytes);
  }
  return node;
}

// A barrier is an all-reduce of one byte.
void ChakraReader::interpret_collective(const Fields& fields, std::uint64_t type, ChakraNode& node) {
  using enum CollectiveShape::Kind;
  constexpr std::array kinds{all_reduce, reduce,     all_gather,     gather,         scatter,
                             broadcast,  all_to_all, reduce_scatter, reduce_scatter, all_reduce};
  node.kind = ChakraNode::Kind::collective;
  node.collective = kinds.at(type);
  const auto group = std::ranges::find(fields.attributes, "pg_name", &chakra::Attribute::name);
  if (group != fields.attributes.end())
    node.group = group->integer ? std::to_string(*group->integer) : group->text;
}

void ChakraReader::reject(const ChakraNode& node, const std::string& why) const {
  scenario::refuse("{}: {} {}", file_.name(), node.label(), why);
}

std::multimap<std::uint32_t, std::filesystem::path> find_chakra_files(const std::filesystem::path& input) {
  std::error_code absent;
  const bool is_folder = is_directory(input, absent);
  const std::filesystem::path folder = is_folder ? input : input.parent_path();
  std::string prefix = is_folder ? "" : input.filename().string();
  if (prefix.ends_with('.')) prefix.pop_back();
  std::multimap<std::uint32_t, std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, absent)) {
    const auto extension_of = [](const std::filesystem::path& name) {
      return scenario::lower_case(name.extension().string());
    };
    std::filesystem::path name = entry.path().filename();
    if (extension_of(name) == ".gz" || extension_of(name) == ".bz2") name = name.stem();
    // A name that starts with a dot is hidden, as are the ._ files that macOS leaves beside copies.
    if (extension_of(name) != ".et" || name.string().starts_with('.')) continue;
    const std::string stem = name.stem().string();
    const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
    const std::string_view before = std::string_view(stem).substr(0, digits);
    const std::optional<std::uint32_t> rank = scenario::parse_index(stem.substr(digits), chakra::max_ranks);
    if (rank && (is_folder || before == prefix || before == prefix + "."))
      files.emplace(*rank, folder / entry.path().filename());
  }
  return files;
}

}  // namespace lightloom::workloads
