// The packets are those of the appendix "GDB Remote Serial Protocol" in GDB's manual.

#include "lightloom/platforms/debug/gdb_server.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include <boost/algorithm/hex.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::debug {
namespace {

using node::DebugTarget;

constexpr const char* done = "OK";
constexpr const char* refused = "E01";
constexpr const char* unsupported = "";

std::string to_hex(std::span<const std::byte> bytes) {
  return boost::algorithm::hex_lower(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

std::string text_to_hex(std::string_view text) { return to_hex(std::as_bytes(std::span(text))); }

/// Returns false unless `text` has exactly the bytes of `into`.
bool from_hex(std::string_view text, std::span<std::byte> into) {
  if (text.size() != 2 * into.size() ||
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
    return false;
  boost::algorithm::unhex(text.begin(), text.end(), reinterpret_cast<unsigned char*>(into.data()));
  return true;
}

/// Removes a hexadecimal number and the separator after it from the front of `text`.
std::uint32_t take_number(std::string_view& text) {
  std::uint32_t number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number, 16).ptr;
  text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
  return number;
}

std::string target_description() {
  std::string registers;
  for (unsigned index = 0; index < DebugTarget::sp; ++index)
    registers += fmt::format(R"(<reg name="r{}" bitsize="32"/>)", index);
  return R"(<?xml version="1.0"?><target version="1.0"><architecture>arm</architecture>)"
         R"(<feature name="org.gnu.gdb.arm.m-profile">)" +
         registers +
         R"(<reg name="sp" bitsize="32" type="data_ptr"/><reg name="lr" bitsize="32"/>)"
         R"(<reg name="pc" bitsize="32" type="code_ptr"/><reg name="xpsr" bitsize="32"/></feature></target>)";
}

}  // namespace

GdbServer::GdbServer(Run run, GdbConnection connection)
    : run_(std::move(run)), connection_(std::move(connection)) {
  for (DebugTarget* target : run_.attach(*this)) cores_.push_back({target});
  if (cores_.empty() || std::ranges::count(cores_, nullptr, &Core::target) > 0) {
    scenario::refuse(
        "--gdb needs a workload with kernels, and node.cpu=cortex-m3. To debug a native kernel, run this "
        "program itself under gdb");
  }
}

void GdbServer::wait_for_debugger() {
  connection_.accept();
  attached_ = true;
  serve();
}

void GdbServer::finish(int exit_status) {
  if (!attached_) return;
  connection_.send(fmt::format("W{:02x}", exit_status));
  connection_.receive();  // This returns when GDB hangs up, so that it has read the packet.
  detach();
}

void GdbServer::reached(core::NodeId node) {
  if (!attached_) return;
  constexpr std::uint32_t poll_interval = 4096;
  const Core& core = cores_[node];
  const bool has_stepped = stepping_ == node && step_has_begun_;
  const bool may_break = !breakpoints_.empty() && !core.reported && (others_may_halt_ || stepping_ == node);
  if (has_stepped) {
    halt(node, Signal::trap);
  } else if (may_break && breakpoints_.contains(core.target->registers()[DebugTarget::pc])) {
    halt(node, Signal::trap, "swbreak:;");
  } else if (++calls_since_poll_ % poll_interval == 0 && connection_.wants_attention()) {
    halt(node, Signal::interrupt);
  }
}

bool GdbServer::resumes(core::NodeId node) {
  cores_[node].reported = false;
  step_has_begun_ = step_has_begun_ || stepping_ == node;
  return stepping_ == node;
}

void GdbServer::faulted(core::NodeId node, const std::string& message) {
  if (!attached_) return;
  connection_.send("O" + text_to_hex(message + '\n'));
  halt(node, Signal::fault);
}

void GdbServer::halt(core::NodeId node, Signal signal, std::string_view reason) {
  cores_[node].reported = true;
  selected_ = node;
  stop_reply_ = fmt::format("T{:02x}thread:{:x};{}", static_cast<unsigned>(signal), node + 1, reason);
  connection_.send(stop_reply_);
  serve();
}

void GdbServer::serve() {
  while (attached_) {
    const std::optional<std::string> packet = connection_.receive();
    if (!packet) return detach();
    const std::optional<std::string> reply = answer(*packet);
    if (!reply) return;
    connection_.send(*reply);
  }
}

std::optional<std::string> GdbServer::answer(std::string_view packet) {
  if (packet.empty()) return unsupported;
  std::string_view arguments = packet.substr(1);
  switch (packet.front()) {
    case '?':
      return stop_reply_;
    case 'q':
      return answer_query(arguments);
    case 'H':
      if (arguments.starts_with('g')) selected_ = node_of(arguments.substr(1)).value_or(selected_);
      return done;
    case 'T':
      return node_of(arguments) ? done : refused;
    case 'g':
    case 'P':
      return access_registers(packet.front(), arguments);
    case 'm':
    case 'M':
      return access_memory(packet.front(), arguments);
    case 'Z':
    case 'z':
      if (take_number(arguments) > 1) return unsupported;  // A watchpoint.
      if (packet.front() == 'Z') {
        breakpoints_.insert(take_number(arguments));
      } else {
        breakpoints_.erase(take_number(arguments));
      }
      return done;
    case 'v':
      if (arguments == "Cont?") return "vCont;c;C;s;S";
      if (!arguments.starts_with("Cont;")) return unsupported;
      resume(arguments.substr(std::string_view("Cont;").size()));
      return std::nullopt;
    case 'c':
      resume("c");
      return std::nullopt;
    case 's':
      resume(fmt::format("s:{:x};c", selected_ + 1));
      return std::nullopt;
    case 'D':
      connection_.send(done);
      detach();
      return std::nullopt;
    case 'k':
      run_.kill();
      detach();
      return std::nullopt;
    default:
      return unsupported;
  }
}

std::string GdbServer::answer_query(std::string_view query) {
  const auto take_prefix = [&query](std::string_view prefix) {
    if (!query.starts_with(prefix)) return false;
    query.remove_prefix(prefix.size());
    return true;
  };
  if (take_prefix("Supported"))
    return fmt::format("PacketSize={:x};qXfer:features:read+;swbreak+;vContSupported+",
                       GdbConnection::max_packet_bytes);
  if (take_prefix("Xfer:features:read:target.xml:")) {
    const std::string description = target_description();
    const std::size_t offset = std::min<std::size_t>(take_number(query), description.size());
    const std::string part = description.substr(offset, take_number(query));
    return (offset + part.size() < description.size() ? "m" : "l") + part;
  }
  if (query == "fThreadInfo" || query == "sThreadInfo") {
    if (query.front() == 'f') next_listed_ = 0;
    return next_listed_ < cores_.size() ? fmt::format("m{:x}", ++next_listed_) : "l";
  }
  if (take_prefix("ThreadExtraInfo,")) return text_to_hex(fmt::format("node {}", node_of(query).value_or(0)));
  if (query == "C") return fmt::format("QC{:x}", selected_ + 1);
  // This makes GDB's `quit` detach, so that the run goes on to its result.
  if (take_prefix("Attached")) return "1";
  if (take_prefix("Rcmd,")) {
    return text_to_hex(query == text_to_hex("time") ? fmt::format("{:.1f} ns\n", core::to_ns(run_.now()))
                                                    : "The only monitor command is `time`.\n");
  }
  return unsupported;
}

std::string GdbServer::access_registers(char command, std::string_view arguments) {
  DebugTarget& target = *cores_[selected_].target;
  const DebugTarget::Registers registers = target.registers();
  if (command == 'g') return to_hex(std::as_bytes(std::span(registers)));
  const std::uint32_t index = take_number(arguments);
  std::uint32_t value = 0;
  if (index >= registers.size() || !from_hex(arguments, std::as_writable_bytes(std::span(&value, 1))))
    return refused;
  target.set_register(index, value);
  return done;
}

std::string GdbServer::access_memory(char command, std::string_view arguments) {
  DebugTarget& target = *cores_[selected_].target;
  const std::uint32_t address = take_number(arguments);
  std::vector<std::byte> bytes(
      std::min<std::size_t>(take_number(arguments), GdbConnection::max_packet_bytes / 2));
  if (command == 'm') return target.read_memory(address, bytes) ? to_hex(bytes) : refused;
  return from_hex(arguments, bytes) && target.write_memory(address, bytes) ? done : refused;
}

// The nodes share one clock, so all of them run even if GDB resumes only one. The others then do not halt.
void GdbServer::resume(std::string_view actions) {
  stepping_.reset();
  step_has_begun_ = others_may_halt_ = false;
  for (const std::string& action : scenario::split(actions, ";")) {
    const std::size_t colon = action.find(':');
    const bool steps = action.starts_with('s') || action.starts_with('S');
    if (steps)
      stepping_ =
          (colon == std::string::npos ? std::nullopt : node_of(action.substr(colon + 1))).value_or(selected_);
    others_may_halt_ = others_may_halt_ || !steps;
  }
}

void GdbServer::detach() {
  attached_ = false;
  breakpoints_.clear();
  stepping_.reset();
  connection_.close();
}

std::optional<core::NodeId> GdbServer::node_of(std::string_view thread) const {
  const std::uint32_t number = take_number(thread);
  if (number == 0 || number > cores_.size()) return std::nullopt;
  return number - 1;
}

}  // namespace lightloom::debug
