#pragma once

#include <vector>

#include "lightloom/models/devices/credit_ledger.hpp"
#include "lightloom/models/devices/packet_link_socket.hpp"

namespace lightloom::devices {

/// A packet's way out of a router: a port, and the virtual channels that it may take there.
struct Turn {
  std::uint16_t port = 0;
  std::uint8_t first_vc = 0;
  std::uint8_t vcs = 1;
};

class RouteFunction {
 public:
  /// Called once a router for each packet. It may change `route_state`.
  virtual Turn route(std::uint32_t router, Flits& flits) = 0;

 protected:
  ~RouteFunction() = default;
};

/// An input-queued router with virtual channels and credits. A packet cuts through as one train of flits when
/// its input, its output and a buffer with room for all of it are free. docs/packet.md is the datasheet.
class PacketRouter final : public sc_core::sc_module, public LinkSink {
 public:
  struct Config {
    std::uint32_t number = 0;  ///< For the routing function, and reports.
    std::uint32_t ports = 5;
    LinkFormat link;
    /// Channel allocation takes the first. By default switch allocation and traversal take one each.
    std::uint32_t pipeline_cycles = 3;
    std::uint32_t credit_cycles = 1;  ///< From the end of a flit's switch allocation until its credit leaves.
    std::uint32_t first_address = 0;  ///< What leaves by port p has this plus p as its address.
  };

  PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
               RouteFunction& routes);

  LinkInput in;
  LinkOutput out{"out"};

  void receive(std::uint32_t port, Flits&& flits) override;
  void credit(std::uint32_t port, const Credit& credit) override;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// A packet that has had room ahead and waited this long books its ports, so that it cannot starve.
  static constexpr core::Time patience_cycles = 64;

  struct Stored {
    Flits flits;
    std::uint32_t next = none;
  };
  /// One virtual channel of one input.
  struct Buffer {
    core::Time free = 0;  ///< When its last packet has left.
    std::uint32_t first = none;
    std::uint32_t last = none;
    std::uint32_t flits = 0;
  };
  struct Port {
    core::Time input_free = 0;
    core::Time output_free = 0;
    std::uint32_t last_channel = none;  ///< Of the output; allocating it again takes a cycle.
  };
  /// The first packet of a buffer.
  struct Request {
    core::Time ready;
    std::uint32_t buffer;
    std::uint16_t input;
    std::uint16_t flits;
    Turn turn;
  };

  void request(std::uint32_t input, std::uint32_t buffer);
  void wake_at(core::Time time);
  void allocate();
  bool try_to_grant(const Request& request);
  void forward(const Request& request, std::uint32_t channel, core::Time start);

  core::Context& context_;
  RouteFunction& routes_;
  Config config_;
  core::Time wake_ = core::never;
  bool allocating_ = false;
  bool short_of_credit_ = false;
  std::uint32_t free_store_ = none;
  std::vector<Request> requests_;  ///< Oldest first.
  std::vector<Port> ports_;
  std::vector<Buffer> buffers_;
  std::vector<Stored> store_;
  CreditLedger credits_;
};

}  // namespace lightloom::devices
