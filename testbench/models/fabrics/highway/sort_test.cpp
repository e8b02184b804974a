#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/sort/quicksort.hpp"
#include "lightloom/models/core/random.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(sorting)

using namespace lightloom;
using namespace lightloom::testbench;
using boost::test_tools::tolerance;

namespace {

using Keys = std::vector<std::int64_t>;

Keys random_keys(std::size_t count, unsigned bits) {
  core::Random random(count, "keys");
  Keys keys(count);
  for (std::int64_t& key : keys)
    key = static_cast<std::int64_t>(random.below(1ULL << bits) - (1ULL << (bits - 1)));
  return keys;
}

/// Returns keys that are random, sorted, reversed, all equal, and limited to the two extreme values.
std::vector<Keys> key_orders(std::size_t count, unsigned bits) {
  std::vector<Keys> orders(5, random_keys(count, bits));
  std::ranges::sort(orders[1]);
  std::ranges::sort(orders[2], std::greater());
  orders[3].assign(count, -3);
  for (std::int64_t& key : orders[4]) key = key < 0 ? -(1LL << (bits - 1)) : (1LL << (bits - 1)) - 1;
  return orders;
}

/// Sorts a file of keys, and compares the output with std::sort. Keys are raw words whose unit is `step`.
Outcome check_sorts(const std::string& settings, Keys keys, double step = 1) {
  std::string text;
  for (const std::int64_t key : keys) text += std::to_string(static_cast<double>(key) * step) + "\n";
  write_file("keys.csv", text);
  Outcome outcome =
      run_verified(settings + " workload.kind=sort workload.input=keys.csv workload.output=sorted.csv");
  std::sort(keys.begin(), keys.end());
  std::istringstream output(read_file("sorted.csv"));
  Keys found;
  for (double value = 0; output >> value;) found.push_back(std::llround(value / step));
  BOOST_TEST((found == keys), settings << ": " << keys.size() << " keys");
  return outcome;
}

Outcome sort_a_million(const std::string& settings) {
  return run_verified("fabric.kind=highway fabric.nodes=64 workload.kind=sort workload.items=1000000 " +
                      settings);
}

/// McIlroy's adversary assigns values to keys only as they are compared, so that every pivot is small.
struct Adversary {
  std::vector<std::size_t> values;
  std::size_t fixed = 0;
  std::size_t candidate = 0;
  std::uint64_t compares = 0;

  bool less(std::size_t left, std::size_t right) {
    const std::size_t open = values.size();
    ++compares;
    if (values[left] == open && values[right] == open) values[left == candidate ? left : right] = fixed++;
    if (values[left] == open) {
      candidate = left;
    } else if (values[right] == open) {
      candidate = right;
    }
    return values[left] < values[right];
  }
};

struct LazyKey {
  Adversary* adversary;
  std::size_t index;
  bool operator<(const LazyKey& other) const { return adversary->less(index, other.index); }
};

}  // namespace

BOOST_AUTO_TEST_CASE(every_format_and_order_equals_std_sort) {
  struct Format {
    std::string name;
    unsigned bits;
    double step;
  };
  for (const Format& format :
       {Format{"int8", 8, 1}, Format{"int16", 16, 1}, Format{"int32", 32, 1}, Format{"q4.4", 8, 1 / 16.0},
        Format{"q8.8", 16, 1 / 256.0}, Format{"q16.16", 32, 1 / 65536.0}}) {
    for (const Keys& keys : key_orders(1003, format.bits))
      check_sorts("fabric.kind=highway fabric.nodes=7 workload.format=" + format.name, keys, format.step);
  }
}

BOOST_AUTO_TEST_CASE(few_keys_and_counts_that_do_not_divide) {
  for (const std::size_t count : {1, 2, 5, 6, 7, 13, 35, 37}) {
    for (const Keys& keys : key_orders(count, 8))
      check_sorts("fabric.kind=highway fabric.nodes=6 workload.format=int8", keys);
  }
  for (const std::string nodes : {"1", "2", "3"})
    check_sorts("fabric.kind=highway workload.format=int16 fabric.nodes=" + nodes, random_keys(100, 16));
}

