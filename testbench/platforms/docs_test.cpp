#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(docs)

using namespace lightloom::testbench;

BOOST_AUTO_TEST_CASE(the_keys_page_matches_the_declarations) {
  BOOST_TEST(
      (read_file(source_path("docs/keys.md")) == lightloom::testbench::lightloom("list keys --markdown").out),
      "run: scripts/run list keys --markdown > docs/keys.md");
}

BOOST_AUTO_TEST_CASE(the_readme_lists_every_page_and_every_link_leads_somewhere) {
  const std::string readme = read_file(source_path("README.md"));
  std::vector<std::filesystem::path> pages{source_path("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() != ".md") continue;
    pages.push_back(entry.path());
    BOOST_TEST(readme.find("(docs/" + entry.path().filename().string() + ")") != std::string::npos,
               entry.path());
  }
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_file(page);
    for (std::size_t end = text.find(".md"); end != std::string::npos; end = text.find(".md", end + 1)) {
      const std::size_t start = text.find_last_of("( `", end) + 1;
      if (text.compare(start - 2, 2, "](") != 0) continue;
      const std::string target = text.substr(start, end + 3 - start);
      BOOST_TEST(exists(page.parent_path() / target), page << " links to " << target);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
