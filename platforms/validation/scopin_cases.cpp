#include "lightloom/models/optics/receiver_noise.hpp"
#include "lightloom/models/topology/generators.hpp"
#include "lightloom/models/topology/metrics.hpp"
#include "lightloom/platforms/validation/published_cases.hpp"

namespace lightloom::validation {
namespace {

/// A mean power of 4 uW gives a photocurrent of 8 uA for a logic one.
optics::Eye published_eye(const optics::Detector& detector = {}) {
  return optics::eye_at(optics::Watts{4e-6}, detector);
}

Measurement scopin_2048(std::string field, const std::string& accounting = "published") {
  return budgeted(
      std::move(field),
      "fabric.kind=scopin fabric.cluster_size=8 fabric.rows=16 fabric.cols=16 optics.preset=scopin "
      "optics.accounting=" +
          accounting);
}

}  // namespace

Source scopin_source() {
  return {
      "scopin",
      "The paper on the Scalable Optical Interconnection Network",
      {derived({"responsivity at 1550 nm, A/W", within(1, 0.0005),
                calculated([] { return optics::Detector().responsivity(); })}),
       calibrated({"noise at 8 uA, uA", within(0.404, 0.001),
                   calculated([] { return published_eye().noise * 1e6; })}),
       calibrated(
           {"SNR at 8 uA into 209 ohms", within(392, 1), calculated([] { return published_eye().snr(); })}),
       derived({"SNR at 8 uA into 26.5 ohms", within(51, 0.5),
                calculated([] { return published_eye({.load_ohm = 26.5}).snr(); }),
                "The paper gives no load resistance. Its SNR of 392 needs 209 ohms, and its 3 pF at 2 GHz "
                "allows 26.5"}),
       derived({"Q at 8 uA with 0.404 uA of noise", within(9.90, 0.005),
                calculated([] { return optics::Eye{.one = 8e-6, .noise = 0.404e-6}.q(); })}),
       derived(
           {"BER at Q = 9.90", within(2.1e-23, 0.05e-23), calculated([] { return optics::ber_of_q(9.90); })}),
       derived(
           {"Q for a BER of 1e-15", within(7.94, 0.005), calculated([] { return optics::q_of_ber(1e-15); })}),
       calibrated({"sensitivity, dBm", within(-24.9, 0.05), scopin_2048("budget.sensitivity_dbm")}),
       published({"local path, loss in dB", within(13.5, 0.05), scopin_2048("paths.local.loss_db")}),
       published({"local path, received dBm", within(6.5, 0.05), scopin_2048("paths.local.received_dbm")}),
       published(
           {"remote path as published, loss in dB", within(38.5, 0.05), scopin_2048("paths.remote.loss_db")}),
       published({"remote path as published, received dBm", within(-18.5, 0.05),
                  scopin_2048("paths.remote.received_dbm")}),
       derived({"remote path with its two stars, received dBm", within(-36.56, 0.05),
                scopin_2048("paths.remote.received_dbm", "physical"),
                "The paper's -18.5 dBm omits 9.03 dB of splitting loss per star. With that loss, the path "
                "does not close"}),
       calibrated({"channels in the laser's range", exactly(35), scopin_2048("scopin.channels")}),
       derived({"diameter of torus:16x16", exactly(16),
                planned([] { return topology::distances_of(topology::torus({16, 16})).diameter; }),
                "The paper's table 1 has 30, which is the mesh's"}),
       derived({"bisection of hypercube:8", exactly(128), planned([] {
                  return static_cast<double>(topology::bisection_of(topology::hypercube(8)).at_most);
                }),
                "The paper's table 1 has 256"})}};
}

}  // namespace lightloom::validation
