#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lightloom/kernels/route/shared_memory.hpp"
#include "lightloom/models/core/time.hpp"

namespace lightloom::workloads {

/// The accesses of all virtual processors to a shared memory, drawn from a seed.
class MemoryProgram {
 public:
  struct Config {
    std::uint64_t seed = 1;
    core::NodeId nodes = 1;
    std::uint32_t slackness = 1;
    std::uint32_t steps = 1;
    std::uint32_t address_bits = 16;
    double write_fraction = 0;
    /// The address step between consecutive virtual processors. With 0, every address is random.
    std::uint32_t stride = 0;
  };

  explicit MemoryProgram(const Config& config);

  const Config& config() const { return config_; }
  const route::AddressHash& hash() const { return hash_; }
  /// The initial contents, indexed by address.
  const std::vector<std::uint32_t>& first_contents() const { return first_contents_; }
  /// In the order of a sequential run: by step, then by node, then by virtual processor.
  std::span<const route::Access> accesses() const { return accesses_; }
  std::span<const route::Access> accesses(std::uint32_t step, core::NodeId node) const {
    return accesses().subspan((std::size_t{step} * config_.nodes + node) * config_.slackness,
                              config_.slackness);
  }

  /// How the hash distributes the accesses.
  struct Spread {
    std::uint64_t writes = 0;
    std::uint64_t remote = 0;
    std::uint32_t longest_batch_words = 0;  ///< From one node to one node in one step.
    std::uint32_t busiest_module = 0;       ///< The maximum accesses to one node in one step.
    std::uint64_t reply_batches = 0;
  };
  Spread spread() const;

 private:
  Config config_;
  route::AddressHash hash_;
  std::vector<std::uint32_t> first_contents_;
  std::vector<route::Access> accesses_;
};

}  // namespace lightloom::workloads
