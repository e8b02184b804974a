#include "lightloom/models/devices/packet_router_core.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::devices {

PacketRouterCore::PacketRouterCore(core::Context& context, const Config& config, RouteFunction& routes,
                                   std::shared_ptr<Store> store, const char* name)
    : context_(context),
      store_(std::move(store)),
      ports_(config.ports),
      buffers_(std::size_t{config.ports} * config.link.vcs),
      credits_(config.ports * config.link.vcs, config.link.buffer_flits),
      config_(config),
      routes_(routes) {
  const LinkFormat& link = config.link;
  if (config.ports > 0xffff || link.vcs == 0 || link.vcs > 0xff || link.buffer_flits == 0 ||
      link.buffer_flits > 0xffff || link.flit_bytes == 0 || link.cycle == 0 || config.pipeline_cycles == 0) {
    throw BadInput(
        fmt::format("{} needs at most 65535 ports, 1 to 255 virtual channels of 1 to 65535 flits, and a "
                    "non-zero flit size, cycle time and pipeline depth",
                    name));
  }
}

void PacketRouterCore::join(std::uint32_t port, PacketRouterCore& peer, std::uint32_t peer_port,
                            core::Time delay) {
  if (peer.store_ != store_) throw std::logic_error("routers that are joined must share a store");
  Port& joined = ports_.at(port);
  joined.peer = &peer;
  joined.peer_port = static_cast<std::uint16_t>(peer_port);
  joined.delay = delay;
}

[[gnu::flatten]] void PacketRouterCore::receive(std::uint32_t port, Flits&& flits) {
  admit(port, store(std::move(flits)));
}

void PacketRouterCore::credit(std::uint32_t port, const Credit& credit) {
  const std::uint32_t channel = port * config_.link.vcs + credit.vc;
  Port& output = ports_[port];
  if (output.credit_time > context_.now()) {
    expect_later_credit(channel, credit);
  } else {
    if (output.credit_flits > 0) credits_.restore(output.credit_channel, output.credit_flits);
    output.credit_time = credit.time;
    output.credit_channel = channel;
    output.credit_flits = credit.flits;
  }
  if (short_of_credit_) wake_at(std::max(credit.time, context_.now()));
}

void PacketRouterCore::expect_later_credit(std::uint32_t channel, const Credit& credit) {
  credits_.expect(credit.time, channel, credit.flits);
}

core::Time PacketRouterCore::next_credit_time() const {
  core::Time next = credits_.next_return();
  for (const Port& port : ports_)
    next = std::min(next, port.credit_time > context_.now() ? port.credit_time : core::never);
  return next;
}

inline std::uint32_t PacketRouterCore::store(Flits&& flits) {
  if (store_->free_ == none) {
    store_->free_ = static_cast<std::uint32_t>(store_->entries_.size());
    store_->entries_.emplace_back();
  }
  const std::uint32_t index = std::exchange(store_->free_, entry(store_->free_).next);
  entry(index).flits = std::move(flits);
  return index;
}

inline Flits PacketRouterCore::unstore(std::uint32_t index) {
  entry(index).next = std::exchange(store_->free_, index);
  return std::move(entry(index).flits);
}

inline void PacketRouterCore::admit(std::uint32_t port, std::uint32_t index) {
  const Flits& flits = entry(index).flits;
  Buffer& buffer = buffer_of(port, flits.vc);
  if (buffer.flits + flits.count > config_.link.buffer_flits) return report_overflow(port, index);
  enqueue(buffer, port, index);
}

inline void PacketRouterCore::enqueue(Buffer& buffer, std::uint32_t port, std::uint32_t index) {
  Entry& stored = entry(index);
  buffer.flits += stored.flits.count;
  stored.next = none;
  stored.input = static_cast<std::uint16_t>(port);

  const std::uint32_t ahead = std::exchange(buffer.last, index);
  if (ahead == none) return request(index, buffer.free);
  entry(ahead).next = index;
}

bool PacketRouterCore::ask_for_route(Entry& waiting) {
  waiting.turn = routes_.route(config_.number, waiting.flits);
  if (exists(waiting.turn)) return true;
  report_bad_turn(waiting);
  return false;
}

