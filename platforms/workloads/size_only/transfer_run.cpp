#include "lightloom/platforms/workloads/size_only/transfer_run.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::workloads {

core::Time TransferRun::Unit::finish(core::Time ready, double duration) {
  const core::Time start = std::max(free_at, ready);
  if (static_cast<double>(start) + duration > static_cast<double>(ReplayRow::latest)) refuse_long_replay();
  return free_at = start + static_cast<core::Time>(std::llround(duration));
}

void TransferRun::start_rows(const EndpointCosts& costs, const PacketScale& scale, std::uint32_t factor) {
  costs_ = costs;
  scale_ = scale;
  factor_ = factor;
  nodes_.resize(messages().nodes());
  schedule_wake();
}

void TransferRun::expect_transfers(std::uint64_t bytes, std::uint64_t count) {
  expected_packets_ +=
      count * ArrivalEstimate(scale_->packets_of(bytes), factor_, scale_->window_packets).simulated_packets();
}

void TransferRun::begin(std::uint64_t number) {
  const ReplayRow::Kind kind = scheduler()[number].kind;
  if (kind == ReplayRow::Kind::transfer) return begin_transfer(number);
  if (kind == ReplayRow::Kind::compute) return begin_compute(number);
  end(number, scheduler().start_of(number));
}

void TransferRun::begin_compute(std::uint64_t number) {
  const ReplayRow& row = scheduler()[number];
  const core::Time start = scheduler().start_of(number);
  Node& node = nodes_[row.source];
  node.computing.enter(node.last_compute_event = std::max(node.last_compute_event, start));
  end_at(number,
         (row.on_host ? node.host : node.accelerator).finish(start, static_cast<double>(row.duration)));
}

void TransferRun::begin_transfer(std::uint64_t number) {
  const ReplayRow& row = scheduler()[number];
  const core::Time start =
      nodes_[row.source].sender.finish(scheduler().start_of(number), static_cast<double>(costs_.overhead));
  const ArrivalEstimate estimate(scale_->packets_of(row.transfer_bytes), factor_, scale_->window_packets);
  const std::uint64_t bytes =
      factor_ == 1 ? row.transfer_bytes : estimate.simulated_packets() * scale_->payload_bytes;
  const node::Message message{.source = row.source,
                              .destination = row.destination,
                              .bytes = static_cast<std::uint32_t>(bytes),
                              .tag = row.tag,
                              .created = wheel_time(start),
                              .counts_in_latency = factor_ == 1,
                              .size_only = true};
  const std::uint32_t flight = flights_.put(
      {number, message, row.transfer_bytes, start, row.reduces, false, estimate, nodes_[row.source].lag});
  flights_[flight].message.receiver_note = flight;
  ++flights_in_use_;
  full_packets_ += static_cast<double>(scale_->packets_of(row.transfer_bytes));
  scaled_packets_ += static_cast<double>(estimate.simulated_packets()) * factor_;
  if (message.created == context().now()) return queue(flight);
  context().wheel.early_at<&TransferRun::queue>(message.created, *this, flight);
}

void TransferRun::queue(std::uint64_t flight) {
  const node::Message& message = flights_[flight].message;
  ++created_;
  trace_queued(flights_[flight].row, message.bytes, message.created);
  // The messages that become ready at one time are sent together.
  core::Fifo<node::Message>& unsent = nodes_[message.source].unsent;
  if (unsent.empty())
    context().wheel.early_at<&TransferRun::send_queued>(context().now(), *this, message.source);
  unsent.push(message);
}

void TransferRun::send_queued(std::uint64_t node) {
  core::Fifo<node::Message>& unsent = nodes_[node].unsent;
  while (!unsent.empty() && messages().can_send(static_cast<core::NodeId>(node))) {
    const auto [first, count] = unsent.array_one();
    unsent.erase_begin(messages().send_interleaved({first, count}));
  }
}

void TransferRun::announced(const node::Message& message) {
  messages().accept(message.destination, message.source, message.receiver_note);
}

