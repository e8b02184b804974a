#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/models/planning/scopin/wavelength_plan.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(scopin)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

std::string shape(int cluster_size, int rows, int cols) {
  return fmt::format("fabric.kind=scopin fabric.cluster_size={} fabric.rows={} fabric.cols={} ", cluster_size,
                     rows, cols);
}

std::string all_to(int node) {
  return fmt::format(
      "workload.kind=traffic workload.pattern=hotspot workload.hotspot_fraction=1 workload.hotspot_node={} ",
      node);
}

const std::string batch = "workload.messages=200 workload.load=1 ";

std::set<std::string> resources_used(const Outcome& outcome) {
  std::set<std::string> names;
  for (const auto& resource : outcome.list("utilisation.resources")) names.insert(resource.text("name"));
  return names;
}

BOOST_AUTO_TEST_CASE(eight_nodes_are_grouped_as_in_the_paper) {
  const lightloom::planning::WavelengthPlan plan(8);
  const std::vector<std::uint32_t> transmitter_groups{0, 1, 2, 3, 3, 2, 1, 0};
  const std::vector<std::uint32_t> receiver_groups{0, 0, 1, 1, 2, 2, 3, 3};
  for (std::uint32_t member = 0; member < 8; ++member) {
    BOOST_TEST(plan.transmitter_group(member) == transmitter_groups[member]);
    BOOST_TEST(plan.receiver_group(member) == receiver_groups[member]);
  }
}

BOOST_AUTO_TEST_CASE(the_plan_reaches_every_pair_within_35_channels) {
  for (const std::uint32_t size : {4U, 8U, 16U, 32U}) {
    const lightloom::planning::WavelengthPlan plan(size);
    std::set<std::uint32_t> homes;
    for (std::uint32_t from = 0; from < size; ++from) {
      const std::vector<std::uint32_t> sends_on = plan.of_transmitter(from);
      BOOST_TEST(sends_on.size() == 4U);
      BOOST_TEST(std::ranges::count(sends_on, plan.home(from)) == 1);
      homes.insert(plan.home(from));
      for (std::uint32_t to = 0; to < size; ++to) {
        const std::uint32_t wavelength = plan.between(from, to);
        BOOST_TEST(wavelength < 35U);
        BOOST_TEST(std::ranges::count(sends_on, wavelength) == 1);
        BOOST_TEST(std::ranges::count(plan.of_receiver(to), wavelength) == 1);
      }
    }
    BOOST_TEST(homes.size() == size);
    run_verified(shape(static_cast<int>(size), 1, 2) + "workload.kind=all-to-all");
  }
}

BOOST_AUTO_TEST_CASE(a_plan_that_does_not_fit_is_refused_with_its_channel_count) {
  check_refused("run " + shape(64, 2, 2), {"optics.channels = 35", "needs 64 channels"});
  // 2 nm is 249.6 GHz at 1550 nm.
  check_refused("run " + shape(8, 2, 2) + "optics.tuning_range_nm=2", {"needs 8 channels", "holds 5"});
  check_refused("run " + shape(6, 2, 2), {"fabric.cluster_size = 6", "power of two"});
  run_verified(shape(64, 1, 2) + "optics.channels=64 optics.channel_spacing_ghz=25");
}

BOOST_AUTO_TEST_CASE(one_message_takes_what_a_hand_calculation_says) {
  // The message goes from cluster 0 to cluster 6, two columns and one row away. Node 0 must retune to reach
  // member 1 of that cluster.
  const Outcome one =
      run_verified(shape(4, 3, 4) + all_to(25) + "workload.senders=0 workload.messages=1 fabric.fibre_m=10");
  const double flight = (2 * 2 + 3 * 10) * 1.468 / 0.299792458;
  BOOST_TEST(one.number("latency_ns.queueing") == 0);
  BOOST_TEST(one.number("latency_ns.arbitration") == 5);
  BOOST_TEST(one.number("latency_ns.serialisation") == 8 + 5 + (32 + 8) * 8 / 2);
  BOOST_TEST(one.number("latency_ns.flight") == flight, tolerance(1e-4));
  BOOST_TEST(one.number("latency_ns.mean") == 5 + 173 + flight, tolerance(1e-4));
  BOOST_TEST(one.number("hops") == 5);
  BOOST_TEST(resources_used(one) ==
             (std::set<std::string>{"transmitter 0", "star 0, wavelength 1", "fibre 0 to 1, wavelength 1",
                                    "fibre 1 to 2, wavelength 1", "fibre 2 to 6, wavelength 1",
                                    "star 6, wavelength 1", "receiver 25"}));
}

