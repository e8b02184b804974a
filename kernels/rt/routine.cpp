#include "lightloom/kernels/rt/routine.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::rt {
namespace {

/// A frame starts with its executive, which `operator delete` has no other way to find.
struct alignas(16) FramePrefix {
  Executive* executive;
};

}  // namespace

void* Routine::Frame::allocate(Task& task, std::size_t bytes) {
  if constexpr (hal::charges_cycles) task.charge(task.costs().routine);
  task.port().mask_interrupts();
  auto* prefix = static_cast<FramePrefix*>(task.executive().arena().allocate(sizeof(FramePrefix) + bytes));
  task.port().unmask_interrupts();
  if (prefix == nullptr) {
    task.stop_out_of_frames();
    task.port().out_of_frames(task.name());
    return nullptr;
  }
  prefix->executive = &task.executive();
  return prefix + 1;
}

void Routine::Frame::release(void* frame) {
  FramePrefix* prefix = static_cast<FramePrefix*>(frame) - 1;
  Port& port = prefix->executive->port();
  port.mask_interrupts();
  Arena::release(prefix);
  port.unmask_interrupts();
}

}  // namespace lightloom::rt
