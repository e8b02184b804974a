#include "lightloom/models/devices/smart_pixel_store.hpp"

#include <algorithm>
#include <utility>

namespace lightloom::devices {

StagingStore::Chunks::iterator StagingStore::from(std::uint64_t address) {
  const auto after = chunks_.upper_bound(address);
  if (after == chunks_.begin()) return after;
  const auto before = std::prev(after);
  return before->first + before->second.data.size() > address ? before : after;
}

void StagingStore::erase(std::uint64_t address, std::uint64_t bytes) {
  for (auto chunk = from(address); chunk != chunks_.end() && chunk->first < address + bytes;) {
    bytes_ -= chunk->second.data.size();
    chunk = chunks_.erase(chunk);
  }
}

void StagingStore::clear() {
  chunks_.clear();
  unsent_.clear();
  bytes_ = 0;
}

void StagingStore::add(std::uint64_t address, std::span<const std::byte> data) {
  for (std::size_t done = 0; done < data.size(); done += chunk_bytes_) {
    const auto part = data.subspan(done, std::min<std::size_t>(chunk_bytes_, data.size() - done));
    chunks_[address + done].data.assign(part.begin(), part.end());
    unsent_.push(address + done);
  }
  bytes_ += data.size();
}

std::optional<std::uint32_t> StagingStore::send_next() {
  while (!unsent_.empty()) {
    const auto chunk = chunks_.find(unsent_.pop());
    if (chunk != chunks_.end() && !std::exchange(chunk->second.sent, true))
      return static_cast<std::uint32_t>(chunk->second.data.size());
  }
  return std::nullopt;
}

bool StagingStore::read(std::uint64_t address, std::span<std::byte> into,
                        std::vector<std::uint32_t>& late_chunks) {
  const auto first = from(address);
  auto last = first;
  for (std::size_t done = 0; done < into.size(); ++last) {
    if (last == chunks_.end() || last->first > address + done) return false;
    const auto rest = std::span(last->second.data).subspan(address + done - last->first);
    const std::size_t bytes = std::min(rest.size(), into.size() - done);
    std::copy_n(rest.data(), bytes, into.data() + done);
    done += bytes;
  }
  for (auto chunk = first; chunk != last; ++chunk) {
    if (!std::exchange(chunk->second.sent, true))
      late_chunks.push_back(static_cast<std::uint32_t>(chunk->second.data.size()));
  }
  return true;
}

}  // namespace lightloom::devices
