#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "lightloom/models/devices/credit_counters.hpp"
#include "lightloom/models/devices/packet_link_socket.hpp"

namespace lightloom::devices {

/// A routing decision: an output port, and the range of virtual channels that the packet may use.
struct Turn {
  std::uint16_t port = 0;
  std::uint8_t first_vc = 0;
  std::uint8_t vcs = 1;
  /// The router asks again each time that it tries to send the packet, and follows the latest answer.
  bool is_provisional = false;
};

/// Which of the packets that compete in a router goes first.
enum class Arbitration : std::uint8_t {
  arrival,  ///< The one that has waited longest in this router.
  age,      ///< The one that was injected first.
};

class RouteFunction {
 public:
  /// Called once per packet at each router, unless the turn is provisional. It may change `route_state`.
  virtual Turn route(std::uint32_t router, Flits& flits) = 0;

 protected:
  ~RouteFunction() = default;
};

/// An input-queued virtual cut-through router with virtual channels and credit-based flow control. A packet
/// advances as one train of flits when its input and output are free and a downstream buffer can hold all of
/// it. See docs/datasheets/packet-router.md.
class PacketRouter final : public sc_core::sc_module, public LinkSink {
 public:
  struct Config {
    std::uint32_t number = 0;  ///< Identifies the router to the routing function and in reports.
    std::uint32_t ports = 5;
    LinkFormat link;
    /// Virtual-channel allocation takes the first cycle. By default, switch allocation and traversal take one
    /// each.
    std::uint32_t pipeline_cycles = 3;
    std::uint32_t credit_cycles = 1;  ///< From the end of a flit's switch allocation until its credit leaves.
    std::uint32_t first_address = 0;  ///< Port p emits with the address first_address + p.
    Arbitration arbitration = Arbitration::arrival;
  };

  /// Storage for waiting packets. A network's routers share one, so that it stays in the host's cache.
  class Store {
    friend PacketRouter;
    struct alignas(64) Entry {
      Flits flits;
      core::Time ready = 0;
      std::uint32_t next = none;          ///< The next entry in the same buffer, or in the free list.
      std::uint32_t next_request = none;  ///< The next entry in the router's request list.
      Turn turn;
      std::uint16_t input = 0;
    };

    std::vector<Entry> entries_;
    std::uint32_t free_ = none;
  };

  PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
               RouteFunction& routes, std::shared_ptr<Store> store = std::make_shared<Store>());

  LinkInput in;
  LinkOutput out;

  void receive(std::uint32_t port, Flits&& flits) override;
  void credit(std::uint32_t port, const Credit& credit) override {
    credits_.expect(credit.time, port * config_.link.vcs + credit.vc, credit.flits);
    if (short_of_credit_) wake_at(std::max(credit.time, context_.now()));
  }

  /// The credits received so far for one virtual channel of an output.
  std::uint32_t credits(std::uint32_t port, std::uint32_t vc) const;
  /// The total flits of the head-of-line packets that are routed to an output.
  std::uint32_t queued_flits(std::uint32_t port) const;
  /// The flits sent on an output whose credits have not yet come back.
  std::uint32_t outstanding_flits(std::uint32_t port) const;
  /// The cycles until an output has sent the packets that it has been granted to.
  std::uint32_t busy_cycles(std::uint32_t port) const;

  struct Withdrawn {
    std::uint32_t port = 0;  ///< The input.
    Flits flits;
  };

  /// Empties every buffer, and returns its credits upstream. A network does this to change its routing,
  /// because packets that wait under two routing functions can deadlock.
  std::vector<Withdrawn> withdraw();
  /// Routes a withdrawn packet afresh from its input's holding queue, for which no other packet ever waits.
  void readmit(Withdrawn&& packet);

 private:
  using Entry = Store::Entry;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// To prevent starvation, a packet that has waited this long reserves its ports, or withholds credits from
  /// shorter packets.
  static constexpr core::Time starvation_cycles = 64;
  /// A reservation leaves a port idle, so it must be rare under load: the wait is also at least this many
  /// turns of all the input's virtual channels.
  static constexpr core::Time starvation_turns = 4;

  /// One virtual channel of one input.
  struct Buffer {
    core::Time free = 0;  ///< When its last packet has left.
    std::uint32_t last = none;
    std::uint32_t flits = 0;
  };
  struct Port {
    core::Time input_free = 0;
    core::Time output_free = 0;
    std::uint32_t last_channel = none;  ///< The output's most recent channel. Reallocating it takes a cycle.
  };
  struct Grant {
    core::Time start = 0;
    std::uint32_t channel = none;
  };

  Entry& entry(std::uint32_t index) const { return store_->entries_[index]; }
  /// A lightly loaded network uses only the lowest virtual channels, so those are adjacent in memory.
  /// The holding queues follow the last virtual channel, once they have been used.
  Buffer& buffer_of(std::uint32_t input, std::uint32_t vc) { return buffers_[vc * config_.ports + input]; }

  void enqueue(Buffer& buffer, std::uint32_t port, Flits&& flits);
  bool exists(Turn turn) const {
    return turn.port < config_.ports && turn.vcs != 0 && turn.first_vc + turn.vcs <= config_.link.vcs;
  }
  void route_again(Entry& waiting);
  void request(std::uint32_t index, core::Time buffer_free);
  void append_request(std::uint32_t index);
  void insert_request_by_age(std::uint32_t index);
  void wake_at(core::Time time) {
    if (time >= wake_) return;
    wake_ = time;
    if (!allocating_) context_.wheel.at<&PacketRouter::allocate>(time, *this);
  }
  void allocate();
  Grant try_to_grant(const Entry& waiting);
  void withhold_credits(std::uint32_t first_channel, std::uint32_t channels);
  void forward(std::uint32_t index, Grant grant);
  [[gnu::cold]] void report_overflow(std::uint32_t port, const Flits& flits);
  [[gnu::cold]] void report_bad_turn(const Entry& waiting);

  core::Context& context_;
  RouteFunction& routes_;
  Config config_;
  core::Time wake_ = core::never;
  bool allocating_ = false;
  bool short_of_credit_ = false;
  bool withholding_ = false;
  /// A linked list of the head-of-line packets, in arbitration order.
  std::uint32_t first_request_ = none;
  std::uint32_t last_request_ = none;
  std::shared_ptr<Store> store_;
  std::vector<Port> ports_;
  std::vector<Buffer> buffers_;
  CreditCounters credits_;
  /// Credits, by channel, that are hidden from the later requests of the current allocation pass.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> withheld_;
};

}  // namespace lightloom::devices
