#include <lightloom/platforms/cli/main.hpp>
#include <lightloom/platforms/workloads/bsp/bsp_program.hpp>
#include <lightloom/platforms/workloads/items.hpp>

#include "kernel.hpp"

using namespace lightloom;
using namespace lightloom::workloads;

namespace dot {

class Workload final : public BspProgram {
 public:
  Workload(scenario::Scenario& scenario, const scenario::FabricDesign& fabric)
      : BspProgram(scenario, fabric, sizeof(fixed::Wide)) {
    const std::size_t rows = scenario.is_unset(items_key) ? 1000 : scenario.integer(items_key);
    items_.table = random_table(scenario.integer(scenario::seed_key), Number::format, rows, 2, 32768);
  }

  std::string algorithm() const override { return "direct"; }
  scenario::Program program() const override { return {"dot_product", kernel}; }

  node::NodeMemory load(core::NodeId node) const override {
    const std::size_t bytes = nodes() * sizeof(fixed::Wide);
    const BspRequirements needs{
        .operations_out = nodes(), .bytes_out = bytes, .operations_in = nodes(), .bytes_in = bytes};
    auto memory = node::NodeMemory::for_job<Job>();
    memory.set_job(Job{reserve_bsp(memory, needs), memory.place(items_.of_node(node, nodes())),
                       memory.reserve<fixed::Wide>(nodes())});
    return memory;
  }

 private:
  std::string check(std::span<node::NodeMemory> memories, scenario::Result& result) const override {
    const std::vector<std::int32_t>& words = items_.table.words;
    fixed::Wide expected = 0;
    for (std::size_t index = 0; index < words.size(); index += 2)
      expected += fixed::round_off(fixed::Wide{words[index]} * words[index + 1], 16);
    for (node::NodeMemory& memory : memories) {
      if (memory.view().job<Job>().total != expected) return "a node has the wrong product";
    }
    const std::string product = scenario::decimal(expected, Number::format);
    result.own_fields.set("product", product);
    result.remarks.push_back({"product", product});
    return {};
  }

  Items items_;
};

}  // namespace dot

int sc_main(int argc, char* argv[]) {
  scenario::Registry registry = systems::built_in_registry();
  registry.workloads.push_back({{"dot-product", "The dot product of two vectors from the seed", {}},
                                [](scenario::Scenario& scenario, const scenario::FabricDesign& fabric) {
                                  return std::make_unique<dot::Workload>(scenario, fabric);
                                }});
  return cli::main(registry, argc, argv);
}
