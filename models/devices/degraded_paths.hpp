#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "lightloom/models/core/bit_errors.hpp"
#include "lightloom/models/optics/components.hpp"

namespace lightloom::devices {

/// Caches the error rates of a fabric's paths under the extra loss of degraded parts.
class DegradedPaths {
 public:
  /// `make_path` returns the path that the fabric numbers `kind`. The loss is put ahead of any amplifier,
  /// where it does the most harm.
  template <class MakePath>
  core::ErrorRate error_rate(const optics::Components& parts, std::uint64_t kind, double loss_db,
                             MakePath make_path) {
    const auto [entry, is_new] = rates_.try_emplace({kind, loss_db});
    if (is_new) entry->second = core::ErrorRate(parts.ber_of(make_path(), {loss_db}), parts.transceiver.fec);
    return entry->second;
  }

 private:
  std::map<std::pair<std::uint64_t, double>, core::ErrorRate> rates_;
};

}  // namespace lightloom::devices
