#include "lightloom/models/core/context.hpp"

#include "lightloom/models/core/wheel_driver.hpp"

namespace lightloom::core {

void Context::report(std::string_view kind, const std::string& message) {
  if (halts_on_fault) {
    wheel.halt();
    if (first_fault_) return;
  }
  if (!first_fault_) first_fault_ = Fault{std::string(kind), message};
  SC_REPORT_WARNING(report_type(kind).c_str(), message.c_str());
}

Context::Entry::Entry(Context& context) : context_(context) {
  if (context_.entries_++ == 0 && context_.driver_ != nullptr) context_.driver_->catch_up();
}

Context::Entry::~Entry() {
  if (--context_.entries_ == 0 && context_.driver_ != nullptr) context_.driver_->wait_for_next();
}

}  // namespace lightloom::core
