#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/rt/routine.hpp"

namespace lightloom::comm {

/// The message service's driver for one task. Buffers must be in the node's memory: in the job's arrays or in
/// a routine's local variables. Messages between two nodes arrive in the order sent.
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

  /// Starts a send. The data must not change until `flush`.
  template <class T, std::size_t Extent>
  rt::Routine post_send(std::uint32_t destination, std::span<T, Extent> data, std::uint32_t tag = 0) {
    return post(hal::command::send, destination, std::as_bytes(data), tag);
  }

  /// Posts a buffer for the next message from `source`. A message longer than the buffer is a fault.
  template <class T, std::size_t Extent>
  rt::Routine post_receive(std::uint32_t source, std::span<T, Extent> buffer) {
    return post(hal::command::receive, source, std::as_writable_bytes(buffer), 0);
  }

  /// Waits until all posted sends and receives have finished with their buffers.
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

  /// Waits for a message with `tag` that is the next from its source and has no receive posted.
  rt::Routine probe(std::uint32_t tag, Arrival& arrival);

  /// Waits until every node has entered the barrier. Outstanding messages are not waited for.
  rt::Routine barrier();

  // The exchange primitives that Bsp uses. Each node calls open_inbox, post_to_inbox, then exchange.

  /// Starts copying data to the fabric's buffer for this node, if the fabric has one.
  rt::Routine stage(std::span<const std::byte> data) { return issue_command(hal::command::stage, data); }
  rt::Routine unstage() { return issue_command(hal::command::unstage, {}); }
  /// `inbox` must be aligned to 8 bytes. Each message in it is preceded by a hal::Envelope.
  rt::Routine open_inbox(std::span<std::byte> inbox) {
    return issue_command(hal::command::open_inbox, inbox);
  }
  /// The data must not change until `exchange` ends.
  rt::Routine post_to_inbox(std::uint32_t destination, std::span<const std::byte> data, std::uint32_t tag,
                            bool staged) {
    return post(staged ? hal::command::post_staged : hal::command::post, destination, data, tag);
  }
  /// Waits until every node's posted messages have reached their destinations or the destinations' buffers.
  rt::Routine exchange(std::uint8_t vote);
  /// Waits until the first `messages` messages of the inbox are completely in memory.
  rt::Routine await_inbox(std::uint32_t messages);

 private:
  rt::Routine issue_command(std::uint32_t command, std::span<const std::byte> data);
  rt::Routine post(std::uint32_t command, std::uint32_t peer, std::span<const std::byte> data,
                   std::uint32_t tag);

  rt::Task& task_;
  std::uint32_t node_;
  std::uint32_t nodes_;
};

}  // namespace lightloom::comm
