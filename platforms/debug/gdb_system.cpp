// Connects the GDB server to a system. The protocol is kept apart, so that it can be fuzzed without SystemC.

#include "lightloom/platforms/debug/gdb_server.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::debug {
namespace {

GdbServer::Run debugged_run(systems::System& system) {
  const auto attach = [&system](node::Debugger& debugger) {
    std::vector<node::DebugTarget*> targets;
    targets.reserve(system.processors().size());
    for (const auto& processor : system.processors())
      targets.push_back(processor ? processor->attach(debugger) : nullptr);
    return targets;
  };
  return {attach, [&system] { return system.context().now(); },
          [&system] { system.context().report(core::fault::firmware, "the debugger ended the run"); }};
}

}  // namespace

GdbServer::GdbServer(systems::System& system, std::uint16_t port)
    : GdbServer(debugged_run(system), GdbConnection(port)) {}

}  // namespace lightloom::debug
