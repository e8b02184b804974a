#include "lightloom/platforms/workloads/shared_memory/memory_program.hpp"

#include <algorithm>

#include "lightloom/models/core/random.hpp"

namespace lightloom::workloads {

MemoryProgram::MemoryProgram(const Config& config)
    : config_(config), first_contents_(std::size_t{1} << config.address_bits) {
  core::Random random(config.seed, "shared-memory");
  const auto random_word = [&random] {
    return static_cast<std::uint32_t>(random.below(std::uint64_t{1} << 32));
  };
  hash_ = {config.address_bits, random_word()};
  std::ranges::generate(first_contents_, random_word);

  const std::uint32_t mask = (1U << config.address_bits) - 1;
  const std::size_t processors = std::size_t{config.nodes} * config.slackness;
  accesses_.resize(processors * config.steps);
  std::uint32_t address = 0;
  for (std::size_t index = 0; index < accesses_.size(); ++index) {
    const bool is_random = config.stride == 0 || index % processors == 0;
    address = (is_random ? random_word() : address + config.stride) & mask;
    const bool writes = random.fraction() < config.write_fraction;
    accesses_[index] = {address, writes ? random_word() : 0, writes};
  }
}

MemoryProgram::Spread MemoryProgram::spread() const {
  Spread spread;
  for (std::uint32_t step = 0; step < config_.steps; ++step) {
    std::vector<std::uint32_t> module_loads(config_.nodes);
    for (core::NodeId node = 0; node < config_.nodes; ++node) {
      std::vector<std::uint32_t> batch_words(config_.nodes);
      std::vector<bool> is_read(config_.nodes);
      for (const route::Access& access : accesses(step, node)) {
        const core::NodeId owner = hash_.place_of(access.address, config_.nodes).node;
        if (!access.writes && owner != node && !is_read[owner]) {
          is_read[owner] = true;
          ++spread.reply_batches;
        }
        spread.writes += access.writes ? 1 : 0;
        spread.remote += owner != node ? 1 : 0;
        spread.longest_batch_words =
            std::max(spread.longest_batch_words, batch_words[owner] += access.words());
        spread.busiest_module = std::max(spread.busiest_module, ++module_loads[owner]);
      }
    }
  }
  return spread;
}

}  // namespace lightloom::workloads
