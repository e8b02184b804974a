#include "lightloom/models/devices/smart_pixel_array.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::devices {

SmartPixelArray::SmartPixelArray(const sc_core::sc_module_name& name, core::Context& context,
                                 const Config& config, TransceiverPool pool)
    : sc_module(name),
      from_host("from_host", context, host_port_, config.nodes, config.host_gbps),
      to_host("to_host", context),
      from_highway("from_highway", context, highway_port_, config.nodes, pool.link_gbps()),
      to_highway("to_highway", context),
      context_(context),
      config_(config),
      pool_(std::move(pool)),
      photoreceiver_(context, config.optics, port_rate_gbps(config.optics)),
      transmitted_(transmitted_signal(photoreceiver_.parts(), photoreceiver_.parts().transceiver.laser.min)),
      half_bytes_(config.buffer_bytes / 2),
      uplink_(config.host_gbps),
      store_(config.packet_bytes),
      links_(config.nodes),
      downlink_(config.host_gbps) {
  if (pool_.link_gbps() <= 0) throw BadInput("a smart-pixel array has a link with no transceiver");
  if (config.buffer_bytes < config.min_buffer_bytes())
    throw BadInput("a smart-pixel array's buffer must hold one packet per direction");
  if (config.optics) config_.fec = config.optics->transceiver.fec;
  const std::uint64_t packet = config.min_buffer_bytes() / 2;
  storage_limit_ = half_bytes_ - std::clamp(half_bytes_ / 4, packet, 16 * packet);
}

BufferCreditPort& SmartPixelArray::credits() {
  if (!credit_port_) {
    BufferCreditSink& device = *this;
    credit_port_ = std::make_unique<BufferCreditPort>(port_name_for(*this, "credits"), context_, device,
                                                      config_.node, config_.nodes);
  }
  return *credit_port_;
}

core::Time SmartPixelArray::link_busy_time() const {
  return std::ranges::max_element(links_, {}, &LogicalLink::busy)->busy;
}

core::Time SmartPixelArray::carry(SerialLink& link, std::uint64_t bytes) {
  context_.activity.wire_bits += 8 * bytes;
  context_.activity.host_wire_bits += 8 * bytes;
  return link.carry(context_.now(), bytes);
}

void SmartPixelArray::update_peak() {
  counts_.peak_bytes = std::max(counts_.peak_bytes, store_.bytes() + outbound_bytes_ + inbound_bytes_);
}

// From the host into the array.

void SmartPixelArray::host_sends(std::uint32_t destination, const Light& light) {
  if (light.packet->size() > config_.packet_bytes) {
    return context_.report(core::fault::firmware,
                           fmt::format("node {} sends its array a packet of {} bytes, but the maximum is {}",
                                       config_.node, light.packet->size(), config_.packet_bytes));
  }
  light.packet->source = config_.node;
  light.packet->destination = destination;
  if (light.start > context_.now())
    return context_.wheel.at<&SmartPixelArray::enter_uplink>(light.start, *this, pending_.put(light));
  host_queue_.push(light.packet);
  feed_uplink();
}

void SmartPixelArray::enter_uplink(std::uint64_t pending) {
  host_queue_.push(pending_.take(pending).packet);
  feed_uplink();
}

void SmartPixelArray::feed_uplink() {
  while (!host_queue_.empty()) {
    core::Packet& packet = *host_queue_.front();
    const std::uint64_t bytes = uplink_bytes(packet);
    if (store_.bytes() + outbound_bytes_ + bytes > half_bytes_) return;
    outbound_bytes_ += bytes;
    update_peak();
    packet.delays.serialisation += uplink_.duration(bytes);
    packet.delays.flight += config_.host_latency;
    context_.wheel.at<&SmartPixelArray::reach_array>(carry(uplink_, bytes) + config_.host_latency, *this);
    on_uplink_.push(host_queue_.pop());
  }
}

void SmartPixelArray::stage(std::uint64_t address, std::span<const std::byte> data) {
  if (data.empty()) return;
  const core::Context::Entry entry(context_);
  store_.erase(address, data.size());
  const std::uint64_t free_bytes = std::min(storage_limit_, half_bytes_ - outbound_bytes_) - store_.bytes();
  data = data.first(std::min<std::uint64_t>(data.size(), free_bytes));
  store_.add(address, data);
  counts_.staged_bytes += data.size();
  update_peak();
  if (!std::exchange(streaming_, true)) stream_staged();
}