inline void PacketRouterCore::request(std::uint32_t index, core::Time buffer_free) {
  Entry& waiting = entry(index);
  if (route_table_ != nullptr) {
    waiting.turn.port = route_table_[std::size_t{waiting.flits.destination} * route_table_stride_];
    waiting.turn.first_vc = 0;
    waiting.turn.vcs = static_cast<std::uint8_t>(config_.link.vcs);
    waiting.turn.is_provisional = false;
  } else if (!ask_for_route(waiting)) {
    return;
  }
  waiting.ready = std::max(std::max(waiting.flits.head, buffer_free), context_.now()) + config_.link.cycle;
  config_.arbitration == Arbitration::age ? insert_request_by_age(index) : append_request(index);
  wake_at(waiting.ready);
}

inline void PacketRouterCore::append_request(std::uint32_t index) {
  entry(index).next_request = none;
  (first_request_ == none ? first_request_ : entry(last_request_).next_request) = index;
  last_request_ = index;
}

void PacketRouterCore::insert_request_by_age(std::uint32_t index) {
  const core::Time injected = entry(index).flits.packet->injected;
  std::uint32_t* link = &first_request_;
  while (*link != none && entry(*link).flits.packet->injected <= injected) link = &entry(*link).next_request;
  if (*link == none) last_request_ = index;
  entry(index).next_request = std::exchange(*link, index);
}

// The routers of a large network do not fit in the host's cache, and each step of a hop finds the address for
// the next step. So a router prefetches in stages for the one that follows it on the timing wheel.
inline void PacketRouterCore::prefetch_request() const {
  __builtin_prefetch(&config_);
  __builtin_prefetch(&entry(first_request_));
}

inline void PacketRouterCore::prefetch_ports() const {
  const Entry& waiting = entry(first_request_);
  __builtin_prefetch(&ports_[waiting.input]);
  __builtin_prefetch(&ports_[waiting.turn.port]);
  __builtin_prefetch(&buffers_[waiting.input]);
  credits_.prefetch(waiting.turn.port * config_.link.vcs);
}

inline void PacketRouterCore::prefetch_neighbours() const {
  const Entry& waiting = entry(first_request_);
  for (const std::uint16_t port : {waiting.input, waiting.turn.port}) {
    const PacketRouterCore* const peer = ports_[port].peer != nullptr ? ports_[port].peer : this;
    __builtin_prefetch(peer);
    __builtin_prefetch(&peer->buffers_);
    __builtin_prefetch(&peer->config_);
  }
}

inline void PacketRouterCore::prefetch_far_ends(const Entry& waiting) const {
  const Port& input = ports_[waiting.input];
  const Port& output = ports_[waiting.turn.port];
  __builtin_prefetch((input.peer != nullptr ? input.peer : this)->ports_.data() + input.peer_port);
  const PacketRouterCore& next = output.peer != nullptr ? *output.peer : *this;
  __builtin_prefetch(next.buffers_.data() + output.peer_port);
  __builtin_prefetch(next.route_table_ + std::size_t{waiting.flits.destination} * next.route_table_stride_);
}

[[gnu::flatten]] void PacketRouterCore::allocate() {
  const core::Time now = context_.now();
  if (now != wake_) return;
  wake_ = core::never;
  allocating_ = true;
  short_of_credit_ = false;
  credits_.settle(now);
  if (first_request_ != none) prefetch_far_ends(entry(first_request_));
  const PacketRouterCore* upcoming = context_.wheel.upcoming<&PacketRouterCore::allocate, PacketRouterCore>();
  if (upcoming == this || (upcoming != nullptr && upcoming->first_request_ == none)) upcoming = nullptr;
  if (upcoming != nullptr) upcoming->prefetch_request();

  // A grant appends the request of the next packet in that buffer, which this same pass then reaches.
  std::uint32_t previous = none;
  const auto next_after_previous = [&]() -> std::uint32_t& {
    return previous == none ? first_request_ : entry(previous).next_request;
  };
  for (std::uint32_t index = first_request_; index != none; index = next_after_previous()) {
    if (entry(index).turn.is_provisional) route_again(entry(index));
    const Grant grant = try_to_grant(entry(index), now);
    if (grant.channel == none) {
      previous = index;
      continue;
    }
    next_after_previous() = entry(index).next_request;
    if (last_request_ == index) last_request_ = previous;
    if (upcoming != nullptr) upcoming->prefetch_ports();
    forward(index, grant);
  }
  if (upcoming != nullptr) upcoming->prefetch_neighbours();

  if (withholding_) {
    withholding_ = false;
    for (const auto& [channel, flits] : withheld_) credits_.restore(channel, flits);
    withheld_.clear();
  }
  if (short_of_credit_) wake_ = std::min(wake_, next_credit_time());
  allocating_ = false;
  if (wake_ != core::never) context_.wheel.at<&PacketRouterCore::allocate>(wake_, *this);
}

