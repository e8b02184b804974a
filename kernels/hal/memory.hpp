#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lightloom::hal {

/// An array in a node's memory. It holds no pointer, so a job has one layout on the host and on the target.
template <class T>
struct Array {
  std::uint32_t offset = 0;
  std::uint32_t count = 0;
};

/// A node's memory, shared by its kernel and its DMA engine. The kernel's job is at offset 0.
class Memory {
 public:
  constexpr explicit Memory(std::byte* base) : base_(base) {}

  template <class Job>
  Job& job() const {
    return *reinterpret_cast<Job*>(base_);
  }

  template <class T>
  std::span<T> operator[](Array<T> array) const {
    return {reinterpret_cast<T*>(base_ + array.offset), array.count};
  }

  std::uint32_t offset_of(const void* place) const {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(place) -
                                      reinterpret_cast<std::uintptr_t>(base_));
  }

 private:
  std::byte* base_;
};

}  // namespace lightloom::hal
