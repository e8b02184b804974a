#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

// scripts/test-install builds the tutorial outside the tree, and checks the product that its page shows.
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
  const auto source = [](const char* name) {
    return testbench::read_file(testbench::source_path("platforms/examples/bsp") / name);
  };
  BOOST_TEST(code == source("kernel.hpp") + "\n" + source("kernel.cpp") + "\n" + source("dot_product.cpp"));
}

BOOST_AUTO_TEST_SUITE_END()
