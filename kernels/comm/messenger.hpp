#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::comm {

/// The driver of the message service, for one task of a node. Buffers lie in the node's memory: in its job's
/// arrays or among a routine's local variables. Messages between two nodes arrive in the order sent.
class Messenger {
 public:
  struct Arrival {
    std::uint32_t source = 0;
    std::uint32_t bytes = 0;
  };

  explicit Messenger(rt::Task& task);

  rt::Task& task() const { return task_; }
  std::uint32_t node() const { return node_; }
  std::uint32_t nodes() const { return nodes_; }

  /// Starts a send. The data must stay as it is until `flush`.
  template <class T, std::size_t Extent>
  rt::Routine post_send(std::uint32_t destination, std::span<T, Extent> data, std::uint32_t tag = 0) {
    return post(hal::command::send, destination, std::as_bytes(data), tag);
  }

  /// Gives the next message from `source` a place. A message longer than the buffer is a fault.
  template <class T, std::size_t Extent>
  rt::Routine post_receive(std::uint32_t source, std::span<T, Extent> buffer) {
    return post(hal::command::receive, source, std::as_writable_bytes(buffer), 0);
  }

  /// Waits until the posted sends have left their buffers and the posted receives have filled theirs.
  rt::Routine flush();
  /// Waits for the posted receives only.
  rt::Routine flush_receives();

  template <class T, std::size_t Extent>
  rt::Routine send(std::uint32_t destination, std::span<T, Extent> data, std::uint32_t tag = 0) {
    co_await post_send(destination, data, tag);
    co_await flush();
  }

  template <class T, std::size_t Extent>
  rt::Routine receive(std::uint32_t source, std::span<T, Extent> buffer) {
    co_await post_receive(source, buffer);
    co_await flush_receives();
  }

  /// Waits for a message with `tag` that is the next from its source and has no place yet.
  rt::Routine probe(std::uint32_t tag, Arrival& arrival);

  /// Waits until every node has called it. It does not wait for messages.
  rt::Routine barrier();

  // Exchanges, on which Bsp is built. Every node opens its inbox, posts to others' inboxes, and exchanges.

  /// Starts to copy data to the fabric's buffer for this node, if it has one.
  rt::Routine stage(std::span<const std::byte> data) { return order(hal::command::stage, data); }
  rt::Routine unstage() { return order(hal::command::unstage, {}); }
  /// `inbox` is aligned to 8 bytes. Each message lands in it after a hal::Envelope.
  rt::Routine open_inbox(std::span<std::byte> inbox) { return order(hal::command::open_inbox, inbox); }
  /// The data must stay as it is until `exchange` ends.
  rt::Routine post_to_inbox(std::uint32_t destination, std::span<const std::byte> data, std::uint32_t tag,
                            bool staged) {
    return post(staged ? hal::command::post_staged : hal::command::post, destination, data, tag);
  }
  /// Waits until all that every node posted has reached its destination, or the destination's buffer.
  rt::Routine exchange(std::uint8_t vote);
  /// Waits until the first `messages` of the inbox are whole in memory.
  rt::Routine await_inbox(std::uint32_t messages);

 private:
  rt::Routine order(std::uint32_t command, std::span<const std::byte> data);
  rt::Routine post(std::uint32_t command, std::uint32_t peer, std::span<const std::byte> data,
                   std::uint32_t tag);

  rt::Task& task_;
  std::uint32_t node_;
  std::uint32_t nodes_;
};

}  // namespace lightloom::comm