void SmartPixelArray::unstage() {
  const core::Context::Entry entry(context_);
  store_.clear();
  feed_uplink();
}

void SmartPixelArray::stream_staged() {
  if (uplink_.free_at() <= context_.now()) {
    const std::optional<std::uint32_t> bytes = store_.send_next();
    streaming_ = bytes.has_value();
    if (!streaming_) return;
    carry(uplink_, *bytes + config_.framing_bytes());
  }
  context_.wheel.at<&SmartPixelArray::stream_staged>(uplink_.free_at(), *this);
}

std::optional<std::uint32_t> SmartPixelArray::read_staged(std::uint64_t address, std::span<std::byte> into) {
  late_chunks_.clear();
  if (!store_.read(address, into, late_chunks_)) return std::nullopt;
  // The link is FIFO, so these chunks reach the array before the command to send them.
  std::uint32_t late = 0;
  for (const std::uint32_t bytes : late_chunks_) {
    carry(uplink_, bytes + config_.framing_bytes());
    late += bytes;
  }
  return late;
}

// From the array onto the highway. One queue per destination avoids head-of-line blocking.

void SmartPixelArray::reach_array() {
  const core::NodeId destination = on_uplink_.front()->destination;
  context_.activity.routed_bits += 8 * size_of(*on_uplink_.front());
  links_[destination].queue.push(on_uplink_.pop());
  if (links_[destination].queue.size() == 1) request_credit(destination);
}

void SmartPixelArray::request_credit(core::NodeId destination) {
  if (destination != config_.node && !has_flow_control()) return launch(destination);
  LogicalLink& link = links_[destination];
  link.awaits_grant = true;
  send_credit(destination, {BufferCredit::Kind::request, config_.node, size_of(*link.queue.front())});
}

void SmartPixelArray::send_credit(core::NodeId to, const BufferCredit& credit) {
  if (to == config_.node) return this->credit(to, credit);
  peers_.empty() ? credit_port_->out.emit(to, credit) : peers_[to]->credit(to, credit);
}

void SmartPixelArray::credit(core::NodeId /*to*/, const BufferCredit& credit) {
  if (credit.kind == BufferCredit::Kind::grant) {
    if (std::exchange(links_[credit.from].awaits_grant, false)) return launch(credit.from);
    return context_.report(
        core::fault::conflict,
        fmt::format("array {} grants a credit that array {} has not requested", credit.from, config_.node));
  }
  if (credit.from != config_.node && !has_flow_control()) {
    return context_.report(
        core::fault::stall,
        fmt::format("array {} requests a credit, but credits().out of {} is not bound", credit.from, name()));
  }
  requests_.push(credit);
  grant_credits();
}

void SmartPixelArray::launch(core::NodeId destination) {
  if (destination == config_.node)
    return context_.wheel.at<&SmartPixelArray::end_launch>(context_.now(), *this, destination);

  LogicalLink& link = links_[destination];
  const core::PacketPtr& packet = link.queue.front();
  const bool combined = link.combine_at == context_.now();
  const std::uint64_t bits =
      config_.fec.line_bits(8 * (size_of(*packet) - (combined ? config_.header_bytes : 0)));
  const core::Time duration =
      core::from_ns(static_cast<double>(bits) * config_.fec.rate() / pool_.link_gbps());
  counts_.combined_packets += combined ? 1 : 0;
  link.busy += duration;
  packet->delays.serialisation += duration;
  packet->delays.flight += config_.latency;

  core::Activity& activity = context_.activity;
  ++activity.hops;
  activity.modulated_bits += bits;
  activity.laser_on_time +=
      duration * pool_.transceivers_at(ring_distance(config_.node, destination, config_.nodes));
  context_.wheel.at<&SmartPixelArray::end_launch>(context_.now() + duration, *this, destination);
  to_highway.emit(destination, {.packet = packet,
                                .start = context_.now() + config_.latency,
                                .duration = duration,
                                .bits = static_cast<std::uint32_t>(bits),
                                .source = config_.node,
                                .signal = transmitted_});
}