void TransferRun::store_packet(const node::Message& message, std::uint32_t /*offset*/,
                               const core::PacketPtr& packet) {
  ++stored_packets_;
  if (factor_ == 1) return;
  Flight& flight = flights_[message.receiver_note];
  const core::Delays& delays = packet->delays;
  if (!flight.estimate.has_started()) {
    // A longer arbitration than the run's least is a wait for other traffic, which scales with that traffic.
    least_arbitration_ = std::min(least_arbitration_, delays.arbitration);
    flight.estimate.set_route({least_arbitration_ + delays.serialisation + delays.flight,
                               delays.serialisation,
                               messages().fabric().reply_delay(message.source, message.destination)});
  }
  const std::optional<double> estimate = flight.estimate.add_packet(context().now());
  if (!estimate) return;
  const double full_time = std::max(*estimate * factor_, static_cast<double>(flight.start));
  if (full_time > static_cast<double>(ReplayRow::latest)) refuse_long_replay();
  const auto arrival = static_cast<core::Time>(full_time);
  finish_ = std::max(finish_, arrival);
  if (flight.has_arrived) return;
  const core::Time time = std::max(arrival, now());
  core::Time& lag = nodes_[message.destination].lag;
  lag = std::max(lag, flight.inherited_lag + time - arrival);
  context().latency.add(
      std::max(arrival - flight.start, delays.arbitration + delays.serialisation + delays.flight), delays);
  arrive(flight, time);
}

void TransferRun::delivered(const node::Message& message, core::Time /*arrival*/) {
  Flight& flight = flights_[message.receiver_note];
  // The service has counted the simulated length.
  context().activity.messages.delivered_bytes += flight.bytes - message.bytes;
  if (!flight.has_arrived) arrive(flight, now());
  release(message.receiver_note);
}

// The rows that depend on a dropped message go on without it.
void TransferRun::abandoned(const node::Message& message) {
  if (!messages().config().drops_unreachable) return;
  if (const Flight& flight = flights_[message.receiver_note]; !flight.has_arrived) end_at(flight.row, now());
  release(message.receiver_note);
}

void TransferRun::arrive(Flight& flight, core::Time time) {
  flight.has_arrived = true;
  if (flight.reduces && costs_.reduce_gbps)
    time = nodes_[flight.message.destination].reducer.finish(time, costs_.reduction_ps(flight.bytes));
  end_at(flight.row, time);
}

void TransferRun::release(std::uint64_t flight) {
  flights_.release(flight);
  --flights_in_use_;
  schedule_wake();
}

void TransferRun::end_at(std::uint64_t number, core::Time time) {
  const std::uint32_t pending = pending_ends_.put({number, time});
  if (wheel_time(time) == context().now()) return end_pending(pending);
  context().wheel.early_at<&TransferRun::end_pending>(wheel_time(time), *this, pending);
}

void TransferRun::end_pending(std::uint64_t index) {
  const auto [number, time] = pending_ends_.take(index);
  if (const ReplayRow& row = scheduler()[number]; row.kind == ReplayRow::Kind::compute) {
    Node& node = nodes_[row.source];
    node.computing.leave(node.last_compute_event = std::max(node.last_compute_event, time));
  }
  finish_ = std::max(finish_, time);
  end(number, time);
}

core::Time TransferRun::run_time(const core::Context& shared) const {
  return factor_ > 1 && is_over() ? finish_ : shared.run_time() * factor_;
}

std::string TransferRun::finish(scenario::Result& result) {
  count_messages(created_, result);
  if (result.passed() && !is_over())
    result.fail(core::fault::stall,
                fmt::format("the fabric has not delivered {} messages", result.messages.pending));
  result.own_fields.set("coarsening", factor_);
  if (factor_ == 1) return {};
  result.remarks.push_back(
      {"coarsened",
       fmt::format("1 packet in {} was simulated; workload.coarsening=1 simulates them all", factor_)});
  constexpr double max_error = 0.03;
  const auto lag = static_cast<double>(std::ranges::max_element(nodes_, {}, &Node::lag)->lag);
  if (lag > max_error * static_cast<double>(finish_) || scaled_packets_ > (1 + max_error) * full_packets_) {
    result.warn(
        "some messages are too short for this coarsening, so the time may be much too long; lower "
        "workload.coarsening");
  }
  return {};
}

}  // namespace lightloom::workloads
