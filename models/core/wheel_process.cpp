#include "lightloom/models/core/wheel_process.hpp"

#include <string>

#include <sysc/kernel/sc_dynamic_processes.h>

namespace lightloom::core {

std::shared_ptr<WheelProcess> WheelProcess::spawn(Context& context) {
  auto self = std::make_shared<WheelProcess>(context);
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.set_sensitivity(&self->due_);
  self->process_ =
      sc_core::sc_spawn([self] { self->run(); }, sc_core::sc_gen_unique_name("lightloom_wheel"), &options);
  return self;
}

// A method runs only when no thread does, so every call that has started has either returned or waits.
void WheelProcess::run() {
  if (context_ == nullptr) return;
  if (calls_.empty()) {
    context_->wheel.resume();
    const Context::Entry entry(*context_);
    if (context_->probes.empty()) context_->wheel.run_events_until(context_->run_ahead_limit);
  }
  if (!calls_.empty()) calls_.wake_thread();
}

void WheelProcess::on_calls_waiting() {
  context_->wheel.pause();
  if (sc_core::sc_get_status() != sc_core::SC_RUNNING) {
    due_.notify(sc_core::SC_ZERO_TIME);
  } else if (sc_core::sc_get_current_process_handle() != process_) {
    due_.notify();
  }
}

void WheelProcess::read_time_resolution() {
  if (scale_.emplace().is_supported()) return;
  SC_REPORT_ERROR("/lightloom/time-resolution", ("Lightloom needs a time resolution from 1 fs to 1 ns, not " +
                                                 sc_core::sc_get_time_resolution().to_string())
                                                    .c_str());
}

void WheelProcess::catch_up() {
  if (!scale_) {
    if (!sc_core::sc_is_running()) return;
    read_time_resolution();
  }
  context_->wheel.run_until(scale_->to_ps(sc_core::sc_time_stamp()));
}

void WheelProcess::wait_for_next_event() {
  const Time next = context_->wheel.next();
  if (next != never && scale_) due_.notify(delay_until(scale_->from_ps(next)));
}

void WheelProcess::detach() {
  context_ = nullptr;
  calls_.clear();
}

}  // namespace lightloom::core
