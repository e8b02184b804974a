#include "lightloom/models/devices/packet_router.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::devices {

PacketRouter::PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
                           RouteFunction& routes, std::shared_ptr<Store> store)
    : sc_module(name),
      in("in", context, *this, config.ports, config.link),
      context_(context),
      routes_(routes),
      config_(config),
      store_(std::move(store)),
      ports_(config.ports),
      buffers_(std::size_t{config.ports} * config.link.vcs),
      credits_(config.ports * config.link.vcs, config.link.buffer_flits) {
  const LinkFormat& link = config.link;
  if (config.ports > 0xffff || link.vcs == 0 || link.vcs > 0xff || link.buffer_flits == 0 ||
      link.buffer_flits > 0xffff || link.flit_bytes == 0 || link.cycle == 0 || config.pipeline_cycles == 0) {
    throw BadInput(fmt::format(
        "{} needs at most 65535 ports, 1 to 255 virtual channels of 1 to 65535 flits, and a flit, "
        "a cycle and a pipeline that are not empty",
        sc_module::name()));
  }
}

void PacketRouter::receive(std::uint32_t port, Flits&& flits) {
  Buffer& buffer = buffer_of(port, flits.vc);
  if (buffer.flits + flits.count > config_.link.buffer_flits) return report_overflow(port, flits);
  buffer.flits += flits.count;
  if (store_->free_ == none) {
    store_->free_ = static_cast<std::uint32_t>(store_->places_.size());
    store_->places_.emplace_back();
  }
  const std::uint32_t index = store_->free_;
  Place& stored = place(index);
  store_->free_ = std::exchange(stored.behind, none);
  stored.flits = std::move(flits);
  stored.input = static_cast<std::uint16_t>(port);

  const std::uint32_t ahead = std::exchange(buffer.last, index);
  if (ahead == none) return request(index, buffer.free);
  place(ahead).behind = index;
}

inline void PacketRouter::request(std::uint32_t index, core::Time buffer_free) {
  Place& waiting = place(index);
  const Turn turn = waiting.turn = routes_.route(config_.number, waiting.flits);
  if (turn.port >= config_.ports || turn.vcs == 0 || turn.first_vc + turn.vcs > config_.link.vcs)
    return report_bad_turn(waiting);
  waiting.ready = std::max(std::max(waiting.flits.head, buffer_free), context_.now()) + config_.link.cycle;
  config_.arbitration == Arbitration::age ? insert_request_by_age(index) : append_request(index);
  wake_at(waiting.ready);
}

inline void PacketRouter::append_request(std::uint32_t index) {
  place(index).next_request = none;
  (first_request_ == none ? first_request_ : place(last_request_).next_request) = index;
  last_request_ = index;
}

void PacketRouter::insert_request_by_age(std::uint32_t index) {
  const core::Time injected = place(index).flits.packet->injected;
  std::uint32_t* link = &first_request_;
  while (*link != none && place(*link).flits.packet->injected <= injected) link = &place(*link).next_request;
  if (*link == none) last_request_ = index;
  place(index).next_request = std::exchange(*link, index);
}

void PacketRouter::allocate() {
  if (context_.now() != wake_) return;
  wake_ = core::never;
  allocating_ = true;
  short_of_credit_ = false;
  credits_.settle(context_.now());

  // A grant appends the request of the packet behind, which this pass then reaches.
  std::uint32_t kept = none;
  const auto after_kept = [&]() -> std::uint32_t& {
    return kept == none ? first_request_ : place(kept).next_request;
  };
  for (std::uint32_t index = first_request_; index != none; index = after_kept()) {
    const Grant grant = try_to_grant(place(index));
    if (grant.channel == none) {
      kept = index;
      continue;
    }
    after_kept() = place(index).next_request;
    if (last_request_ == index) last_request_ = kept;
    forward(index, grant);
  }

  if (std::exchange(withholding_, false)) {
    for (const auto& [channel, flits] : withheld_) credits_.refund(channel, flits);
    withheld_.clear();
  }
  if (short_of_credit_) wake_at(credits_.next_return());
  allocating_ = false;
  if (wake_ != core::never) context_.wheel.at<&PacketRouter::allocate>(wake_, *this);
}

