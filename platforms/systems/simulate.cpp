#include <exception>
#include <systemc>
#include <utility>

#include "lightloom/models/core/time_scale.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/systems/fault_reports.hpp"
#include "lightloom/platforms/systems/run_limits.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::systems {
namespace {

/// Saves the exception that a process throws. SystemC converts it into a report, which keeps only the text.
class ExceptionCapture {
 public:
  ExceptionCapture() { previous_handler = sc_core::sc_report_handler::set_handler(handle_report); }
  ExceptionCapture(const ExceptionCapture&) = delete;
  ExceptionCapture& operator=(const ExceptionCapture&) = delete;
  ~ExceptionCapture() { sc_core::sc_report_handler::set_handler(previous_handler); }

  static void rethrow_if_any() {
    if (thrown) std::rethrow_exception(std::exchange(thrown, nullptr));
  }

 private:
  static void handle_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    if (report.get_severity() == sc_core::SC_ERROR) thrown = std::current_exception();
    previous_handler(report, actions);
  }

  static inline sc_core::sc_report_handler_proc previous_handler = nullptr;
  static inline std::exception_ptr thrown;
};

void run_to_the_end() {
  // At a fine time resolution, SystemC's own clock overflows before the limit.
  if (sc_core::sc_max_time().to_seconds() < core::to_seconds(longest_run)) return sc_core::sc_start();
  const sc_core::sc_time too_late = core::to_sc_time(longest_run + 1);
  sc_core::sc_start(too_late - sc_core::sc_time_stamp(), sc_core::SC_EXIT_ON_STARVATION);
  if (sc_core::sc_get_status() == sc_core::SC_PAUSED && sc_core::sc_pending_activity() &&
      sc_core::sc_time_stamp() + sc_core::sc_time_to_pending_activity() >= too_late)
    refuse_as_too_long("the run");
}

}  // namespace

void silence_fault_reports() {
  for (const std::string_view kind : core::fault::kinds) {
    sc_core::sc_report_handler::set_actions(core::report_type(kind).c_str(), sc_core::SC_DO_NOTHING);
  }
}

void simulate() {
  silence_fault_reports();
  const ExceptionCapture capture;
  try {
    run_to_the_end();
  } catch (const sc_core::sc_report&) {
    ExceptionCapture::rethrow_if_any();
    throw;
  }
}

void simulate(const std::vector<System*>& systems) {
  scenario::Phase phase("simulating");
  const auto remove_heartbeats = [&] {
    for (System* system : systems) system->context().wheel.set_heartbeat({});
  };
  const auto report_progress = [&] {
    std::optional<double> done;
    for (const System* system : systems) {
      const std::optional<double> share = system->context_.wheel.is_halted() ? 1 : system->progress();
      if (share) done = done.value_or(0) + std::min(*share, 1.0) / static_cast<double>(systems.size());
    }
    phase.set_done(done);
  };
  for (System* system : systems) {
    system->context().wheel.set_heartbeat([&, system] {
      report_progress();
      if (systems.size() == 1) phase.set_simulated(system->context().now() * system->plan().coarsening());
      system->stop_if_time_is_up();
    });
  }
  try {
    simulate();
  } catch (...) {
    remove_heartbeats();
    throw;
  }
  remove_heartbeats();
}

}  // namespace lightloom::systems
