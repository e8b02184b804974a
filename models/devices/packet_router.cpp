#include "lightloom/models/devices/packet_router.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace lightloom::devices {

PacketRouter::PacketRouter(const sc_core::sc_module_name& name, core::Context& context, const Config& config,
                           RouteFunction& routes)
    : sc_module(name),
      in("in", context, *this, config.ports, config.link),
      context_(context),
      routes_(routes),
      config_(config),
      ports_(config.ports),
      buffers_(std::size_t{config.ports} * config.link.vcs),
      credits_(config.ports * config.link.vcs, config.link.buffer_flits) {
  const LinkFormat& link = config.link;
  if (config.ports > 0xffff || link.vcs == 0 || link.vcs > 0xff || link.buffer_flits == 0 ||
      link.buffer_flits > 0xffff || link.flit_bytes == 0 || link.cycle == 0 || config.pipeline_cycles == 0) {
    throw std::invalid_argument(fmt::format(
        "{} needs at most 65535 ports, 1 to 255 virtual channels of 1 to 65535 flits, and a flit, "
        "a cycle and a pipeline that are not empty",
        sc_module::name()));
  }
}

void PacketRouter::receive(std::uint32_t port, Flits&& flits) {
  const std::uint32_t index = port * config_.link.vcs + flits.vc;
  Buffer& buffer = buffers_[index];
  if (buffer.flits + flits.count > config_.link.buffer_flits) {
    context_.report(core::fault::conflict,
                    fmt::format("at {} ns: a packet sent without credit overflows virtual channel {} of port "
                                "{} of router {}",
                                core::to_ns(flits.head), flits.vc, port, config_.number));
    return;
  }
  buffer.flits += flits.count;
  if (free_store_ == none) {
    free_store_ = static_cast<std::uint32_t>(store_.size());
    store_.emplace_back();
  }
  const std::uint32_t place = free_store_;
  free_store_ = std::exchange(store_[place].next, none);
  store_[place].flits = std::move(flits);

  if (buffer.first != none) {
    store_[std::exchange(buffer.last, place)].next = place;
    return;
  }
  buffer.first = buffer.last = place;
  request(port, index);
}

void PacketRouter::credit(std::uint32_t port, const Credit& credit) {
  credits_.expect(credit.time, port * config_.link.vcs + credit.vc, credit.flits);
  if (short_of_credit_) wake_at(std::max(credit.time, context_.now()));
}

void PacketRouter::request(std::uint32_t input, std::uint32_t buffer) {
  Flits& flits = store_[buffers_[buffer].first].flits;
  const Turn turn = routes_.route(config_.number, flits);
  if (turn.port >= config_.ports || turn.vcs == 0 || turn.first_vc + turn.vcs > config_.link.vcs) {
    context_.report(
        core::fault::misdelivery,
        fmt::format("router {} has no port {} with virtual channels {} to {}, for node {}", config_.number,
                    turn.port, turn.first_vc, turn.first_vc + turn.vcs - 1, flits.destination));
    return;
  }
  const core::Time ready = std::max({flits.head, buffers_[buffer].free, context_.now()}) + config_.link.cycle;
  requests_.push_back({ready, buffer, static_cast<std::uint16_t>(input), flits.count, turn});
  wake_at(ready);
}

void PacketRouter::wake_at(core::Time time) {
  if (time >= wake_) return;
  wake_ = time;
  if (!allocating_) context_.wheel.at<&PacketRouter::allocate>(time, *this);
}

void PacketRouter::allocate() {
  if (context_.now() != wake_) return;
  wake_ = core::never;
  allocating_ = true;
  short_of_credit_ = false;
  credits_.settle(context_.now());

  // By index, because a grant appends the request of the packet behind.
  std::size_t kept = 0;
  for (std::size_t index = 0; index < requests_.size(); ++index) {  // NOLINT(modernize-loop-convert)
    const Request waiting = requests_[index];
    if (!try_to_grant(waiting)) requests_[kept++] = waiting;
  }
  requests_.resize(kept);

  if (short_of_credit_) wake_at(credits_.next_return());
  allocating_ = false;
  if (wake_ != core::never) context_.wheel.at<&PacketRouter::allocate>(wake_, *this);
}

bool PacketRouter::try_to_grant(const Request& request) {
  const core::Time now = context_.now();
  const core::Time cycle = config_.link.cycle;
  const Port& output = ports_[request.turn.port];
  const core::Time start =
      std::max({now, request.ready, ports_[request.input].input_free, output.output_free});
  const bool overdue = now >= request.ready + patience_cycles * cycle;
  if (start > now && !overdue) {
    wake_at(start);
    return false;
  }

  const std::uint32_t first = request.turn.port * config_.link.vcs + request.turn.first_vc;
  const std::uint32_t just_used = start < output.output_free + cycle ? output.last_channel : none;
  const std::uint32_t channel = credits_.emptiest(first, request.turn.vcs, request.flits, just_used);
  if (channel != CreditLedger::no_buffer) {
    forward(request, channel, start);
    return true;
  }
  if (just_used - first < request.turn.vcs && credits_.room(just_used) >= request.flits) {
    if (overdue) {
      forward(request, just_used, start + cycle);
      return true;
    }
    wake_at(start + cycle);
  }
  short_of_credit_ = true;
  return false;
}

void PacketRouter::forward(const Request& request, std::uint32_t channel, core::Time start) {
  const LinkFormat& link = config_.link;
  Buffer& buffer = buffers_[request.buffer];
  const std::uint32_t place = buffer.first;
  Flits flits = std::move(store_[place].flits);
  buffer.first = std::exchange(store_[place].next, std::exchange(free_store_, place));
  buffer.flits -= flits.count;

  Port& output = ports_[request.turn.port];
  buffer.free = ports_[request.input].input_free = output.output_free = start + link.duration_of(flits);
  output.last_channel = channel;
  credits_.spend(channel, flits.count);
  ++context_.activity.hops;
  context_.activity.routed_bits += link.bits_of(flits);
  if (buffer.first != none) this->request(request.input, request.buffer);

  const Credit credit{start + (1 + config_.credit_cycles) * link.cycle, flits.count, flits.vc};
  flits.head = start + (config_.pipeline_cycles - 1) * link.cycle;
  flits.arbitration += start - request.ready;
  flits.flight += config_.pipeline_cycles * link.cycle;
  flits.vc = static_cast<std::uint8_t>(channel - request.turn.port * link.vcs);
  out.emit(config_.first_address + request.input, credit);
  out.emit(config_.first_address + request.turn.port, std::move(flits));
}

}  // namespace lightloom::devices
