#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "lightloom/kernels/comm/bsp_records.hpp"
#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::comm {

/// One node's measurements of one superstep. Times are readings of the node's cycle counter.
struct BspSuperstep {
  hal::Cycles began = 0;
  hal::Cycles entered = 0;  ///< When the node called `sync`.
  hal::Cycles arrived = 0;  ///< When the last message reached the node or its buffer in the fabric.
  hal::Cycles passed = 0;   ///< When the barrier completed.
  hal::Cycles resumed = 0;
  hal::Cycles waited = 0;  ///< Time spent before `entered` waiting for the previous superstep's data.
  std::uint32_t sent_bytes = 0;
  std::uint32_t late_bytes = 0;  ///< Bytes that left the host during the sync.
  std::uint32_t received_bytes = 0;
  std::uint32_t streamed_bytes = 0;  ///< Bytes that had not reached the host when the sync ended.
};

/// The BSP library's buffers, which are part of a job. workloads::reserve_bsp allocates them.
struct BspBuffers {
  hal::Array<std::byte> outbox;
  hal::Array<std::uint64_t> order;  ///< One entry per record that the outbox can hold.
  hal::Array<std::byte> batches;    ///< As large as the outbox.
  hal::Array<std::byte> inbox;
  hal::Array<BspSuperstep> log;
  std::uint32_t supersteps = 0;  ///< Completed so far.
};

/// Bulk-synchronous programming in the style of BSPlib, on the message service of any fabric. Every operation
/// takes effect at the next `sync`, which every node must call equally often. See docs/reference/bsp.md.
class Bsp {
 public:
  /// A handle to the area that each node shared at the same point in the program.
  template <class T>
  struct Shared {
    std::uint16_t area = 0;
  };

  /// The bytes stay in the inbox until the next sync, and the kernel may overwrite them.
  struct Message {
    std::uint32_t source = 0;
    std::uint32_t tag = 0;
    std::span<std::byte> bytes;

    template <class T>
    std::span<T> as() const {
      return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
    }
  };

  static constexpr std::size_t max_areas = 8;
  [[deprecated("use max_areas")]] static constexpr auto most_areas = max_areas;

  Bsp(rt::Task& task, BspBuffers& buffers);

  rt::Task& task() const { return messenger_.task(); }
  std::uint32_t node() const { return messenger_.node(); }
  std::uint32_t nodes() const { return messenger_.nodes(); }

  /// Registers an area for puts and gets. All nodes must share in the same order; addresses and sizes may
  /// differ.
  template <class T, std::size_t Extent>
  Shared<T> share(std::span<T, Extent> area) {
    return {add_area(std::as_writable_bytes(area))};
  }
  /// Deregisters the most recently shared area.
  void unshare() { area_count_ -= area_count_ > 0 ? 1 : 0; }

  /// Copies `data` now, and writes it to the destination's area starting at `index`.
  template <class T>
  void put(std::uint32_t destination, std::type_identity_t<std::span<const T>> data, Shared<T> to,
           std::uint32_t index) {
    append({BspRecord::Kind::put, to.area, destination, offset(index, sizeof(T))}, std::as_bytes(data));
  }

  /// Fills `into` from the source's area, which is read before any put or get of this superstep is written.
  template <class T>
  void get(std::uint32_t source, Shared<T> from, std::uint32_t index,
           std::type_identity_t<std::span<T>> into) {
    append_range({BspRecord::Kind::get, from.area, source, offset(index, sizeof(T))}, std::as_bytes(into));
  }

  /// Copies `data` now. The destination can `receive` it in the next superstep.
  template <class T, std::size_t Extent>
  void send(std::uint32_t destination, std::uint32_t tag, std::span<T, Extent> data) {
    append({BspRecord::Kind::send, 0, destination, tag}, std::as_bytes(data));
  }

  /// Starts copying data to this node's smart-pixel array in the background. Data that does not fit stays in
  /// host memory. Staged data must be staged again after it changes.
  template <class T, std::size_t Extent>
  Messenger::Operation stage(std::span<T, Extent> data) {
    return messenger_.stage(std::as_bytes(data));
  }
  /// Releases all staged data from the array.
  Messenger::Operation unstage() { return messenger_.unstage(); }

  /// A zero-copy `send`: the data must not change until the sync ends, and must not lie in the inbox. The
  /// staged part is sent from the array, and the rest from the host.
  template <class T, std::size_t Extent>
  void send_staged(std::uint32_t destination, std::uint32_t tag, std::span<T, Extent> data) {
    if (tag == batch_tag) return send(destination, tag, data);
    append_range({BspRecord::Kind::staged, 0, destination, tag}, std::as_bytes(data));
  }

  /// Ends the superstep. If all nodes used only `send_staged`, the sync returns once messages totalling
  /// `first_bytes` are in memory, and the rest stream from the array in the background.
  rt::Routine sync(std::uint64_t first_bytes = ~std::uint64_t{0});

  /// The number of messages from the previous superstep that have not been received.
  std::uint32_t messages() const { return messages_left_; }
  /// Receives the next message, waiting if it is still streaming from the array. The order is unspecified.
  rt::Routine receive(Message& message);

 private:
  static std::uint32_t offset(std::uint32_t index, std::size_t size);
  std::uint16_t add_area(std::span<std::byte> area);
  void append(BspRecord record, std::span<const std::byte> data);
  void append_range(BspRecord record, std::span<const std::byte> range);
  void copy(std::byte* to, std::span<const std::byte> from);
  void abort(hal::Abort reason);
  std::uint32_t read(hal::Register source);

  /// Sends and empties the outbox, and points `reader` at the incoming messages.
  rt::Routine exchange(std::span<std::byte> inbox, InboxReader& reader);
  rt::Routine post_outbox();
  std::span<std::uint64_t> order_outbox();
  rt::Routine await_messages(std::uint32_t count);
  std::byte* answer_gets(InboxReader reader);
  void apply(InboxReader reader);
  std::span<std::byte> part_of_area(const BspRecord& record, std::uint32_t bytes);

  Messenger messenger_;
  BspBuffers& buffers_;
  std::array<std::span<std::byte>, max_areas> areas_;
  std::size_t area_count_ = 0;
  std::size_t outbox_used_ = 0;
  std::size_t records_ = 0;
  std::uint8_t vote_ = 0;
  InboxReader reader_;
  std::uint32_t inbox_messages_ = 0;
  std::uint32_t messages_left_ = 0;
  BspSuperstep step_;
};

}  // namespace lightloom::comm
