#pragma once

#include <functional>
#include <map>
#include <memory>
#include <systemc>

namespace lightloom::adapters {

/// Runs an adapter's actions from one SC_METHOD, in order of time and then of asking. Every call out to the
/// user's models goes through it, so none is made from inside the timing wheel or from inside their own call.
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

/// Suspends the calling thread until the function that `start` receives is called with an outcome. The thread
/// may be killed or reset meanwhile, so that function refers to nothing on its stack.
template <class Outcome, class Start>
Outcome wait_for(Start start) {
  struct Shared {
    sc_core::sc_event ended;
    Outcome outcome{};
  };
  const auto shared = std::make_shared<Shared>();
  start([shared](Outcome outcome) {
    shared->outcome = outcome;
    shared->ended.notify(sc_core::SC_ZERO_TIME);
  });
  sc_core::wait(shared->ended);
  return shared->outcome;
}

/// Lets the simulation catch up with a temporally decoupled thread.
void synchronise(sc_core::sc_time& local_offset);

}  // namespace lightloom::adapters