BOOST_AUTO_TEST_CASE(a_lone_sender_never_collides) {
  const std::string one_sender = shape(8, 3, 3) + batch + "workload.kind=traffic workload.senders=5 ";
  for (const std::string lengths :
       {"fabric.star_m=0 fabric.fibre_m=0", "fabric.star_m=500 fabric.fibre_m=1"}) {
    const Outcome lone = run_verified(one_sender + lengths);
    BOOST_TEST(lone.number("scopin.bursts") == 200);
    BOOST_TEST(lone.number("scopin.collisions") + lone.number("scopin.busy_receivers") == 0);
  }
}

BOOST_AUTO_TEST_CASE(senders_collide_only_on_one_wavelength) {
  // In a cluster of 4, each receiver has its own wavelength.
  const Outcome apart =
      run_verified(shape(4, 1, 1) + batch + "workload.kind=traffic workload.pattern=bit-complement");
  BOOST_TEST(apart.number("scopin.bursts") == 800);
  BOOST_TEST(apart.number("scopin.collisions") == 0);

  const Outcome together = run_verified(shape(4, 1, 1) + batch + all_to(0) + "workload.senders=1,2");
  BOOST_TEST(together.number("scopin.collisions") > 0);
  BOOST_TEST(together.number("scopin.bursts") == 400 + together.number("scopin.collisions"));

  // In a cluster of 8, members 0 and 7 reach a receiver on two wavelengths, and it can tune to only one.
  const Outcome one_receiver = run_verified(shape(8, 1, 1) + batch + all_to(3) + "workload.senders=0,7");
  BOOST_TEST(one_receiver.number("scopin.collisions") == 0);
  BOOST_TEST(one_receiver.number("scopin.busy_receivers") > 0);
}

BOOST_AUTO_TEST_CASE(a_fibre_is_a_collision_domain_of_its_own) {
  // On a ring of 8 clusters of 4, node n sends to node 31 - n. Clusters 2 and 3 send to 5 and 4 through
  // different stars, but both use the fibre from 3 to 4. Cluster 0 sends in the other direction, to 7.
  const std::string ring = shape(4, 1, 8) + batch + "workload.kind=traffic workload.pattern=bit-complement ";
  BOOST_TEST(run_verified(ring + "workload.senders=8,12").number("scopin.collisions") > 0);
  BOOST_TEST(run_verified(ring + "workload.senders=8,13").number("scopin.collisions") == 0);
  BOOST_TEST(run_verified(ring + "workload.senders=8,0").number("scopin.collisions") == 0);
}

BOOST_AUTO_TEST_CASE(a_collision_cuts_the_burst_short) {
  const Outcome both =
      run_verified(shape(4, 1, 1) + all_to(0) +
                   "workload.senders=1,2 workload.messages=20 workload.load=1 workload.message_bytes=256");
  // A colliding burst lasts for one or two flight times through the star, plus the jam signal.
  const double laser_on_ns = both.number("energy.mean_lasers_lit") * both.number("time_ns");
  const double ns_per_collision = (laser_on_ns - 40 * 1069) / both.number("scopin.collisions");
  BOOST_TEST(ns_per_collision >= 16);
  BOOST_TEST(ns_per_collision <= 16 + 2 * 9.8);
}

// In Metcalfe and Boggs's model of a saturated Ethernet, each of Q stations transmits in a slot with
// probability 1/Q, so (1 - A)/A slots are lost per packet, where A = (1 - 1/Q)^(Q - 1). The model assumes
// synchronised slots, which these stations lack, so it is accurate only to a few per cent.
BOOST_AUTO_TEST_CASE(saturation_follows_the_metcalfe_boggs_model) {
  constexpr double packet_ns = 13 + (256 + 8) * 8 / 2.0;
  const double lost_slots = 1 / std::pow(0.75, 3) - 1;
  double before = 1;
  for (const double star_m : {2, 20, 60, 120}) {
    const auto wavelength_utilisation = [star_m](const std::string& rules) {
      const Outcome full =
          run(shape(4, 1, 1) + all_to(0) +
              fmt::format("workload.load=1 workload.message_bytes=256 fabric.star_m={} {}", star_m, rules));
      BOOST_TEST(full.text("status") == "saturated");
      return 4 * full.number("load.accepted") * packet_ns / 1024;
    };
    const double delay_ns = star_m * 1.468 / 0.299792458;
    const double model = packet_ns / (packet_ns + delay_ns + lost_slots * (2 * delay_ns + 16));
    BOOST_TEST(wavelength_utilisation("fabric.persistence=0.25 fabric.backoff_limit=0") == model,
               tolerance(0.08));

    // Under exponential back-off the winner captures the wavelength, so throughput lies between the model's
    // and 1/(1 + a), where a is the propagation delay in packet times.
    const double exponential = wavelength_utilisation("");
    BOOST_TEST(exponential > model);
    BOOST_TEST(exponential < packet_ns / (packet_ns + delay_ns));
    BOOST_TEST(exponential < std::exchange(before, exponential));
    BOOST_TEST(wavelength_utilisation("fabric.access=reservation") == 1, tolerance(0.002));
  }
}

