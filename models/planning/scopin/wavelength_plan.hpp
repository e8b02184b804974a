#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lightloom::planning {

/// Assigns a wavelength to each pair of members of SCOPIN clusters, by the consecutive binary inverted
/// partition. A receiver group owns one wavelength per member, and a transmitter uses the one that matches
/// its own rank. So at any cluster size a transmitter tunes to four wavelengths, and four transmitters share
/// each.
class WavelengthPlan {
 public:
  /// Throws BadInput unless the size is a power of two, and at least 2.
  explicit WavelengthPlan(std::uint32_t cluster_size);

  std::uint32_t wavelengths() const { return size_; }
  std::uint32_t groups() const { return size_ / group_size_; }
  std::uint32_t group_size() const { return group_size_; }

  /// A member and its bitwise complement are in the same group, if groups have at least two members.
  std::uint32_t transmitter_group(std::uint32_t member) const { return home(member) / group_size_; }
  std::uint32_t receiver_group(std::uint32_t member) const { return member / group_size_; }

  /// A transmitter's home wavelength, which reaches the receiver group with the same number as its own group.
  std::uint32_t home(std::uint32_t member) const {
    if (group_size_ == 1) return member;
    return std::min(2 * member, 2 * (size_ - 1 - member) + 1);
  }
  std::uint32_t between(std::uint32_t from, std::uint32_t to) const {
    const std::uint32_t within_group = group_size_ - 1;  // The size is a power of two.
    return (to & ~within_group) | (home(from) & within_group);
  }

  std::vector<std::uint32_t> of_transmitter(std::uint32_t member) const;
  std::vector<std::uint32_t> of_receiver(std::uint32_t member) const;

 private:
  std::uint32_t size_;
  std::uint32_t group_size_;
};

}  // namespace lightloom::planning
