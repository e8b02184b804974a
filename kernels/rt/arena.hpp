#pragma once

#include <cstddef>
#include <span>

namespace lightloom::rt {

/// Allocates coroutine frames from memory that the caller owns. A freed block is reused for the next frame of
/// the same size, so calling routines in a loop takes no more space than one iteration.
class Arena {
 public:
  /// `storage` must be aligned to 16 bytes.
  constexpr explicit Arena(std::span<std::byte> storage) : storage_(storage) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Returns null when the arena is full.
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