BOOST_AUTO_TEST_CASE(the_sort_runs_on_every_fabric) {
  for (const std::string fabric :
       {"pops fabric.d=3 fabric.g=2", "sparse-torus fabric.side=3 fabric.dims=3", "cluster fabric.nodes=5",
        "packet fabric.topology=mesh:3x2", "scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=1",
        "highway fabric.nodes=5 messages.queue=1 messages.window_packets=1"}) {
    const Outcome outcome = check_sorts("workload.format=int16 fabric.kind=" + fabric, random_keys(2000, 16));
    BOOST_TEST(outcome.list("bsp.supersteps").size() == 3U);
  }
}

BOOST_AUTO_TEST_CASE(a_bitonic_sort_takes_any_keys_on_any_node_count) {
  const std::string bitonic = "workload.algorithm=bitonic fabric.kind=packet fabric.topology=crossbar:";
  for (const int nodes : {1, 2, 3, 5, 6, 7, 8, 13}) {
    for (const std::size_t count : {2, 101}) {
      for (const Keys& keys : key_orders(count, 8))
        check_sorts(bitonic + std::to_string(nodes) + " workload.format=int8", keys);
    }
  }
  check_sorts(bitonic + "6 workload.format=int16 messages.queue=1", random_keys(1000, 16));
  // Batcher's network for 16 inputs has 80 comparators, and each is an exchange.
  BOOST_TEST(
      check_sorts(bitonic + "16 workload.format=int32", random_keys(999, 32)).number("messages.created") ==
      160);
}

BOOST_AUTO_TEST_CASE(at_scale_a_million_keys_sort_on_4096_nodes) {
  const std::string fabric =
      "fabric.kind=packet fabric.topology=hypercube:12 fabric.packet_flits=64 fabric.buffer_flits=64 ";
  const Outcome outcome = check_sorts(fabric + "workload.format=int32", random_keys(1'000'000, 32));
  BOOST_TEST(outcome.text("algorithm") == "bitonic");
  BOOST_TEST(outcome.number("nodes") == 4096);
}

