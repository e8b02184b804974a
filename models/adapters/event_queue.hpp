#pragma once

#include <functional>
#include <map>
#include <memory>
#include <systemc>

namespace lightloom::adapters {

/// Runs an adapter's actions from one SC_METHOD, in time order and then in the order scheduled. Non-blocking
/// calls to the user's models go through this queue, so they are never made from inside the timing wheel, and
/// never re-enter the user's model.
class EventQueue : public sc_core::sc_module {
 public:
  using Action = std::function<void()>;

  explicit EventQueue(const sc_core::sc_module_name& name);

  void after(const sc_core::sc_time& delay, Action action);
  void soon(Action action) { after(sc_core::SC_ZERO_TIME, std::move(action)); }

 private:
  void run_due_actions();

  std::multimap<sc_core::sc_time, Action> actions_;
  sc_core::sc_event due_{"due"};
};

/// Calls `start` with a completion callback, and suspends the calling thread until that callback delivers an
/// outcome. The thread may be killed or reset meanwhile, so the callback refers to nothing on its stack.
template <class Outcome, class Start>
Outcome wait_for(Start start) {
  struct Shared {
    sc_core::sc_event completed;
    Outcome outcome{};
  };
  const auto shared = std::make_shared<Shared>();
  start([shared](Outcome outcome) {
    shared->outcome = outcome;
    shared->completed.notify(sc_core::SC_ZERO_TIME);
  });
  sc_core::wait(shared->completed);
  return shared->outcome;
}

/// Waits out the local time offset of a temporally decoupled thread, and zeroes it.
void synchronise(sc_core::sc_time& local_offset);

}  // namespace lightloom::adapters
