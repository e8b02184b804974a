#pragma once

#include <utility>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/devices/credit_counters.hpp"
#include "lightloom/models/devices/packet_link.hpp"

namespace lightloom::fabrics {

/// A node's injection queue. It sends one packet at a time to the router, on a clock edge, once it has enough
/// credits.
class Injector {
 public:
  /// Packets are passed to `wire` with `node` as the port.
  Injector(core::Context& context, const devices::LinkFormat& link, core::NodeId node,
           devices::LinkSink& wire);

  void push(core::PacketPtr packet);
  void credit(const devices::Credit& credit);
  /// While held, the injector queues packets but sends none.
  void hold(bool held);

  /// Removes the packets that have not yet been sent.
  core::Fifo<core::PacketPtr> take_queue() { return std::exchange(queue_, {}); }

  core::Time busy_time() const { return busy_time_; }

 private:
  void wake_at(core::Time time);
  void wake();
  void try_to_send();

  core::Context& context_;
  devices::LinkSink& wire_;
  devices::LinkFormat link_;
  core::NodeId node_;
  bool held_ = false;
  bool short_of_credit_ = false;
  core::Time free_at_ = 0;
  core::Time wake_ = core::never;
  core::Time busy_time_ = 0;
  core::Fifo<core::PacketPtr> queue_;
  devices::CreditCounters credits_;
};

}  // namespace lightloom::fabrics