BOOST_AUTO_TEST_CASE(reservation_carries_more_with_no_collision) {
  const std::string heavy = shape(8, 3, 3) +
                            "workload.kind=traffic workload.load=1 workload.warmup_ns=5000 "
                            "workload.duration_ns=20000 workload.drain_ns=0 ";
  const Outcome reserved = run(heavy + "fabric.access=reservation");
  BOOST_TEST(reserved.exit_status == 0);
  BOOST_TEST(reserved.number("scopin.collisions") + reserved.number("scopin.busy_receivers") == 0);
  BOOST_TEST(reserved.number("load.accepted") > 2 * run(heavy).number("load.accepted"));
}

BOOST_AUTO_TEST_CASE(failed_fibres_and_routing_nodes_are_routed_around) {
  const std::string to_cluster_2 = shape(4, 1, 6) + all_to(8) + "workload.senders=0 workload.messages=1 ";
  BOOST_TEST(run_verified(to_cluster_2).number("hops") == 2 + 2);
  for (const std::string failure : {"faults.fibres=2-1", "faults.routing_nodes=1"}) {
    const Outcome detour = run_verified(to_cluster_2 + failure);
    BOOST_TEST(detour.number("hops") == 2 + 4);
    BOOST_TEST(resources_used(detour).contains("fibre 3 to 2, wavelength 0"));
  }
  // The longest path grows from 3 routing nodes to 5.
  BOOST_TEST(run(to_cluster_2 + "faults.fibres=2-1").number("budget.loss_db") -
                     run(to_cluster_2).number("budget.loss_db") ==
                 4,
             tolerance(1e-3));
  run_verified(shape(4, 3, 3) + "workload.kind=all-to-all faults.fibres=0-1,0-2,0-3,4-5");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_routed_around_is_reported) {
  const std::map<std::string, std::string> causes{
      {"faults.lasers=5", "the laser of node 5 has failed"},
      {"faults.routing_nodes=2", "the routing node of cluster 2 has failed"},
      {"faults.fibres=0-1,2-3", "no working fibres lead from cluster"},
      {"fabric.attempts=1 messages.retries=0", "a collision or a busy receiver"}};
  for (const auto& [failure, cause] : causes) {
    const Outcome outcome = run(shape(4, 1, 4) + "workload.kind=all-to-all " + failure);
    BOOST_TEST(outcome.exit_status == 1);
    BOOST_TEST(outcome.text("status") == "link-down");
    BOOST_TEST(!outcome.flag("verified"));
    BOOST_TEST(outcome.says(cause), outcome.err);
  }
}

BOOST_AUTO_TEST_CASE(bad_faults_and_unused_keys_are_refused) {
  const std::string small = "run " + shape(4, 3, 3);
  check_refused(small + "faults.fibres=0-4", {"no fibre joins clusters 0 and 4"});
  check_refused(small + "faults.fibres=3", {"as in 0-1"});
  check_refused(small + "faults.routing_nodes=9", {"from 0 to 8"});
  check_refused(small + "faults.lasers=1.5", {"from 0 to 35"});
  check_refused(small + "fabric.backoff_limit=0", {"for ever"});
  check_refused(small + "fabric.access=reservation fabric.jam_bytes=2", {"no effect"});
  check_refused(small + "optics.accounting=published optics.fibre_db_per_km=1", {"no effect"});
  check_refused("run " + shape(4, 1, 1) + "fabric.gain_db=2", {"no effect"});
}

BOOST_AUTO_TEST_CASE(every_portable_workload_verifies) {
  for (const std::string workload :
       {"sum", "all-reduce", "prefix-sum", "broadcast", "permute", "all-to-all", "shared-memory", "sort"}) {
    for (const std::string method : {"csma-cd", "reservation"}) {
      run_verified(shape(4, 2, 3) + fmt::format("workload.kind={} fabric.access={}", workload, method));
    }
  }
}

BOOST_AUTO_TEST_CASE(at_scale_the_2048_node_example_runs_a_sum_and_traffic) {
  const std::string example = source_path("platforms/examples/scopin_2048.toml").string();
  const Outcome sum = lightloom::testbench::lightloom(std::vector<std::string>{"run", example, "--json"});
  const Outcome traffic = lightloom::testbench::lightloom(
      std::vector<std::string>{"run", example, "workload.kind=traffic", "workload.load=0.005", "--json"});
  for (const Outcome& outcome : {sum, traffic}) {
    BOOST_TEST(outcome.text("status") == "ok");
    BOOST_TEST(outcome.number("nodes") == 2048);
    BOOST_TEST((outcome.flag("verified") && outcome.flag("budget.closes")));
  }
  BOOST_TEST(traffic.number("load.accepted") == 0.005, tolerance(0.03));
}

BOOST_AUTO_TEST_SUITE_END()
