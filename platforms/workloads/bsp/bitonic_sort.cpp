#include "lightloom/platforms/workloads/bsp/bitonic_sort.hpp"

#include <utility>

#include "lightloom/kernels/sort/bitonic.hpp"
#include "lightloom/platforms/workloads/bsp/sort_keys.hpp"

namespace lightloom::workloads {

BitonicSort::BitonicSort(core::NodeId nodes, Items items)
    : nodes_(nodes),
      items_(std::move(items)),
      keys_per_node_(block_of(0, nodes, items_.table.rows()).count) {}

scenario::Program BitonicSort::program() const { return {"bitonic", sort::bitonic}; }

node::NodeMemory BitonicSort::load(core::NodeId node) const {
  const std::uint32_t key_bytes = items_.table.format.bits / 8U;
  auto memory = node::NodeMemory::for_job<sort::BitonicJob>();
  const auto reserve_keys = [&] { return memory.reserve<std::byte>(keys_per_node_ * key_bytes); };
  const sort::BitonicJob job{key_bytes, reserve_keys(), reserve_keys(), reserve_keys()};
  memory.set_job(job);
  store_sort_keys(memory.view(), job.keys, key_bytes, items_.of_node(node, nodes_));
  return memory;
}

std::string BitonicSort::verify(std::span<node::NodeMemory> memories, scenario::Result& result) const {
  const std::size_t keys = items_.table.rows();
  const auto sorted = [](hal::Memory memory) { return memory.job<sort::BitonicJob>().sorted; };
  std::string wrong = check_sorted(memories, sorted, items_.table, keys_per_node_ * nodes_ - keys, result);
  if (!wrong.empty()) return wrong;
  result.own_fields.set("sort.keys", keys).set("sort.most_kept", keys_per_node_);
  result.remarks.push_back({"sort", fmt::format("{} keys; a node kept at most {}", keys, keys_per_node_)});
  return {};
}

}  // namespace lightloom::workloads
