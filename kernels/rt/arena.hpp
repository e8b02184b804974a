#pragma once

#include <cstddef>
#include <span>

namespace lightloom::rt {

/// Coroutine frames, from memory that the caller owns. A freed block serves the next frame of its size, so
/// a task that calls routines in a loop needs no more room than one pass takes.
class Arena {
 public:
  /// `storage` is aligned to 16 bytes.
  explicit Arena(std::span<std::byte> storage) : storage_(storage) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Returns null when there is no room.
  void* allocate(std::size_t bytes);
  static void release(void* frame);

  std::size_t used_bytes() const { return used_; }

 private:
  struct alignas(16) Block {
    union {
      Arena* owner;
      Block* next_free;
    };
    std::size_t bytes;
  };

  std::span<std::byte> storage_;
  std::size_t used_ = 0;
  Block* free_ = nullptr;
};

}  // namespace lightloom::rt
