#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/credit_counters.hpp"
#include "lightloom/models/devices/packet_link.hpp"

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

/// The behaviour of a PacketRouter, without its sockets.
class PacketRouterCore : public LinkSink {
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
    friend PacketRouterCore;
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

  /// `name` is for error messages.
  PacketRouterCore(core::Context& context, const Config& config, RouteFunction& routes,
                   std::shared_ptr<Store> store, const char* name = "a router");

  void connect(LinkSink& outputs) { outputs_ = &outputs; }
  /// For speed, leads a port's wire straight to another router with the same Store. Packets still go to the
  /// connected outputs while a probe is attached.
  void join(std::uint32_t port, PacketRouterCore& peer, std::uint32_t peer_port, core::Time delay);
  /// For speed, replaces the route function. The port for a destination is `ports[destination * stride]`, and
  /// any virtual channel may be used there. The table must outlive the router.
  void route_by_table(const std::uint8_t* ports, std::uint32_t stride) {
    route_table_ = ports;
    route_table_stride_ = stride;
  }
  /// For how long an output has sent packets straight to the router that it is joined to.
  core::Time joined_busy_time(std::uint32_t port) const { return ports_[port].joined_busy; }

  void receive(std::uint32_t port, Flits&& flits) final;
  void credit(std::uint32_t port, const Credit& credit) final;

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
  /// All that a packet needs of a port, in one cache line.
  struct alignas(64) Port {
    core::Time input_free = 0;
    core::Time output_free = 0;
    /// A port rarely awaits more than one credit, so that one is kept here and not in `credits_`.
    core::Time credit_time = 0;
    std::uint32_t credit_channel = 0;
    std::uint32_t last_channel = none;  ///< The output's most recent channel. Reallocating it takes a cycle.
    std::uint16_t credit_flits = 0;
    std::uint16_t peer_port = 0;
    PacketRouterCore* peer = nullptr;
    core::Time delay = 0;
    core::Time joined_busy = 0;

    std::uint32_t credit_arrived_by(core::Time now) const {
      return credit_flits & (0U - static_cast<unsigned>(credit_time <= now));
    }
  };
  struct Grant {
    core::Time start = 0;
    std::uint32_t channel = none;
  };

  Entry& entry(std::uint32_t index) const { return store_->entries_[index]; }
  /// A lightly loaded network uses only the lowest virtual channels, so those are adjacent in memory.
  /// The holding queues follow the last virtual channel, once they have been used.
  Buffer& buffer_of(std::uint32_t input, std::uint32_t vc) { return buffers_[vc * config_.ports + input]; }

  std::uint32_t store(Flits&& flits);
  Flits unstore(std::uint32_t index);
  void admit(std::uint32_t port, std::uint32_t index);
  void enqueue(Buffer& buffer, std::uint32_t port, std::uint32_t index);
  bool exists(Turn turn) const {
    return turn.port < config_.ports && turn.vcs != 0 && turn.first_vc + turn.vcs <= config_.link.vcs;
  }
  [[gnu::noinline]] void route_again(Entry& waiting);
  /// Returns false, after a fault, if the route function gives a turn that does not exist.
  [[gnu::noinline]] bool ask_for_route(Entry& waiting);
  void request(std::uint32_t index, core::Time buffer_free);
  void append_request(std::uint32_t index);
  [[gnu::noinline]] void insert_request_by_age(std::uint32_t index);
  void wake_at(core::Time time) {
    if (time >= wake_) return;
    wake_ = time;
    if (!allocating_) context_.wheel.at<&PacketRouterCore::allocate>(time, *this);
  }
  void allocate();
  void prefetch_request() const;
  void prefetch_ports() const;
  void prefetch_neighbours() const;
  void prefetch_far_ends(const Entry& waiting) const;
  Grant try_to_grant(const Entry& waiting, core::Time now);
  [[gnu::noinline]] bool is_overdue(const Entry& waiting) const;
  [[gnu::noinline]] void withhold_credits(std::uint32_t first_channel, std::uint32_t channels);
  [[gnu::noinline]] core::Time next_credit_time() const;
  [[gnu::noinline]] void expect_later_credit(std::uint32_t channel, const Credit& credit);
  void forward(std::uint32_t index, Grant grant);
  [[gnu::cold, gnu::noinline]] void report_overflow(std::uint32_t port, std::uint32_t index);
  [[gnu::cold, gnu::noinline]] void report_bad_turn(const Entry& waiting);

  // What every hop needs comes first, to share cache lines.
  core::Context& context_;
  core::Time wake_ = core::never;
  /// A linked list of the head-of-line packets, in arbitration order.
  std::uint32_t first_request_ = none;
  std::uint32_t last_request_ = none;
  bool allocating_ = false;
  bool short_of_credit_ = false;
  bool withholding_ = false;
  std::uint32_t route_table_stride_ = 0;
  const std::uint8_t* route_table_ = nullptr;
  std::shared_ptr<Store> store_;
  std::vector<Port> ports_;
  std::vector<Buffer> buffers_;
  CreditCounters credits_;
  Config config_;
  RouteFunction& routes_;
  LinkSink* outputs_ = nullptr;
  /// Credits, by channel, that are hidden from the later requests of the current allocation pass.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> withheld_;
};

}  // namespace lightloom::devices
