#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "lightloom/kernels/hal/registers.hpp"

namespace lightloom::comm {

/// One BSP operation, in an outbox or a batch. Its data follows, padded to 8 bytes.
struct BspRecord {
  enum class Kind : std::uint16_t { send, put, get, reply, staged };

  Kind kind = Kind::send;
  std::uint16_t area = 0;
  std::uint32_t peer = 0;
  std::uint32_t place = 0;  ///< A send's tag, an offset in an area, or a reply's address.
  std::uint32_t bytes = 0;

  std::size_t stride() const { return sizeof(BspRecord) + static_cast<std::size_t>(hal::padded(bytes)); }

  /// The payload of a get or a staged send: a range of the caller's memory.
  struct Range {
    std::uint32_t address = 0;
    std::uint32_t bytes = 0;
  };
};

/// The tag of a message that combines all of a superstep's records for one node.
inline constexpr std::uint32_t batch_tag = 0xffff'ffff;

template <class T>
T load_from(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

/// Iterates over the records of an inbox. A message that is not a batch is read as one send.
class InboxReader {
 public:
  struct Entry {
    BspRecord record;  ///< `peer` is the source node.
    std::span<std::byte> data;
  };

  InboxReader() = default;
  InboxReader(std::byte* inbox, std::uint32_t messages)
      : position_(inbox), batch_end_(inbox), messages_(messages) {}

  bool done() const { return messages_read_ == messages_ && position_ >= batch_end_; }
  /// The number of messages that must have arrived before `next` is called.
  std::uint32_t needs() const { return position_ < batch_end_ ? messages_read_ : messages_read_ + 1; }
  std::byte* position() const { return position_; }

  Entry next() {
    if (position_ >= batch_end_) {
      const auto envelope = load_from<hal::Envelope>(take(sizeof(hal::Envelope)).data());
      ++messages_read_;
      source_ = envelope.source;
      if (envelope.tag != batch_tag)
        return {{BspRecord::Kind::send, 0, source_, envelope.tag, envelope.bytes}, take(envelope.bytes)};
      batch_end_ = position_ + envelope.bytes;
    }
    auto record = load_from<BspRecord>(take(sizeof(BspRecord)).data());
    record.peer = source_;
    return {record, take(record.bytes)};
  }

 private:
  std::span<std::byte> take(std::size_t bytes) {
    const std::span<std::byte> taken(position_, bytes);
    position_ += hal::padded(bytes);
    return taken;
  }

  std::byte* position_ = nullptr;
  std::byte* batch_end_ = nullptr;
  std::uint32_t messages_ = 0;
  std::uint32_t messages_read_ = 0;
  std::uint32_t source_ = 0;
};

}  // namespace lightloom::comm
