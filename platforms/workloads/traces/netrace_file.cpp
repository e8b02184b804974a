#include "lightloom/platforms/workloads/traces/netrace_file.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>
#include <utility>

#include <boost/endian/arithmetic.hpp>

namespace lightloom::workloads {
namespace netrace {

using boost::endian::little_uint32_t;
using boost::endian::little_uint64_t;

struct Signature {
  little_uint32_t magic, version;
};
struct Header {
  std::array<char, 30> benchmark;
  std::uint8_t nodes, padding;
  little_uint64_t cycles, packets;
  little_uint32_t notes_bytes, regions;
  little_uint64_t reserved;
};
struct Region {
  little_uint64_t offset, cycles, packets;
};
struct Packet {
  little_uint64_t cycle;
  little_uint32_t id, address;
  std::uint8_t type, source, destination, node_types, dependents;
};
static_assert(sizeof(Header) == 64 && sizeof(Region) == 24 && sizeof(Packet) == 21);

constexpr std::uint32_t magic = 0x484a'5455;
constexpr std::uint32_t max_notes_mib = 1;
constexpr std::uint32_t max_regions = 1 << 16;
/// A real trace has about as many open dependencies as its cores have cache misses in progress.
constexpr std::uint64_t max_open_dependencies = 1 << 20;

template <class Record>
Record read(BinaryFile& file, std::string_view what) {
  Record record;
  const std::string_view bytes = file.read(sizeof record, what);
  std::memcpy(&record, bytes.data(), bytes.size());
  return record;
}

/// A packet has a header of 8 bytes, and some types also a cache line. Returns 0 for an unknown type.
inline std::uint32_t bytes_of_type(std::uint8_t type) {
  constexpr std::array control{1, 5, 13, 14, 15, 25, 27, 28, 29};
  constexpr std::array data{2, 3, 4, 6, 16, 30};
  if (std::ranges::count(control, type) > 0) return 8;
  return std::ranges::count(data, type) > 0 ? 72 : 0;
}

}  // namespace netrace

NetraceFile::NetraceFile(std::filesystem::path file, const Config& config,
                         const scenario::FabricDesign& fabric)
    : path_(std::move(file)), config_(config) {
  read_header();
  if (nodes_ > fabric.nodes())
    scenario::refuse("{} has {} nodes, and {} has only {}", file_->name(), nodes_, fabric.title(),
                     fabric.nodes());
  if (packets_ == 0)
    scenario::refuse("{} has no packets{}", file_->name(), config_.region ? " in that region" : "");
  for (std::uint64_t number = 0; const std::optional<ReplayRow> row = read_packet(); ++number) {
    if (row->after.empty()) {
      first_rows_ = number + 1;
    } else {
      reach_ = std::max(reach_, number - row->after.back());
    }
  }
  // Reading to the end also makes the decompressor check the last block.
  if (!config_.region && !file_->at_end())
    scenario::refuse("{} has more than the {} packets that its header gives", file_->name(), packets_);
}

void NetraceFile::read_header() {
  BinaryFile& file = file_.emplace(path_);
  const auto signature = netrace::read<netrace::Signature>(file, "its header");
  if (signature.magic != netrace::magic)
    scenario::refuse("{} is not a Netrace file; if it is compressed, its name must end in .bz2 or .gz",
                     file.name());
  if (const auto version = std::bit_cast<float>(signature.version.value()); version != 1)
    scenario::refuse("{} is version {} of the Netrace format, and Lightloom reads version 1", file.name(),
                     version);
  const auto header = netrace::read<netrace::Header>(file, "its header");
  benchmark_.assign(
      header.benchmark.begin(),
      std::ranges::find_if(header.benchmark, [](unsigned char letter) { return std::isprint(letter) == 0; }));
  nodes_ = header.nodes;
  regions_ = header.regions;
  packets_ = header.packets;
  packets_read_ = latest_cycle_ = first_cycle_ = 0;
  highest_id_ = 0;
  awaited_.clear();
  open_dependencies_ = 0;
  if (header.notes_bytes > netrace::max_notes_mib << 20)
    scenario::refuse("{} has {} bytes of notes, and the limit is {} MiB", file.name(),
                     header.notes_bytes.value(), netrace::max_notes_mib);
  if (regions_ > netrace::max_regions)
    scenario::refuse("{} has {} regions, and the limit is {}", file.name(), regions_, netrace::max_regions);
  file.skip(header.notes_bytes, "its notes");
  select_region();
}

void NetraceFile::select_region() {
  if (config_.region >= regions_) {
    scenario::refuse("{} has no region {}: it has {}, numbered from 0", file_->name(), *config_.region,
                     regions_);
  }
  std::uint64_t offset = 0;
  for (std::uint32_t index = 0; index < regions_; ++index) {
    const auto region = netrace::read<netrace::Region>(*file_, "its table of regions");
    if (index < config_.region.value_or(0)) first_cycle_ += region.cycles;
    if (index != config_.region) continue;
    offset = region.offset;
    packets_ = region.packets;
  }
  file_->skip(offset, "an earlier region");
}

std::optional<ReplayRow> NetraceFile::read_packet() {
  if (packets_read_ == packets_) return std::nullopt;
  if (file_->at_end())
    scenario::refuse("{} is truncated: it ends after {} of its {} packets", file_->name(), packets_read_,
                     packets_);
  const auto packet = netrace::read<netrace::Packet>(*file_, "a packet");
  const auto reject = [&](const std::string& why) {
    scenario::refuse("{}: packet {} {}", file_->name(), packet.id.value(), why);
  };
  ReplayRow row{.source = packet.source,
                .destination = packet.destination,
                .bytes = netrace::bytes_of_type(packet.type),
                .tag = packet.type,
                .line = packet.id};
  if (row.bytes == 0) reject(fmt::format("has the unknown type {}", packet.type));
  if (const core::NodeId node = std::max(row.source, row.destination); node >= nodes_)
    reject(fmt::format("names node {}, but the header gives {} nodes", node, nodes_));
  if (packet.cycle < latest_cycle_) reject("has an earlier cycle than the packet before it");
  latest_cycle_ = packet.cycle;
  const double time =
      static_cast<double>(std::max(latest_cycle_, first_cycle_) - first_cycle_) * config_.cycle_ps;
  if (time > static_cast<double>(ReplayRow::latest)) reject("would begin after the limit of 1e15 ns");
  row.time = static_cast<core::Time>(std::llround(time));
  highest_id_ = std::max<std::uint32_t>(highest_id_, packet.id);
  if (auto awaited = awaited_.extract(packet.id)) row.after = std::move(awaited.mapped());
  open_dependencies_ = open_dependencies_ - row.after.size() + packet.dependents;
  if (open_dependencies_ > netrace::max_open_dependencies)
    reject(fmt::format("exceeds the limit of {} dependencies whose waiting packets are still to come",
                       netrace::max_open_dependencies));
  for (unsigned index = 0; index < packet.dependents; ++index) {
    const std::uint32_t dependent = netrace::read<netrace::little_uint32_t>(*file_, "a packet");
    if (dependent <= highest_id_)
      reject(fmt::format(
          "must come before packet {}, which is not later in the file; that is a dependency cycle",
          dependent));
    awaited_[dependent].push_back(packets_read_);
  }
  ++packets_read_;
  return row;
}

std::string NetraceFile::description() const {
  const std::string part = config_.region ? fmt::format("region {} of {}", *config_.region, regions_)
                                          : fmt::format("{} region{}", regions_, regions_ == 1 ? "" : "s");
  return fmt::format("{} ({}) has {} packets among {} nodes, in {}", path_.string(), benchmark_, packets_,
                     nodes_, part);
}

void NetraceFile::open(std::uint64_t /*seed*/) {
  read_header();
  next_ = read_packet();
}

std::optional<ReplayRow> NetraceFile::next() {
  std::optional<ReplayRow> row = std::exchange(next_, read_packet());
  if (row && config_.causal && !row->after.empty()) row->time = 0;
  return row;
}

// At the timed pace no packet starts before its cycle, so reading by time alone is early enough.
core::Time NetraceFile::earliest_unread() const {
  return !next_ || (config_.causal && packets_read_ > first_rows_) ? core::never : next_->time;
}

}  // namespace lightloom::workloads
