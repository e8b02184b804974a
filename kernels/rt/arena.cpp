#include "lightloom/kernels/rt/arena.hpp"

#include <new>

namespace lightloom::rt {

void* Arena::allocate(std::size_t bytes) {
  const std::size_t needed = sizeof(Block) + (bytes + sizeof(Block) - 1) / sizeof(Block) * sizeof(Block);
  Block** link = &free_;
  while (*link != nullptr && (*link)->bytes != needed) link = &(*link)->next_free;

  Block* block = *link;
  if (block != nullptr) {
    *link = block->next_free;
  } else {
    if (needed > storage_.size() - used_) return nullptr;
    block = new (storage_.data() + used_) Block;
    block->bytes = needed;
    used_ += needed;
  }
  block->owner = this;
  return block + 1;
}

void Arena::release(void* frame) {
  Block* block = static_cast<Block*>(frame) - 1;
  Arena& arena = *block->owner;
  block->next_free = arena.free_;
  arena.free_ = block;
}

}  // namespace lightloom::rt
