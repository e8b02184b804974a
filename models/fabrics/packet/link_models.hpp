#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "lightloom/models/core/failures.hpp"
#include "lightloom/models/fabrics/packet/packet_config.hpp"

namespace lightloom::fabrics {

/// One link between routers, as both the simulation and the budget see it.
struct LinkModel {
  double length_m = 0;
  std::array<std::uint32_t, 2> cycles{};  ///< From `low` to `high`, and back, without the switches' latency.
  std::uint16_t copy = 0;                 ///< Its place among parallel links. The fixed ones come first.
  std::uint8_t passes = 0;                ///< The switches that it passes through.
  bool is_optical = false;
  bool has_flight = false;  ///< Whether a length or a time adds to its latency.
};

/// One entry per link of a topology. A fixed link is the same in all topologies.
std::vector<LinkModel> link_models(const PacketConfig& config, std::size_t topology);

/// The path from one laser to the next detector, named "link" or, through switches, "circuit". A regenerating
/// switch may stand anywhere, so each of its spans has the whole length.
optics::Path optical_path(const LinkMedia& media, const LinkModel& link);

/// Caches the raw error rates of optical links, from end to end.
class LinkErrorRates {
 public:
  core::ErrorRate of(const LinkMedia& media, const LinkModel& link, double extra_loss_db);

 private:
  std::map<std::tuple<double, std::uint8_t, double>, core::ErrorRate> rates_;
};

}  // namespace lightloom::fabrics
