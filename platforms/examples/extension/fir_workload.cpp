// The host's side of the kernel: it loads each node's memory and verifies the result.
#include <lightloom/platforms/scenario/fabric_design.hpp>
#include <lightloom/platforms/scenario/workload.hpp>

#include "fir.hpp"
#include "registry.hpp"

namespace example {
namespace {

using namespace lightloom;

constexpr scenario::Key block_key =
    scenario::Key::integer("workload.block", "64", fir::history, 65536, "Samples per node");

std::int32_t sample_at(std::size_t time) { return static_cast<std::int32_t>(time * 7919 % 2001) - 1000; }

class FirWorkload final : public scenario::KernelWorkload {
 public:
  explicit FirWorkload(scenario::Scenario& scenario) : block_(scenario.count(block_key)) {}

  std::string algorithm() const override { return "direct-form"; }
  scenario::Program program() const override { return {"fir", fir::kernel}; }

  node::NodeMemory load(core::NodeId node) const override {
    std::vector<std::int32_t> samples(fir::history);
    for (std::size_t index = 0; index < block_; ++index) samples.push_back(sample_at(node * block_ + index));
    auto memory = node::NodeMemory::for_job<fir::Job>();
    memory.set_job(fir::Job{memory.place(samples), memory.reserve<std::int32_t>(block_)});
    return memory;
  }

  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    const std::size_t samples = memories.size() * block_;
    for (std::size_t time = 0; time < samples; ++time) {
      std::int32_t expected = 0;
      for (std::size_t tap = 0; tap < fir::taps.size() && tap <= time; ++tap)
        expected += fir::taps[tap] * sample_at(time - tap);
      const hal::Memory memory = memories[time / block_].view();
      if (memory[memory.job<fir::Job>().filtered][time % block_] != expected)
        return "output " + std::to_string(time) + " is wrong";
    }
    result.own_fields.set("fir.ns_per_sample", result.time_ns / static_cast<double>(samples));
    return {};
  }

 private:
  std::size_t block_;
};

}  // namespace

scenario::WorkloadKind fir_kind() {
  return {{"fir", "An FIR filter over a signal that is spread across the nodes", {block_key}},
          [](scenario::Scenario& scenario, const scenario::FabricDesign& /*fabric*/) {
            return std::make_unique<FirWorkload>(scenario);
          }};
}

}  // namespace example