void PacketRouterCore::route_again(Entry& waiting) {
  const core::Time earliest = std::max(waiting.ready, ports_[waiting.input].input_free);
  if (earliest > context_.now()) return wake_at(earliest);
  const Turn previous = waiting.turn;
  if (!ask_for_route(waiting)) waiting.turn = previous;
}

bool PacketRouterCore::is_overdue(const Entry& waiting) const {
  // With age arbitration only the oldest packet may reserve ports in advance, or younger packets would
  // overtake it.
  const core::Time patience =
      std::max(starvation_cycles, starvation_turns * config_.link.vcs * waiting.flits.count);
  return context_.now() >= waiting.ready + patience * config_.link.cycle &&
         (config_.arbitration == Arbitration::arrival || &waiting == &entry(first_request_));
}

inline PacketRouterCore::Grant PacketRouterCore::try_to_grant(const Entry& waiting, core::Time now) {
  const core::Time cycle = config_.link.cycle;
  const Turn& turn = waiting.turn;
  Port& output = ports_[turn.port];
  const core::Time start =
      std::max(std::max(now, waiting.ready), std::max(ports_[waiting.input].input_free, output.output_free));
  const bool overdue = now >= waiting.ready + starvation_cycles * cycle && is_overdue(waiting);
  if (start > now && !overdue) {
    wake_ = std::min(wake_, start);
    return {};
  }

  const std::uint32_t arrived = output.credit_arrived_by(now);
  credits_.restore(output.credit_channel, arrived);
  output.credit_flits = static_cast<std::uint16_t>(output.credit_flits - arrived);
  const std::uint32_t first = turn.port * config_.link.vcs + turn.first_vc;
  const std::uint32_t just_used = start < output.output_free + cycle ? output.last_channel : none;
  const std::uint32_t channel = credits_.emptiest(first, turn.vcs, waiting.flits.count, just_used);
  if (channel != CreditCounters::no_buffer) return {start, channel};
  if (just_used - first < turn.vcs && credits_.free_flits(just_used) >= waiting.flits.count) {
    if (overdue) return {start + cycle, just_used};
    wake_ = std::min(wake_, start + cycle);
  }
  if (overdue) withhold_credits(first, turn.vcs);
  short_of_credit_ = true;
  return {};
}

// Shorter packets would otherwise take each credit as it returns, and a long packet would never collect
// enough.
void PacketRouterCore::withhold_credits(std::uint32_t first_channel, std::uint32_t channels) {
  const std::uint32_t channel = credits_.emptiest(first_channel, channels, 1);
  if (channel == CreditCounters::no_buffer) return;
  withholding_ = true;
  withheld_.emplace_back(channel, credits_.free_flits(channel));
  credits_.spend(channel, credits_.free_flits(channel));
}

inline void PacketRouterCore::forward(std::uint32_t index, Grant grant) {
  const LinkFormat& link = config_.link;
  Entry& stored = entry(index);
  Flits& flits = stored.flits;
  const std::uint32_t from = stored.input;
  const std::uint32_t to = stored.turn.port;
  Port& input = ports_[from];
  Port& output = ports_[to];
  const core::Time duration = link.duration_of(flits);
  const std::uint32_t bits = link.bits_of(flits);
  Credit freed{grant.start + (1 + config_.credit_cycles) * link.cycle, flits.count, flits.vc};

  Buffer& buffer = buffer_of(from, flits.vc);
  buffer.flits -= flits.count;
  buffer.free = input.input_free = output.output_free = grant.start + duration;
  output.last_channel = grant.channel;
  credits_.spend(grant.channel, flits.count);
  ++context_.activity.hops;
  context_.activity.routed_bits += bits;
  flits.arbitration += grant.start - stored.ready;
  flits.head = grant.start + (config_.pipeline_cycles - 1) * link.cycle;
  flits.flight += config_.pipeline_cycles * link.cycle;
  flits.vc = static_cast<std::uint8_t>(grant.channel - to * link.vcs);
  if (stored.next == none) {
    buffer.last = none;
  } else {
    request(stored.next, buffer.free);
  }

  // A packet that leaves a holding queue has already returned its credit.
  if (freed.vc < link.vcs && input.peer != nullptr) {
    freed.time += input.delay;
    input.peer->credit(input.peer_port, freed);
  } else if (freed.vc < link.vcs) {
    outputs_->credit(config_.first_address + from, freed);
  }
  if (output.peer == nullptr || !context_.probes.empty())
    return outputs_->receive(config_.first_address + to, unstore(index));
  output.joined_busy += duration;
  context_.activity.wire_bits += bits;
  entry(index).flits.head += output.delay;
  entry(index).flits.flight += output.delay;
  output.peer->admit(output.peer_port, index);
}

