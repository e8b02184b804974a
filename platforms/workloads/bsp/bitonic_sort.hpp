#pragma once

#include <string>

#include "lightloom/platforms/scenario/workload.hpp"
#include "lightloom/platforms/workloads/items.hpp"

namespace lightloom::workloads {

class BitonicSort final : public scenario::KernelWorkload {
 public:
  BitonicSort(core::NodeId nodes, Items items);

  std::string algorithm() const override { return "bitonic"; }
  bool has_output() const override { return true; }
  scenario::Program program() const override;
  node::NodeMemory load(core::NodeId node) const override;
  std::string verify(std::span<node::NodeMemory> memories, scenario::Result& result) const override;

 private:
  core::NodeId nodes_;
  Items items_;
  std::size_t keys_per_node_;
};

}  // namespace lightloom::workloads
