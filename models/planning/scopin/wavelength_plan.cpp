#include "lightloom/models/planning/scopin/wavelength_plan.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::planning {

WavelengthPlan::WavelengthPlan(std::uint32_t cluster_size)
    : size_(cluster_size), group_size_(std::max(1U, cluster_size / 4)) {
  if (size_ < 2 || !std::has_single_bit(size_))
    throw BadInput("a cluster's size must be a power of two, and at least 2");
}

std::vector<std::uint32_t> WavelengthPlan::of_transmitter(std::uint32_t member) const {
  std::vector<std::uint32_t> channels(groups());
  for (std::uint32_t group = 0; group < groups(); ++group)
    channels[group] = between(member, group * group_size_);
  return channels;
}

std::vector<std::uint32_t> WavelengthPlan::of_receiver(std::uint32_t member) const {
  std::vector<std::uint32_t> channels(group_size_);
  std::iota(channels.begin(), channels.end(), receiver_group(member) * group_size_);
  return channels;
}

}  // namespace lightloom::planning
