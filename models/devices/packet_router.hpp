#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "lightloom/models/devices/credit_counters.hpp"
#include "lightloom/models/devices/packet_link_socket.hpp"

namespace lightloom::devices {

/// A packet's way out of a router: a port, and the virtual channels that it may take there.
struct Turn {
  std::uint16_t port = 0;
  std::uint8_t first_vc = 0;
  std::uint8_t vcs = 1;
};

/// Which of the packets that compete in a router goes first.
enum class Arbitration : std::uint8_t {
  arrival,  ///< The one that has waited longest in this router.
  age,      ///< The one that was injected first.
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
    Arbitration arbitration = Arbitration::arrival;
  };

  /// Where packets wait. A network's routers share one, which then stays in the host's cache.
  class Store {
    friend PacketRouter;
    struct alignas(64) Place {
      Flits flits;
      core::Time ready = 0;
      std::uint32_t behind = none;        ///< In its buffer, or among the free places.
      std::uint32_t next_request = none;  ///< Of its router, if it is first in its buffer.
      Turn turn;
      std::uint16_t input = 0;
    };

    std::vector<Place> places_;
    std::uint32_t free_ = none;
  };

  PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
               RouteFunction& routes, std::shared_ptr<Store> store = std::make_shared<Store>());

  LinkInput in;
  LinkOutput out{"out"};

  void receive(std::uint32_t port, Flits&& flits) override;
  void credit(std::uint32_t port, const Credit& credit) override {
    credits_.expect(credit.time, port * config_.link.vcs + credit.vc, credit.flits);
    if (short_of_credit_) wake_at(std::max(credit.time, context_.now()));
  }

  /// The free flits in one virtual channel at the far end of an output, by the credits that have come back so
  /// far.
  std::uint32_t credits(std::uint32_t port, std::uint32_t vc) const;
  /// The flits of the packets that are first in their buffers and are routed to an output.
  std::uint32_t queued_flits(std::uint32_t port) const;

 private:
  using Place = Store::Place;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// A packet that has waited this long books its ports, or keeps credits from shorter packets, so that it
  /// cannot starve.
  static constexpr core::Time patience_cycles = 64;

  /// One virtual channel of one input.
  struct Buffer {
    core::Time free = 0;  ///< When its last packet has left.
    std::uint32_t last = none;
    std::uint32_t flits = 0;
  };
  struct Port {
    core::Time input_free = 0;
    core::Time output_free = 0;
    std::uint32_t last_channel = none;  ///< Of the output; allocating it again takes a cycle.
  };
  struct Grant {
    core::Time start = 0;
    std::uint32_t channel = none;
  };

  Place& place(std::uint32_t index) const { return store_->places_[index]; }
  /// A quiet network uses only the lowest virtual channels, so those lie together.
  Buffer& buffer_of(std::uint32_t input, std::uint32_t vc) { return buffers_[vc * config_.ports + input]; }

  void request(std::uint32_t index, core::Time buffer_free);
  void append_request(std::uint32_t index);
  void insert_request_by_age(std::uint32_t index);
  void wake_at(core::Time time) {
    if (time >= wake_) return;
    wake_ = time;
    if (!allocating_) context_.wheel.at<&PacketRouter::allocate>(time, *this);
  }
  void allocate();
  Grant try_to_grant(const Place& waiting);
  void withhold_credits(std::uint32_t first_channel, std::uint32_t channels);
  void forward(std::uint32_t index, Grant grant);
  [[gnu::cold]] void report_overflow(std::uint32_t port, const Flits& flits);
  [[gnu::cold]] void report_bad_turn(const Place& waiting);

  core::Context& context_;
  RouteFunction& routes_;
  Config config_;
  core::Time wake_ = core::never;
  bool allocating_ = false;
  bool short_of_credit_ = false;
  bool withholding_ = false;
  /// The first packets of the buffers, in the order of arbitration.
  std::uint32_t first_request_ = none;
  std::uint32_t last_request_ = none;
  std::shared_ptr<Store> store_;
  std::vector<Port> ports_;
  std::vector<Buffer> buffers_;
  CreditCounters credits_;
  /// Channels and their credits, which the later requests of one allocation may not take.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> withheld_;
};

}  // namespace lightloom::devices