std::uint32_t PacketRouterCore::credits(std::uint32_t port, std::uint32_t vc) const {
  if (port >= config_.ports || vc >= config_.link.vcs) return 0;
  const std::uint32_t channel = port * config_.link.vcs + vc;
  const Port& output = ports_[port];
  return credits_.available_at(context_.now(), channel) +
         (output.credit_channel == channel ? output.credit_arrived_by(context_.now()) : 0);
}

std::uint32_t PacketRouterCore::queued_flits(std::uint32_t port) const {
  std::uint32_t flits = 0;
  for (std::uint32_t index = first_request_; index != none; index = entry(index).next_request) {
    if (entry(index).turn.port == port) flits += entry(index).flits.count;
  }
  return flits;
}

std::uint32_t PacketRouterCore::outstanding_flits(std::uint32_t port) const {
  if (port >= config_.ports) return 0;
  const LinkFormat& link = config_.link;
  return link.vcs * link.buffer_flits - credits_.available_at(context_.now(), port * link.vcs, link.vcs) -
         ports_[port].credit_arrived_by(context_.now());
}

std::uint32_t PacketRouterCore::busy_cycles(std::uint32_t port) const {
  if (port >= config_.ports || ports_[port].output_free <= context_.now()) return 0;
  return static_cast<std::uint32_t>((ports_[port].output_free - context_.now()) / config_.link.cycle);
}

std::vector<PacketRouterCore::Withdrawn> PacketRouterCore::withdraw() {
  std::vector<Withdrawn> packets;
  for (std::uint32_t head = std::exchange(first_request_, none); head != none;
       head = entry(head).next_request) {
    Buffer& buffer = buffer_of(entry(head).input, entry(head).flits.vc);
    buffer.last = none;
    buffer.flits = 0;
    for (std::uint32_t index = head; index != none;) {
      const std::uint32_t next = entry(index).next;
      packets.push_back({entry(index).input, unstore(index)});
      index = next;
    }
  }
  last_request_ = none;
  const LinkFormat& link = config_.link;
  for (const auto& [port, flits] : packets) {
    const core::Time moved = std::max(flits.head, link.next_edge(context_.now()));
    if (flits.vc < link.vcs)
      outputs_->credit(config_.first_address + port,
                       Credit{moved + (1 + config_.credit_cycles) * link.cycle, flits.count, flits.vc});
  }
  return packets;
}

void PacketRouterCore::readmit(Withdrawn&& packet) {
  buffers_.resize(std::size_t{config_.ports} * (config_.link.vcs + 1));
  packet.flits.vc = static_cast<std::uint8_t>(config_.link.vcs);
  Buffer& queue = buffer_of(packet.port, packet.flits.vc);
  queue.free = std::max(queue.free, config_.link.next_edge(context_.now()));
  enqueue(queue, packet.port, store(std::move(packet.flits)));
}

void PacketRouterCore::report_overflow(std::uint32_t port, std::uint32_t index) {
  const Flits flits = unstore(index);
  context_.report(core::fault::conflict,
                  fmt::format("at {} ns: a packet sent without credit overflows virtual channel {} of port "
                              "{} of router {}",
                              core::to_ns(flits.head), flits.vc, port, config_.number));
}

void PacketRouterCore::report_bad_turn(const Entry& waiting) {
  const Turn turn = waiting.turn;
  context_.report(
      core::fault::misdelivery,
      fmt::format("router {} has no port {} with virtual channels {} to {}, for node {}", config_.number,
                  turn.port, turn.first_vc, turn.first_vc + turn.vcs - 1, waiting.flits.destination));
}

}  // namespace lightloom::devices
