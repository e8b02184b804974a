#include <array>
#include <deque>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/platforms/workloads/bsp/bsp_program.hpp"
#include "lightloom/testbench/support/in_process.hpp"

BOOST_AUTO_TEST_SUITE(bsp_library)

using namespace lightloom;

namespace {

struct LibraryJob {
  comm::BspBuffers buffers;
  std::array<std::uint32_t, 2048> words{};
};

class LibraryUser final : public workloads::BspProgram {
 public:
  LibraryUser(scenario::Scenario& scenario, const scenario::FabricDesign& fabric, rt::Kernel kernel)
      : BspProgram(scenario, fabric, 4), kernel_(kernel) {}

  std::string algorithm() const override { return "user"; }
  scenario::Program program() const override { return {"user", kernel_}; }
  node::NodeMemory load(core::NodeId /*node*/) const override {
    auto memory = node::NodeMemory::for_job<LibraryJob>();
    memory.set_job(LibraryJob{workloads::reserve_bsp(memory, {32, 256, 32, 16384, 12})});
    return memory;
  }

 private:
  std::string check(std::span<node::NodeMemory> /*memories*/, scenario::Result& /*result*/) const override {
    return {};
  }

  rt::Kernel kernel_;
};

const std::string five_on_a_highway = "fabric.kind=highway fabric.nodes=5";
const std::string six_on_pops = "fabric.kind=pops fabric.d=3 fabric.g=2";

struct LibraryRun {
  std::string fabric;
  rt::Kernel kernel;
};

std::vector<scenario::Result> simulate_together(const std::vector<LibraryRun>& runs) {
  std::deque<systems::System> systems;
  for (const LibraryRun& run : runs) {
    scenario::Registry registry = systems::built_in_registry();
    registry.workloads.push_back(
        {{"user"}, [&run](scenario::Scenario& scenario, scenario::FabricDesign& fabric) {
           return std::make_unique<LibraryUser>(scenario, fabric, run.kernel);
         }});
    systems.emplace_back(("system_" + std::to_string(systems.size())).c_str(),
                         testbench::plan_of(run.fabric + " workload.kind=user", registry));
  }
  systems::simulate();
  std::vector<scenario::Result> results;
  results.reserve(systems.size());
  for (systems::System& system : systems) results.push_back(system.result());
  return results;
}

void check_passes_everywhere(rt::Kernel kernel) {
  for (const scenario::Result& result : simulate_together(
           {{five_on_a_highway, kernel},
            {six_on_pops, kernel},
            {five_on_a_highway + " fabric.packet_bytes=16 fabric.buffer_bytes=200 messages.queue=1 "
                                 "messages.window_packets=2 faults.ber=1e-4",
             kernel}})) {
    BOOST_TEST(result.passed(), (result.passed() ? "" : result.failures.front()));
  }
}

void check_fails(const scenario::Result& result, std::string_view status, std::string_view words) {
  BOOST_TEST_REQUIRE(result.status == status);
  BOOST_TEST(result.failures.front().find(words) != std::string::npos, result.failures.front());
}

/// Rotates word 0 by one node with a put, and word 1 with a get, both in place. Word 2 gets the old word 0.
rt::Routine rotate_words(rt::Task& task) {
  auto& job = task.memory().job<LibraryJob>();
  comm::Bsp bsp(task, job.buffers);
  const std::span words(job.words);
  const auto area = bsp.share(words);
  const std::uint32_t nodes = bsp.nodes();
  words[0] = words[1] = bsp.node();
  for (std::uint32_t superstep = 1; superstep <= 4; ++superstep) {
    const std::uint32_t before = words[0];
    bsp.put((bsp.node() + 1) % nodes, words.first(1), area, 0);
    bsp.get((bsp.node() + 1) % nodes, area, 1, words.subspan(1, 1));
    bsp.get(bsp.node(), area, 0, words.subspan(2, 1));
    words[0] = before + 1000;
    task.charge(hal::Cycles{(bsp.node() + superstep) % nodes} * 30'000);
    co_await bsp.sync();
    BOOST_TEST(words[0] == (bsp.node() + 4 * nodes - superstep) % nodes);
    BOOST_TEST(words[1] == (bsp.node() + superstep) % nodes);
    BOOST_TEST(words[2] == before + 1000);
    BOOST_TEST(bsp.messages() == 0U);
  }
}

/// In superstep t, each node sends t messages to node 0. Node 1 also issues a get in the last superstep.
rt::Routine gather_tagged(rt::Task& task) {
  auto& job = task.memory().job<LibraryJob>();
  comm::Bsp bsp(task, job.buffers);
  const auto area = bsp.share(std::span(job.words));
  job.words[0] = 100 + bsp.node();
  for (std::uint32_t superstep = 0; superstep < 4; ++superstep) {
    const std::array<std::uint8_t, 3> bytes{1, 2, static_cast<std::uint8_t>(bsp.node())};
    if (superstep > 0) bsp.send_staged(0, comm::batch_tag, std::span(job.words).first(1));
    if (superstep > 1) bsp.send(0, 7, std::span(bytes));
    if (superstep > 2) bsp.send_staged(0, 8, std::span(job.words).first(0));
    if (superstep > 2 && bsp.node() == 1) bsp.get(3, area, 0, std::span(job.words).last(1));
    co_await bsp.sync();
    BOOST_TEST(bsp.messages() == (bsp.node() == 0 ? superstep * bsp.nodes() : 0));
    for (comm::Bsp::Message message; bsp.messages() > 0;) {
      co_await bsp.receive(message);
      if (message.tag == 7) {
        BOOST_TEST((message.bytes.size() == 3 && message.as<std::uint8_t>()[2] == message.source));
      } else if (message.tag == 8) {
        BOOST_TEST(message.bytes.empty());
      } else {
        BOOST_TEST(
            (message.tag == comm::batch_tag && message.as<std::uint32_t>()[0] == 100 + message.source));
      }
    }
  }
  BOOST_TEST(job.words.back() == (bsp.node() == 1 ? 103U : 0U));
}

/// Stages `Staged` of 2048 words, computes long enough to hide the transfer, and sends all in four messages.
template <std::size_t Staged>
rt::Routine stage_then_send(rt::Task& task) {
  auto& job = task.memory().job<LibraryJob>();
  comm::Bsp bsp(task, job.buffers);
  const std::span words(job.words);
  for (std::uint32_t superstep = 0; superstep < 2; ++superstep) {
    for (std::uint32_t index = 0; index < words.size(); ++index)
      words[index] = index + superstep + bsp.node();
    co_await bsp.stage(words.first(Staged));
    task.charge(200'000);
    for (std::uint32_t first = 0; first < words.size(); first += 512)
      bsp.send_staged((bsp.node() + 1) % bsp.nodes(), first, words.subspan(first, 512));
    co_await bsp.sync(1);
    // Half of the messages are left unread, which the next sync must tolerate.
    for (comm::Bsp::Message message; bsp.messages() > 2;) {
      co_await bsp.receive(message);
      BOOST_TEST(message.as<std::uint32_t>().back() == message.tag + 511 + superstep + message.source);
    }
  }
}

rt::Routine one_node_syncs_less(rt::Task& task) {
  comm::Bsp bsp(task, task.memory().job<LibraryJob>().buffers);
  co_await bsp.sync();
  if (bsp.node() != 2) co_await bsp.sync();
}

enum class Mistake : std::uint8_t { peer, range, outbox, inbox, log, receive, areas };

template <Mistake Made>
rt::Routine make_mistake(rt::Task& task) {
  auto& job = task.memory().job<LibraryJob>();
  comm::Bsp bsp(task, job.buffers);
  const std::span words(job.words);
  const auto area = bsp.share(words);
  comm::Bsp::Message message;
  if (Made == Mistake::peer) bsp.put(bsp.nodes(), words.first(1), area, 0);
  if (Made == Mistake::range) bsp.put(0, words.first(2), area, 2047);
  if (Made == Mistake::outbox) bsp.send(0, 0, words);
  if (Made == Mistake::inbox) bsp.send_staged(0, 0, words);
  if (Made == Mistake::receive) co_await bsp.receive(message);
  for (std::size_t more = 0; Made == Mistake::areas && more < comm::Bsp::max_areas; ++more) bsp.share(words);
  for (int step = 0; step < (Made == Mistake::log ? 13 : 1); ++step) co_await bsp.sync();
}

}  // namespace

BOOST_AUTO_TEST_CASE(puts_copy_at_the_call_and_gets_read_before_writes) {
  check_passes_everywhere(rotate_words);
}

BOOST_AUTO_TEST_CASE(tagged_messages_arrive_in_their_own_superstep) {
  check_passes_everywhere(gather_tagged);
}

BOOST_AUTO_TEST_CASE(staged_data_arrives_whether_it_fits_or_not) {
  check_passes_everywhere(stage_then_send<1500>);
}

BOOST_AUTO_TEST_CASE(a_superstep_reports_w_h_r_and_s) {
  const std::vector<scenario::Result> results = simulate_together({{five_on_a_highway, stage_then_send<0>},
                                                                   {five_on_a_highway, stage_then_send<1024>},
                                                                   {five_on_a_highway, stage_then_send<2048>},
                                                                   {six_on_pops, stage_then_send<0>},
                                                                   {six_on_pops, stage_then_send<2048>}});
  const auto first = [&results](std::size_t run, std::string_view name) {
    return *std::get<scenario::Value::List>(results[run].own_fields.find("bsp.supersteps")->content())[0]
                .number(name);
  };
  const auto time_ns = [&results](std::size_t run) { return results[run].time_ns; };
  BOOST_TEST(first(0, "w") == 200'000, boost::test_tools::tolerance(1e-3));
  BOOST_TEST(first(0, "h") == 2048);
  BOOST_TEST(first(0, "r") == 0.75);
  BOOST_TEST(first(0, "s") == 0);
  BOOST_TEST(first(1, "s") == 0.5);
  BOOST_TEST(first(2, "s") == 1);
  // Staging hides two transfers of 8 KiB at 1 Gb/s.
  BOOST_TEST(time_ns(0) - time_ns(2) == 131'072, boost::test_tools::tolerance(0.01));
  BOOST_TEST(first(4, "r") + first(4, "s") == 0);
  BOOST_TEST(time_ns(3) == time_ns(4));
}

BOOST_AUTO_TEST_CASE(nodes_that_disagree_on_syncs_stall) {
  for (const scenario::Result& result :
       simulate_together({{five_on_a_highway, one_node_syncs_less}, {six_on_pops, one_node_syncs_less}}))
    check_fails(result, "stall", "on node 0 task user waits for the other nodes at a sync");
}

BOOST_AUTO_TEST_CASE(a_kernels_mistakes_are_named) {
  using enum Mistake;
  const std::vector<scenario::Result> results = simulate_together({{five_on_a_highway, make_mistake<peer>},
                                                                   {five_on_a_highway, make_mistake<range>},
                                                                   {five_on_a_highway, make_mistake<outbox>},
                                                                   {five_on_a_highway, make_mistake<inbox>},
                                                                   {five_on_a_highway, make_mistake<log>},
                                                                   {five_on_a_highway, make_mistake<receive>},
                                                                   {five_on_a_highway, make_mistake<areas>}});
  const std::array words{"does not exist", "outside a shared area", "outbox",    "no space in its inbox",
                         "supersteps",     "none was left",         "more areas"};
  for (std::size_t run = 0; run < results.size(); ++run)
    check_fails(results[run], "firmware-fault", words.at(run));
}

BOOST_AUTO_TEST_SUITE_END()
