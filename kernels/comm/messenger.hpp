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

 private:
  rt::Routine post(std::uint32_t command, std::uint32_t peer, std::span<const std::byte> data,
                   std::uint32_t tag);

  rt::Task& task_;
  std::uint32_t node_;
  std::uint32_t nodes_;
};

}  // namespace lightloom::comm
