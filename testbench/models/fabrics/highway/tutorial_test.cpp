#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

// Under another name, so that the tests still link for a reader who has copied it among the workloads.
#define add_dot_product_workload add_tutorial_workload
#include "lightloom/platforms/examples/bsp/dot_product_workload.cpp"  // NOLINT(bugprone-suspicious-include)
#undef add_dot_product_workload

BOOST_AUTO_TEST_SUITE(bsp_tutorial)

using namespace lightloom;

namespace {

std::string tutorial_page() {
  return testbench::read_file(testbench::source_path("docs/guides/tutorial-bsp.md"));
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_page_shows_the_code_that_is_compiled) {
  const std::string page = tutorial_page();
  const std::string_view opening = "```cpp\n";
  std::string code;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    code += (code.empty() ? "" : "\n") + page.substr(at, page.find("```", at) - at);
  }
  BOOST_TEST(code ==
             testbench::read_file(testbench::source_path("platforms/examples/bsp/dot_product_workload.cpp")));
}

BOOST_AUTO_TEST_CASE(two_fabrics_give_the_product_that_the_page_shows) {
  scenario::Registry registry = systems::built_in_registry();
  workloads::add_tutorial_workload(registry);
  const auto plan = [&registry](const std::string& fabric) {
    const std::string settings = "workload.kind=dot-product " + fabric;
    BOOST_TEST(tutorial_page().find(settings + "\n") != std::string::npos);
    return testbench::plan_of(settings, registry);
  };
  systems::System highway("highway", plan("fabric.kind=highway fabric.nodes=16"));
  systems::System pops("pops", plan("fabric.kind=pops fabric.d=4 fabric.g=4"));
  systems::simulate();
  for (systems::System* system : {&highway, &pops}) {
    const scenario::Result result = system->result();
    BOOST_TEST_REQUIRE(result.passed());
    BOOST_TEST(tutorial_page().find("product   " + result.fields.text("product") + "\n") !=
               std::string::npos);
  }
}

BOOST_AUTO_TEST_SUITE_END()