BOOST_AUTO_TEST_CASE(no_node_receives_more_than_three_shares) {
  for (const std::size_t count : {512, 513, 4000}) {
    for (const Keys& keys : key_orders(count, 8)) {
      const Outcome outcome = check_sorts("fabric.kind=highway fabric.nodes=8 workload.format=int8", keys);
      BOOST_TEST(outcome.number("sort.most_received") <= 3.0 * static_cast<double>(count) / 8);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_quicksort_releases_final_runs) {
  for (Keys keys : key_orders(5000, 16)) {
    Keys expected = keys;
    std::sort(expected.begin(), expected.end());
    sort::Quicksort<std::int64_t> quicksort(keys);
    sort::Work work;
    Keys released;
    while (!quicksort.done()) {
      const std::span<std::int64_t> run = quicksort.next_run(256, work);
      BOOST_TEST((quicksort.done() || run.size() >= 256));
      BOOST_TEST(run.size() < 512U);
      released.insert(released.end(), run.begin(), run.end());
    }
    BOOST_TEST((released == expected));
    BOOST_TEST(static_cast<double>(work.compares) < 1.5 * 5000 * std::log2(5000));
  }
}

BOOST_AUTO_TEST_CASE(an_adversary_cannot_make_the_quicksort_quadratic) {
  constexpr std::size_t count = 1 << 13;
  Adversary adversary{std::vector(count, count)};
  std::vector<LazyKey> keys(count);
  for (std::size_t index = 0; index < count; ++index) keys[index] = {&adversary, index};
  sort::Work work;
  sort::Quicksort<LazyKey>(keys).next_run(count, work);
  BOOST_TEST(work.compares == adversary.compares);
  BOOST_TEST(adversary.compares > 2 * count * 13);
  BOOST_TEST(adversary.compares < 5 * count * 13);
  BOOST_TEST(
      std::ranges::is_sorted(keys, {}, [&](const LazyKey& key) { return adversary.values[key.index]; }));
}

BOOST_AUTO_TEST_CASE(at_scale_streaming_shortens_the_run_as_the_model_says) {
  for (const std::string format : {"int8", "int16", "int32"}) {
    const std::string settings = "workload.format=" + format + " workload.streaming=";
    const Outcome none = sort_a_million(settings + "none");
    const Outcome up = sort_a_million(settings + "up");
    BOOST_TEST(up.number("time_ns") < none.number("time_ns"));
    BOOST_TEST(sort_a_million(settings + "both").number("time_ns") < up.number("time_ns"));
    for (const Outcome* outcome : {&none, &up})
      BOOST_TEST(outcome->number("bsp.communicate_ns") == outcome->number("bsp.model.communicate_ns"),
                 tolerance(0.15));
    BOOST_TEST(none.list("bsp.supersteps")[1].number("s").value() == 0);
    BOOST_TEST(up.list("bsp.supersteps")[1].number("s").value() > 0.9);
    BOOST_TEST(up.list("bsp.supersteps")[1].number("r").value() == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_small_buffer_slows_the_run_and_loses_nothing) {
  const std::string machine = "fabric.kind=highway fabric.nodes=8 workload.format=int16 fabric.buffer_bytes=";
  const Keys keys = random_keys(60'000, 16);
  double faster_ns = 0;
  for (const int bytes : {1 << 20, 16384, 4112}) {
    const Outcome outcome = check_sorts(machine + std::to_string(bytes), keys);
    BOOST_TEST(outcome.number("time_ns") > faster_ns);
    BOOST_TEST(outcome.number("arrays.peak_bytes") <= bytes);
    faster_ns = outcome.number("time_ns");
  }
}

BOOST_AUTO_TEST_CASE(y_and_k_come_from_the_equations_or_the_user) {
  const std::string sort =
      "fabric.kind=highway fabric.nodes=8 workload.kind=sort workload.items=200000 workload.format=int16";
  const Outcome chosen = run_verified(sort);
  BOOST_TEST(chosen.number("scenario.workload.run_log2") == 10);
  BOOST_TEST(chosen.number("scenario.workload.merge_blocks") == 2);
  BOOST_TEST(chosen.number("bsp.waited_ns") > 0);
  BOOST_TEST(run_verified(sort + " workload.run_log2=20").number("time_ns") > chosen.number("time_ns"));
  BOOST_TEST(run_verified(sort + " workload.merge_blocks=24").number("bsp.waited_ns") == 0);
  // At 5 ns per operation, 2^8 keys take 28.7 us to sort and 14.1 us to send; 2^7 take 12.5 and 12.05 us.
  BOOST_TEST(run_verified(sort + " node.clock_mhz=200").number("scenario.workload.run_log2") == 7);
}

BOOST_AUTO_TEST_CASE(the_supersteps_add_up_to_the_run) {
  const Outcome outcome =
      run_verified("fabric.kind=highway fabric.nodes=8 workload.kind=sort workload.items=50000");
  double total_ns = 0;
  for (const scenario::Value& step : outcome.list("bsp.supersteps"))
    total_ns += *step.number("compute_ns") + *step.number("communicate_ns") + *step.number("barrier_ns");
  BOOST_TEST(total_ns == outcome.number("time_ns"), tolerance(1e-4));
  BOOST_TEST(outcome.list("bsp.supersteps")[0].number("h").value() == 8 * 9);
  BOOST_TEST(outcome.list("bsp.supersteps")[1].number("h").value() >= outcome.number("sort.most_received"));
}

BOOST_AUTO_TEST_CASE(what_sort_cannot_use_is_refused) {
  const std::string sort = "run workload.kind=sort fabric.kind=";
  check_refused(sort + "pops fabric.d=2 fabric.g=2 workload.streaming=up",
                {"workload.streaming", "not used"});
  check_refused(sort + "highway fabric.nodes=4 workload.streaming=up workload.merge_blocks=3", {"not used"});
  check_refused(sort + "highway fabric.nodes=4 workload.problems=2", {"workload.problems", "one column"});
  write_file("wide.csv", "1,2\n3,4\n");
  check_refused(sort + "highway fabric.nodes=4 workload.input=wide.csv", {"wide.csv", "one column"});
  check_refused(sort + "pops fabric.d=32 fabric.g=32 workload.algorithm=regular-sampling",
                {"every sample", "use bitonic"});
}

BOOST_AUTO_TEST_SUITE_END()
