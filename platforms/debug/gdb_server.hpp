#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lightloom/models/node/debugger.hpp"
#include "lightloom/platforms/debug/gdb_connection.hpp"

namespace lightloom::systems {
class System;
}

namespace lightloom::debug {

/// Lets GDB debug the firmware of a system's nodes. Node N is thread N + 1, and all halt together.
class GdbServer final : node::Debugger {
 public:
  /// What the server needs from the run that it debugs.
  struct Run {
    /// Returns one target per node, or null for a node that cannot be debugged.
    std::function<std::vector<node::DebugTarget*>(node::Debugger&)> attach;
    std::function<core::Time()> now;
    std::function<void()> kill;
  };

  GdbServer(Run run, GdbConnection connection);
  /// Listens on the loopback address. Throws BadInput if the nodes run native code, or the port is in use.
  GdbServer(systems::System& system, std::uint16_t port);

  std::uint16_t port() const { return connection_.port(); }
  /// Waits for GDB, and serves it until it resumes the nodes. Call this before the simulation.
  void wait_for_debugger();
  /// Tells GDB that the run has ended.
  void finish(int exit_status);

 private:
  enum class Signal : std::uint8_t { interrupt = 2, trap = 5, fault = 11 };
  struct Core {
    node::DebugTarget* target;
    bool reported = false;  ///< GDB knows that the core is at its current instruction.
  };

  const std::set<std::uint32_t>& breakpoints() const override { return breakpoints_; }
  void reached(core::NodeId node) override;
  bool resumes(core::NodeId node) override;
  void faulted(core::NodeId node, const std::string& message) override;

  void halt(core::NodeId node, Signal signal, std::string_view reason = {});
  void serve();
  /// Returns the reply, or nothing if the packet resumes the nodes.
  std::optional<std::string> answer(std::string_view packet);
  std::string answer_query(std::string_view query);
  std::string access_registers(char command, std::string_view arguments);
  std::string access_memory(char command, std::string_view arguments);
  void resume(std::string_view actions);
  void detach();
  std::optional<core::NodeId> node_of(std::string_view thread) const;

  Run run_;
  std::vector<Core> cores_;
  GdbConnection connection_;
  std::set<std::uint32_t> breakpoints_;
  std::string stop_reply_ = "T05thread:1;";
  core::NodeId selected_ = 0;
  core::NodeId next_listed_ = 0;
  std::optional<core::NodeId> stepping_;
  bool step_has_begun_ = false;
  bool others_may_halt_ = true;
  bool attached_ = false;
  std::uint32_t calls_since_poll_ = 0;
};

}  // namespace lightloom::debug