void SmartPixelArray::end_launch(std::uint64_t destination) {
  LogicalLink& link = links_[destination];
  core::PacketPtr packet = link.queue.pop();
  outbound_bytes_ -= uplink_bytes(*packet);
  link.combine_at = link.queue.empty() ? core::never : context_.now();
  if (!link.queue.empty()) request_credit(packet->destination);
  feed_uplink();
  if (destination == config_.node) accept(std::move(packet));
}

// From the highway to the host.

void SmartPixelArray::grant_credits() {
  while (!requests_.empty() && inbound_bytes_ + requests_.front().bytes <= half_bytes_) {
    const BufferCredit request = requests_.pop();
    inbound_bytes_ += request.bytes;
    update_peak();
    send_credit(request.from, {BufferCredit::Kind::grant, config_.node, request.bytes});
  }
}

void SmartPixelArray::light_arrives(std::uint32_t source, const Light& light) {
  // An array that is bound straight to this one addresses it as the destination.
  if (source == config_.node) source = light.source;
  if (!has_flow_control()) {
    if (inbound_bytes_ + size_of(*light.packet) > half_bytes_) {
      return context_.report(core::fault::conflict,
                             fmt::format("{}: node {} sends to array {}, which is full",
                                         describe_start(light), source, config_.node));
    }
    inbound_bytes_ += size_of(*light.packet);
    update_peak();
  }
  light.packet->source = source;
  context_.wheel.at<&SmartPixelArray::detect>(std::max(light.end(), context_.now()), *this,
                                              pending_.put(light));
}

void SmartPixelArray::light_lost(const Light& light) {
  if (!has_flow_control()) return;
  context_.wheel.at<&SmartPixelArray::free_inbound>(std::max(light.end(), context_.now()), *this,
                                                    size_of(*light.packet));
}

void SmartPixelArray::detect(std::uint64_t pending) {
  Light light = pending_.take(pending);
  if (!light.error_rate.is_set() && light.signal) {
    const std::uint32_t distance = ring_distance(light.packet->source, config_.node, config_.nodes);
    light.error_rate =
        photoreceiver_.error_rate_of(*light.signal, pool_.channel_gbps_at(std::max(distance, 1U)));
  }
  context_.activity.routed_bits += 8 * size_of(*light.packet);
  core::PacketPtr packet = photoreceiver_.detect(light);
  context_.trace({0, context_.now(), packet->source, config_.node, *packet});
  accept(std::move(packet));
}

void SmartPixelArray::accept(core::PacketPtr packet) {
  const std::uint64_t bytes = size_of(*packet);
  if (has_flag(*packet, core::BufferFlag::may_hold) && held_bytes_ + bytes <= storage_limit_ &&
      packet->intact()) {
    set_flag(*packet, core::BufferFlag::held);
    held_bytes_ += bytes;
    counts_.held_bytes += packet->size();
    return deliver_to_host(packet);
  }
  packet->delays.serialisation += downlink_.duration(bytes);
  packet->delays.flight += config_.host_latency;
  const core::Time left = carry(downlink_, bytes);
  context_.wheel.at<&SmartPixelArray::free_inbound>(left, *this, bytes);
  context_.wheel.at<&SmartPixelArray::reach_host>(left + config_.host_latency, *this);
  on_downlink_.push(std::move(packet));
}

core::Time SmartPixelArray::bring_down(const core::Packet& packet) {
  const core::Time left = carry(downlink_, size_of(packet));
  context_.wheel.at<&SmartPixelArray::free_held>(left, *this, size_of(packet));
  return left + config_.host_latency;
}

void SmartPixelArray::free_held(std::uint64_t bytes) {
  held_bytes_ -= bytes;
  free_inbound(bytes);
}

void SmartPixelArray::free_inbound(std::uint64_t bytes) {
  inbound_bytes_ -= bytes;
  grant_credits();
}

void SmartPixelArray::reach_host() { deliver_to_host(on_downlink_.pop()); }

void SmartPixelArray::deliver_to_host(const core::PacketPtr& packet) {
  to_host.emit(packet->source, {.packet = packet, .start = context_.now(), .source = packet->source});
}

}  // namespace lightloom::devices
