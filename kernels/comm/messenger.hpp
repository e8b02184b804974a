#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/rt/routine.hpp"
#include "lightloom/kernels/rt/timeout.hpp"

namespace lightloom::comm {

enum class Status : std::uint8_t {
  ok,
  timed_out,  ///< Only from rt::within.
  link_down,  ///< Only after Messenger::report_errors.
};

/// The message service's driver for one task. Buffers must be in the node's memory: in the job's arrays or in
/// a routine's local variables. Several tasks may each have one, but only one task per node may use barriers
/// and exchanges.
class Messenger {
  enum class Completion : std::uint8_t { none, receives, transfers, found, barrier, inbox };

 public:
  struct Arrival {
    std::uint32_t source = 0;
    std::uint32_t bytes = 0;
  };

  /// A command and a wait for its completion, which happen when this is awaited.
  class [[nodiscard]] Operation {
   public:
    [[gnu::always_inline]] bool await_ready() { return messenger_->submit(*this); }
    void await_suspend(std::coroutine_handle<> /*frame*/) const {}
    Status await_resume() const { return status_; }
    /// For code that needs a coroutine, which drops the status.
    operator rt::Routine() const { return messenger_->as_routine(*this); }

   private:
    friend class Messenger;
    [[gnu::always_inline]] Operation(Messenger* messenger, std::uint32_t command, Completion completion,
                                     std::uint32_t peer = 0, std::span<const std::byte> data = {},
                                     std::uint32_t tag = 0)
        : messenger_(messenger),
          data_(data.data()),
          bytes_(static_cast<std::uint32_t>(data.size())),
          peer_(peer),
          tag_(tag),
          command_(static_cast<std::uint8_t>(command)),
          completion_(completion) {}

    Messenger* messenger_;
    const void* data_;
    std::uint32_t bytes_;
    std::uint32_t peer_;
    std::uint32_t tag_;
    std::uint8_t command_;
    Completion completion_;
    Status status_ = Status::ok;
    bool issued_ = false;
  };

  /// Messages on one `stream` between two nodes arrive in the order sent, and match only receives on that
  /// stream. Tasks that receive from the same node need streams of their own.
  explicit Messenger(rt::Task& task, std::uint8_t stream = 0);

  rt::Task& task() const { return task_; }
  std::uint32_t node() const { return node_; }
  std::uint32_t nodes() const { return nodes_; }

  /// From now on a lost message does not end the run. Instead `send`, `receive` and the flushes return
  /// Status::link_down, once per error, and a send completes only when the message has arrived.
  void report_errors() { context_ |= hal::context::reports_errors; }
  /// The other end of the message behind the latest Status::link_down.
  std::uint32_t failed_peer() const { return failed_peer_; }

  /// Starts a send. The data must not change until `flush`.
  template <class T, std::size_t Extent>
  Operation post_send(std::uint32_t destination, std::span<T, Extent> data, std::uint32_t tag = 0) {
    return {this, hal::command::send, Completion::none, destination, std::as_bytes(data), tag};
  }

  /// Posts a buffer for the next message from `source`. A message longer than the buffer is a fault.
  template <class T, std::size_t Extent>
  Operation post_receive(std::uint32_t source, std::span<T, Extent> buffer) {
    return {this, hal::command::receive, Completion::none, source, std::as_writable_bytes(buffer)};
  }
  /// Withdraws the task's latest receive from `source`, unless its message has begun to arrive.
  Operation cancel_receive(std::uint32_t source) {
    return {this, hal::command::cancel_receive, Completion::none, source};
  }

  /// Waits until all of the task's sends and receives have finished with their buffers. After an error or a
  /// timeout, some may still be in progress.
  Operation flush() { return {this, no_command, Completion::transfers}; }
  /// Waits for the task's receives only.
  Operation flush_receives() { return {this, no_command, Completion::receives}; }

  /// `post_send` and `flush`.
  template <class T, std::size_t Extent>
  Operation send(std::uint32_t destination, std::span<T, Extent> data, std::uint32_t tag = 0) {
    return {this, hal::command::send, Completion::transfers, destination, std::as_bytes(data), tag};
  }

  /// `post_receive` and `flush_receives`. An error or a timeout also calls `cancel_receive`.
  template <class T, std::size_t Extent>
  Operation receive(std::uint32_t source, std::span<T, Extent> buffer) {
    return {this, hal::command::receive, Completion::receives, source, std::as_writable_bytes(buffer)};
  }

  /// Waits for a message with `tag` that is the next from its source and has no receive posted.
  Operation probe(std::uint32_t tag, Arrival& arrival) {
    return {this, no_command, Completion::found, 0, std::as_writable_bytes(std::span(&arrival, 1)), tag};
  }

  /// Waits until every node has entered the barrier. Outstanding messages are not waited for. After a
  /// timeout, the next call continues to wait in the same barrier.
  Operation barrier() { return {this, hal::command::barrier, Completion::barrier}; }

  // The exchange primitives that Bsp uses. Each node calls open_inbox, post_to_inbox, then exchange.

  /// Starts copying data to the fabric's buffer for this node, if the fabric has one.
  Operation stage(std::span<const std::byte> data) {
    return {this, hal::command::stage, Completion::none, 0, data};
  }
  Operation unstage() { return {this, hal::command::unstage, Completion::none}; }
  /// `inbox` must be aligned to 8 bytes. Each message in it is preceded by a hal::Envelope.
  Operation open_inbox(std::span<std::byte> inbox) {
    return {this, hal::command::open_inbox, Completion::none, 0, inbox};
  }
  /// The data must not change until `exchange` ends.
  Operation post_to_inbox(std::uint32_t destination, std::span<const std::byte> data, std::uint32_t tag,
                          bool staged) {
    return {
        this, staged ? hal::command::post_staged : hal::command::post, Completion::none, destination, data,
        tag};
  }
  /// Waits until every node's posted messages have reached their destinations or the destinations' buffers.
  Operation exchange(std::uint8_t vote) {
    return {this, hal::command::exchange, Completion::barrier, 0, {}, vote};
  }
  /// Waits until the first `messages` messages of the inbox are completely in memory.
  Operation await_inbox(std::uint32_t messages) {
    return {this, no_command, Completion::inbox, 0, {}, messages};
  }

 private:
  static constexpr std::uint32_t no_command = 0;

  /// The operation that the task is awaiting.
  struct Wait final : rt::Request {
    using Request::Request;
    bool attempt() override { return operation->messenger_->attempt(*operation); }
    void abandon() override { operation->messenger_->abandon(*operation); }

    Operation* operation = nullptr;
  };

  rt::Routine as_routine(Operation operation);
  bool submit(Operation& operation);
  bool attempt(Operation& operation);
  void abandon(const Operation& operation);
  bool issue(const Operation& operation);
  bool is_complete(Operation& operation);
  bool has_failed(Operation& operation);
  bool waits_for(const char* description);

  rt::Task& task_;
  Wait wait_;
  std::uint32_t context_;
  std::uint32_t node_;
  std::uint32_t nodes_;
  std::uint32_t failed_peer_ = 0;
  bool in_barrier_ = false;
};

}  // namespace lightloom::comm
