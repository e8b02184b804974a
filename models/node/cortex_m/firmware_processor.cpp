#include "lightloom/models/node/cortex_m/firmware_processor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/node/cortex_m/semihosting.hpp"

namespace lightloom::cortex_m {
namespace {

hal::Array<std::byte> add_arena_and_fill_page(node::NodeMemory& memory, std::size_t arena_bytes) {
  const hal::Array<std::byte> frames = memory.reserve<std::byte>(arena_bytes);
  const std::size_t end = memory.reserve<std::byte>(0).offset;
  memory.reserve<std::byte>((Cpu::page_bytes - end % Cpu::page_bytes) % Cpu::page_bytes);
  memory.shrink_to_fit();
  return frames;
}

/// Several times what any built-in kernel needs, but low enough that a hung run ends within seconds.
std::uint64_t default_max_instructions(std::uint64_t nodes, std::uint64_t data_bytes) {
  return 1'000'000 + 5'000 * nodes + 500 * data_bytes;
}

std::string list_registers(const Cpu::Registers& registers) {
  std::string list;
  for (std::size_t index = 0; index < Cpu::sp; ++index)
    list += fmt::format("r{}={:#x} ", index, registers[index]);
  return fmt::format("{}sp={:#x} lr={:#x} pc={:#x} xpsr={:#x}", list, registers[Cpu::sp], registers[Cpu::lr],
                     registers[Cpu::pc], registers[Cpu::xpsr]);
}

}  // namespace

FirmwareProcessor::FirmwareProcessor(core::Context& context, node::NetworkInterface& interface,
                                     node::NodeMemory& memory, const node::ProcessorConfig& config,
                                     std::shared_ptr<Image> image)
    : context_(context),
      interface_(interface),
      cycle_(config.cycle),
      flash_wait_states_(config.fetch.flash_wait_states),
      image_(std::move(image)),
      frames_(add_arena_and_fill_page(memory, config.frame_bytes)),
      cpu_(image_->flash, memory.bytes(), *this, config.fetch),
      max_instructions_(image_->max_instructions.value_or(
          default_max_instructions(interface.read(hal::Register::nodes), frames_.offset) +
          image_->timed_cycles)) {
  interface.connect(*this);
}

void FirmwareProcessor::start(std::function<void()> on_finish) {
  on_finish_ = std::move(on_finish);
  wake_after(0);
}

std::string FirmwareProcessor::waiting() const {
  if (state_ == State::ended) return {};
  return fmt::format("firmware {} waits at {:#010x} for an interrupt", image_->name, cpu_.address());
}

node::DebugTarget* FirmwareProcessor::attach(node::Debugger& debugger) {
  debugger_ = &debugger;
  cpu_.pause_at(debugger.breakpoints());
  return &cpu_;
}

void FirmwareProcessor::add_profile_to(node::Profile& profile) const {
  hal::Cycles in_instructions = 0;
  for (std::uint32_t halfword = 0; halfword < cpu_.profile().size(); ++halfword) {
    const hal::Cycles cycles = cpu_.profile()[halfword];
    if (cycles == 0) continue;
    const std::string function = image_->symbols.function_at(2 * halfword);
    profile[function.empty() ? "(no symbol)" : function] += cycles;
    in_instructions += cycles;
  }
  profile["(exception entry and return)"] += busy_cycles_ - std::min(busy_cycles_, in_instructions);
}

void FirmwareProcessor::wake_for_interrupt() {
  trace_interrupts();
  if (state_ == State::asleep && system_.nvic.highest_pending() != 0) wake_after(0);
}

void FirmwareProcessor::wake_after(hal::Cycles cycles) {
  if (std::exchange(wake_scheduled_, true)) return;
  busy_cycles_ += cycles;
  context_.activity.processor_cycles += cycles;
  context_.wheel.early_at<&FirmwareProcessor::on_wake>(context_.now() + cycles * cycle_, *this);
}

void FirmwareProcessor::on_wake() {
  wake_scheduled_ = false;
  const bool was_awake = state_ == State::running && instructions_ > 0;
  const hal::Cycles cycles = advance();
  trace_interrupts();
  // Firmware that does not name its tasks is traced as one task, for as long as the core is awake.
  if (task_names_.empty() && was_awake != (state_ == State::running))
    trace_task(was_awake ? nullptr : image_->name.c_str());
  if (state_ == State::running) wake_after(cycles);
}

/// Does the core's next piece of work, and returns its cycles.
hal::Cycles FirmwareProcessor::advance() {
  using enum Cpu::Stop;
  const Cpu::Stop stop = std::exchange(stop_, paused);
  if (const std::optional<Cpu::Fault>& fault = cpu_.fault())
    return take_fault(*fault, fault->status != 0 ? system_.raise(*fault) : 0);
  if (stop == returns) return return_from_exception();
  if (stop == calls_service) {
    const std::uint32_t handler = system_.escalate(exception::service_call);
    if (handler == exception::service_call) return take_exception(handler);
    return take_fault(fault_here("it made a service call in a handler or with interrupts masked"), handler);
  }
  if (stop == calls_host) serve_host_call();
  if (state_ == State::ended) return 0;

  if (stop == sleeps || state_ == State::asleep) {
    // An interrupt that only PRIMASK holds back still wakes the core.
    PriorityMasks masks = cpu_.masks();
    masks.primask = false;
    const std::uint32_t pending = system_.nvic.highest_pending();
    state_ = pending != 0 && system_.nvic.preempts(pending, masks) ? State::running : State::asleep;
    if (state_ == State::asleep && fault_in_handling_) fail(fault_here("it went to sleep"));
    if (state_ != State::running) return 0;
  }
  if (instructions_ >= max_instructions_) {
    fail(fault_here(
        fmt::format("it has not ended after {} instructions; if it needs more, raise node.max_instructions",
                    instructions_)));
    return 0;
  }
  const std::uint32_t number = exception_to_take();
  return number != 0 ? take_exception(number) : execute();
}

hal::Cycles FirmwareProcessor::execute() {
  if (debugger_ != nullptr) debugger_->reached(interface_.node());
  const bool single_step = debugger_ != nullptr && debugger_->resumes(interface_.node());
  const hal::Cycles until_timer = (std::min(alarm_.due, sys_tick_.due) - context_.now()) / cycle_;
  const hal::Cycles budget = std::min({quantum, until_timer, max_instructions_ - instructions_});
  stop_ = cpu_.run(single_step ? 1 : std::max<hal::Cycles>(budget, 1), system_.nvic.highest_pending() != 0);
  instructions_ += cpu_.executed();
  // The step is reported before any other core runs, because a debugger removes a breakpoint to step over it.
  if (single_step && stop_ == Cpu::Stop::paused) debugger_->reached(interface_.node());
  return cpu_.cycles();
}

std::uint32_t FirmwareProcessor::exception_to_take() const {
  const std::uint32_t pending = system_.nvic.highest_pending();
  return pending != 0 && system_.nvic.preempts(pending, cpu_.masks()) ? pending : 0;
}

hal::Cycles FirmwareProcessor::take_exception(std::uint32_t number) {
  system_.nvic.activate(number);
  cpu_.enter_exception(number);
  // The vector and the handler's first instruction both come from the flash.
  return exception_cycles + 2 * flash_wait_states_;
}

hal::Cycles FirmwareProcessor::return_from_exception() {
  const std::uint32_t finished = cpu_.exception_number();
  cpu_.return_from_exception();
  if (cpu_.fault()) return 0;
  system_.nvic.deactivate(finished);
  if (finished == fault_handler_) fault_in_handling_.reset();
  if (const std::uint32_t next = exception_to_take(); next != 0)
    return take_exception(next) - exception_cycles + tail_chain_cycles;
  if (!cpu_.in_handler() && system_.sleeps_on_exit()) stop_ = Cpu::Stop::sleeps;
  return exception_cycles + flash_wait_states_;
}

hal::Cycles FirmwareProcessor::take_fault(Cpu::Fault fault, std::uint32_t handler) {
  if (handler == 0 || cpu_.handler_of(handler) == 0) {
    fail(fault);
    return 0;
  }
  if (!fault_in_handling_) {
    fault_in_handling_ = std::move(fault);
    fault_handler_ = handler;
  }
  cpu_.clear_fault();
  return take_exception(handler);
}

void FirmwareProcessor::serve_host_call() {
  const HostRequest request = serve_semihosting_call(cpu_);
  console_.write(context_, interface_.node(), context_.now(), request.printed);
  if (request.exit_code) exit(*request.exit_code);
}

void FirmwareProcessor::exit(std::uint32_t code) {
  if (state_ == State::ended) return;
  if (ExitCode{code} == ExitCode::out_of_frames)
    return fail(fault_here(fmt::format("it needs more than the {} bytes of its frame arena", frames_.count)));
  if (ExitCode{code} != ExitCode::success)
    return fail(fault_here(fmt::format("it exited with code {}", code)));
  state_ = State::ended;
  console_.flush(context_, interface_.node());
  if (on_finish_) on_finish_();
}

void FirmwareProcessor::trace_task(const char* name) {
  for (core::Probe* probe : context_.probes) probe->task_switched(context_.now(), interface_.node(), name);
}

void FirmwareProcessor::trace_interrupts() {
  if (context_.probes.empty()) return;
  const auto lines = static_cast<std::uint32_t>((system_.nvic.pending() | system_.nvic.active()) >>
                                                exception::first_interrupt);
  if (std::exchange(traced_interrupts_, lines) == lines) return;
  for (core::Probe* probe : context_.probes)
    probe->interrupts_changed(context_.now(), interface_.node(), lines);
}

Cpu::Fault FirmwareProcessor::fault_here(std::string cause) const {
  return {.address = cpu_.address(), .cause = std::move(cause), .registers = cpu_.registers()};
}

std::string FirmwareProcessor::place_of(std::uint32_t address) const {
  const std::string function = image_->symbols.function_at(address);
  return fmt::format("{:#010x}{}{}", address, function.empty() ? "" : " in ", function);
}

std::string FirmwareProcessor::describe_misuse() const {
  if (!in_nic_access_)
    return fmt::format("; firmware {} gave its latest command at {}", image_->name,
                       place_of(last_nic_command_));
  return fmt::format("; firmware {} was at {}; {}", image_->name, place_of(cpu_.address()),
                     list_registers(cpu_.registers()));
}

void FirmwareProcessor::fail(const Cpu::Fault& fault) {
  state_ = State::ended;
  console_.flush(context_, interface_.node());
  const Cpu::Fault& first = fault_in_handling_ ? *fault_in_handling_ : fault;
  const std::string message =
      fmt::format("firmware {} on node {} stopped at {}: {}; {}", image_->name, interface_.node(),
                  place_of(first.address), first.cause, list_registers(first.registers));
  if (debugger_ != nullptr) debugger_->faulted(interface_.node(), message);
  context_.report(core::fault::firmware, message);
}

}  // namespace lightloom::cortex_m
