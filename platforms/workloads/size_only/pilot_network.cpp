#include "lightloom/platforms/workloads/size_only/pilot_network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lightloom/models/planning/arithmetic.hpp"

namespace lightloom::workloads {
namespace {

node::MessageService::Config with_unlimited_queue(node::MessageService::Config config) {
  config.queue_messages = std::numeric_limits<std::uint32_t>::max();
  return config;
}

/// The order of the transfers does not matter. The mixing function is that of SplitMix64.
std::uint64_t hash_of(const Transfers& transfers) {
  const auto mixed = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
    return bits ^ bits >> 31;
  };
  std::uint64_t hash = 0;
  for (const Transfer& each : transfers)
    hash += mixed(mixed(std::uint64_t{each.from} << 32 | each.to) + each.bytes);
  return hash;
}

}  // namespace

PilotNetwork::PilotNetwork(const sc_core::sc_module_name& name, const FabricBuilder& build,
                           node::MessageService::Config messages, const PacketScale& scale,
                           std::uint64_t seed)
    : sc_module(name),
      context_(seed),
      fabric_(build(context_).fabric),
      service_(context_, *fabric_, with_unlimited_queue(messages)),
      scale_(scale),
      is_usable_(context_.wheel.next() == core::never) {
  context_.warns_of_faults = false;
  context_.halts_on_fault = true;
  for (core::NodeId node = 0; node < service_.nodes(); ++node) service_.attach(node, *this);
}

double PilotNetwork::time_of(const Transfers& transfers) {
  if (transfers.empty()) return 0;
  const auto longest = static_cast<double>(std::ranges::max(transfers, {}, &Transfer::bytes).bytes);
  // Where a node has many transfers, they keep its port busy together, so each can be shorter.
  constexpr std::uint64_t min_packets = 2;
  const std::uint64_t per_node = planning::ceil_div(transfers.size(), service_.nodes());
  const std::uint64_t packets = std::max(min_packets, scale_.steady_packets() / 4 / per_node);
  const auto short_bytes = static_cast<double>(packets * scale_.payload_bytes);
  const double long_bytes = 4 * short_bytes;
  if (longest <= long_bytes) return simulate(transfers, 1);
  const double short_time = simulate(transfers, short_bytes / longest);
  const double long_time = simulate(transfers, long_bytes / longest);
  if (std::isinf(long_time)) return long_time;
  // The shorter trial may have been unlucky, so its start-up time counts for no more than two round trips.
  const double start_up = 4 * static_cast<double>(scale_.crossing_time);
  const double slope = std::max(
      {(long_time - short_time) / (long_bytes - short_bytes), (long_time - start_up) / long_bytes, 0.0});
  return long_time + slope * (longest - long_bytes);
}

double PilotNetwork::simulate(Transfers transfers, double scale) {
  constexpr double failed = std::numeric_limits<double>::infinity();
  if (!is_usable_) return failed;
  for (Transfer& each : transfers) each.bytes = std::llround(static_cast<double>(each.bytes) * scale);
  const auto [known, is_new] = times_.try_emplace(hash_of(transfers));
  if (!is_new) return known->second;

  const core::Time start = last_arrival_ = context_.now();
  undelivered_ = transfers.size();
  std::map<core::NodeId, std::vector<node::Message>> batches;
  for (const Transfer& each : transfers) {
    batches[each.from].push_back({.source = each.from,
                                  .destination = each.to,
                                  .bytes = static_cast<std::uint32_t>(each.bytes),
                                  .counts_in_latency = false,
                                  .size_only = true});
  }
  for (const auto& [node, batch] : batches) service_.send_interleaved(batch);
  context_.wheel.run_until(core::never);
  is_usable_ = undelivered_ == 0 && context_.now() < ReplayRow::latest;
  return known->second = is_usable_ ? static_cast<double>(last_arrival_ - start) : failed;
}

void PilotNetwork::delivered(const node::Message& /*message*/, core::Time arrival) {
  --undelivered_;
  last_arrival_ = std::max(last_arrival_, arrival);
}

}  // namespace lightloom::workloads
