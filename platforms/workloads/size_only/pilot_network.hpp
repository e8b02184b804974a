#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <systemc>

#include "lightloom/platforms/scenario/medium_access.hpp"
#include "lightloom/platforms/workloads/size_only/coarsening.hpp"

namespace lightloom::workloads {

using FabricBuilder = decltype(scenario::MediumAccess::build);

/// A private replica of the fabric, on which short trial runs time a set of transfers. It must be built
/// during elaboration, and kept until the simulation ends.
class PilotNetwork final : sc_core::sc_module, node::MessageClient {
 public:
  PilotNetwork(const sc_core::sc_module_name& name, const FabricBuilder& build,
               node::MessageService::Config messages, const PacketScale& scale, std::uint64_t seed);

  /// The time in picoseconds for transfers between nodes that all start at once. Long transfers are
  /// shortened, and their time is extrapolated. It is infinite if the replica cannot deliver them.
  double time_of(const Transfers& transfers);
  /// Ends the trials, so that the replica stays idle during the run.
  void stop() { context_.wheel.halt(); }

 private:
  double simulate(Transfers transfers, double scale);

  void fetch(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<std::byte> /*into*/) override {}
  void announced(const node::Message& message) override {
    service_.accept(message.destination, message.source);
  }
  void store(const node::Message& /*message*/, std::uint32_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}
  void delivered(const node::Message& message, core::Time arrival) override;

  core::Context context_;
  std::unique_ptr<core::Fabric> fabric_;
  node::MessageService service_;
  PacketScale scale_;
  bool is_usable_;
  std::map<std::uint64_t, double> times_;  ///< By a hash of the transfers.
  std::uint64_t undelivered_ = 0;
  core::Time last_arrival_ = 0;
};

}  // namespace lightloom::workloads
