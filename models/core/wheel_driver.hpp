#pragma once

#include <systemc>

#include "lightloom/models/core/context.hpp"

namespace lightloom::core {

/// The only SystemC process of a network. It wakes only when a timing wheel event is due. The time resolution
/// must be 1 ns or finer; an event runs at the first SystemC time that is not before its own.
class WheelDriver : public sc_core::sc_module {
 public:
  WheelDriver(const sc_core::sc_module_name& name, Context& context);
  ~WheelDriver() override;

 private:
  friend class Context::Entry;

  void start_of_simulation() override;
  void on_due();
  void catch_up();
  void wait_for_next();

  Context& context_;
  sc_core::sc_event due_{"due"};
  std::uint64_t resolution_fs_ = 0;  ///< Unknown until the simulation starts.
};

/// Rounds down to a picosecond.
Time from_sc_time(const sc_core::sc_time& time);
/// Rounds up to the time resolution.
sc_core::sc_time to_sc_time(Time time);

}  // namespace lightloom::core
