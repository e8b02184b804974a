#include <array>
#include <cmath>

#include <fmt/core.h>

#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

/// Latencies are in cycles, which are nanoseconds on the default router.
struct BookSimCurve {
  std::string_view topology;
  std::string_view pattern;
  double idle_latency;
  double busy_load;  ///< 70% of saturation.
  double busy_latency;
  double saturation;

  std::string at(double load) const {
    return fmt::format(
        "fabric.kind=packet fabric.topology={} workload.kind=traffic workload.pattern={} "
        "workload.load={:.4g}",
        topology, pattern, load);
  }
};

constexpr double idle_load = 0.01;
constexpr std::array<BookSimCurve, 4> booksim_curves{{{"mesh:8x8", "uniform", 30.3, 0.28, 38.8, 0.40},
                                                      {"mesh:8x8", "transpose", 30.4, 0.098, 32.4, 0.14},
                                                      {"torus:8x8", "uniform", 25.0, 0.395, 33.2, 0.565},
                                                      {"hypercube:6", "uniform", 21.2, 0.602, 30.3, 0.86}}};

/// Bisects, to within 2%, for the highest load whose latency is under three times the zero-load latency.
double saturation_load_of(const BookSimCurve& curve, const scenario::Registry& registry) {
  const double limit = 3 * checked_run(registry, curve.at(idle_load)).number("latency_ns.mean").value();
  double sustained = idle_load;
  for (double overload = 1; overload > 1.02 * sustained;) {
    const double load = std::sqrt(sustained * overload);
    const scenario::Value result = checked_run(registry, curve.at(load));
    (result.text("status") == "ok" && result.number("latency_ns.mean") < limit ? sustained : overload) = load;
  }
  return sustained;
}

}  // namespace

Source booksim_source() {
  Source source{"packet", "BookSim 2 at commit 28f43299, with the same router"};
  for (const BookSimCurve& curve : booksim_curves) {
    const std::string name = fmt::format("{}, {}", curve.topology, curve.pattern);
    source.cases.push_back(peer({name + ", ns at zero load", within_percent(curve.idle_latency, 3),
                                 simulated("latency_ns.mean", curve.at(idle_load))}));
    source.cases.push_back(
        peer({fmt::format("{}, ns at load {}", name, curve.busy_load), within_percent(curve.busy_latency, 10),
              simulated("latency_ns.mean", curve.at(curve.busy_load))}));
    source.cases.push_back(peer({name + ", saturation load",
                                 within_percent(curve.saturation, 15),
                                 {"simulated", [&curve](const scenario::Registry& registry) {
                                    return saturation_load_of(curve, registry);
                                  }}}));
  }
  return source;
}

}  // namespace lightloom::validation
