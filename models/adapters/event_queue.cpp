#include "lightloom/models/adapters/event_queue.hpp"

#include <utility>

namespace lightloom::adapters {

EventQueue::EventQueue(const sc_core::sc_module_name& name) : sc_module(name) {
#if SC_VERSION_MAJOR < 3
  SC_HAS_PROCESS(EventQueue);
#endif
  SC_METHOD(run_due_actions);
  sensitive << due_;
}

void EventQueue::after(const sc_core::sc_time& delay, Action action) {
  actions_.emplace(sc_core::sc_time_stamp() + delay, std::move(action));
  due_.notify(delay);
}

void EventQueue::run_due_actions() {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  while (!actions_.empty() && actions_.begin()->first <= now) actions_.extract(actions_.begin()).mapped()();
  due_.cancel();
  if (!actions_.empty()) due_.notify(actions_.begin()->first - now);
}

void synchronise(sc_core::sc_time& local_offset) {
  const sc_core::sc_time ahead = std::exchange(local_offset, sc_core::SC_ZERO_TIME);
  if (ahead != sc_core::SC_ZERO_TIME) sc_core::wait(ahead);
}

}  // namespace lightloom::adapters