inline PacketRouter::Grant PacketRouter::try_to_grant(const Place& waiting) {
  const core::Time now = context_.now();
  const core::Time cycle = config_.link.cycle;
  const Turn turn = waiting.turn;
  const Port& output = ports_[turn.port];
  const core::Time start =
      std::max(std::max(now, waiting.ready), std::max(ports_[waiting.input].input_free, output.output_free));
  // By age only the oldest may book ahead, or younger packets would pass it.
  const bool overdue = now >= waiting.ready + patience_cycles * cycle &&
                       (config_.arbitration == Arbitration::arrival || &waiting == &place(first_request_));
  if (start > now && !overdue) {
    wake_at(start);
    return {};
  }

  const std::uint32_t first = turn.port * config_.link.vcs + turn.first_vc;
  const std::uint32_t just_used = start < output.output_free + cycle ? output.last_channel : none;
  const std::uint32_t channel = credits_.emptiest(first, turn.vcs, waiting.flits.count, just_used);
  if (channel != CreditCounters::no_buffer) return {start, channel};
  if (just_used - first < turn.vcs && credits_.room(just_used) >= waiting.flits.count) {
    if (overdue) return {start + cycle, just_used};
    wake_at(start + cycle);
  }
  if (overdue) withhold_credits(first, turn.vcs);
  short_of_credit_ = true;
  return {};
}

// Shorter packets would otherwise take each credit as it returns, and the room for a long one never builds
// up.
void PacketRouter::withhold_credits(std::uint32_t first_channel, std::uint32_t channels) {
  const std::uint32_t channel = credits_.emptiest(first_channel, channels, 1);
  if (channel == CreditCounters::no_buffer) return;
  withholding_ = true;
  withheld_.emplace_back(channel, credits_.room(channel));
  credits_.spend(channel, credits_.room(channel));
}

inline void PacketRouter::forward(std::uint32_t index, Grant grant) {
  const LinkFormat& link = config_.link;
  Place& stored = place(index);
  Flits flits = std::move(stored.flits);
  const std::uint32_t input = stored.input;
  const std::uint32_t output = stored.turn.port;
  flits.arbitration += grant.start - stored.ready;
  const std::uint32_t behind = std::exchange(stored.behind, std::exchange(store_->free_, index));

  Buffer& buffer = buffer_of(input, flits.vc);
  buffer.flits -= flits.count;
  buffer.free = ports_[input].input_free = ports_[output].output_free = grant.start + link.duration_of(flits);
  ports_[output].last_channel = grant.channel;
  credits_.spend(grant.channel, flits.count);
  ++context_.activity.hops;
  context_.activity.routed_bits += link.bits_of(flits);
  if (behind == none) {
    buffer.last = none;
  } else {
    request(behind, buffer.free);
  }

  const Credit credit{grant.start + (1 + config_.credit_cycles) * link.cycle, flits.count, flits.vc};
  flits.head = grant.start + (config_.pipeline_cycles - 1) * link.cycle;
  flits.flight += config_.pipeline_cycles * link.cycle;
  flits.vc = static_cast<std::uint8_t>(grant.channel - output * link.vcs);
  out.emit(config_.first_address + input, credit);
  out.emit(config_.first_address + output, std::move(flits));
}

std::uint32_t PacketRouter::credits(std::uint32_t port, std::uint32_t vc) const {
  if (port >= config_.ports || vc >= config_.link.vcs) return 0;
  return credits_.available_at(context_.now(), port * config_.link.vcs + vc);
}

std::uint32_t PacketRouter::queued_flits(std::uint32_t port) const {
  std::uint32_t flits = 0;
  for (std::uint32_t index = first_request_; index != none; index = place(index).next_request) {
    if (place(index).turn.port == port) flits += place(index).flits.count;
  }
  return flits;
}

void PacketRouter::report_overflow(std::uint32_t port, const Flits& flits) {
  context_.report(core::fault::conflict,
                  fmt::format("at {} ns: a packet sent without credit overflows virtual channel {} of port "
                              "{} of router {}",
                              core::to_ns(flits.head), flits.vc, port, config_.number));
}

void PacketRouter::report_bad_turn(const Place& waiting) {
  const Turn turn = waiting.turn;
  context_.report(
      core::fault::misdelivery,
      fmt::format("router {} has no port {} with virtual channels {} to {}, for node {}", config_.number,
                  turn.port, turn.first_vc, turn.first_vc + turn.vcs - 1, waiting.flits.destination));
}

}  // namespace lightloom::devices
