#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/validation/validation.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(validate_command)

using namespace lightloom;
using testbench::Outcome;

BOOST_AUTO_TEST_CASE(at_scale_every_published_case_holds) {
  const Outcome outcome = testbench::lightloom("validate --json");
  BOOST_TEST(outcome.exit_status == 0);
  BOOST_TEST(outcome.number("failed") == 0);
  BOOST_TEST(outcome.number("passed") > 80);
  for (const scenario::Value& verdict : outcome.list("cases")) {
    BOOST_TEST(verdict.flag("passed"), verdict.text("quantity")
                                           << ": " << verdict.number("measured").value_or(0)
                                           << verdict.text("failure"));
  }
}

BOOST_AUTO_TEST_CASE(the_table_marks_where_a_paper_is_wrong) {
  const Outcome outcome = testbench::lightloom("validate highway");
  BOOST_TEST(outcome.exit_status == 0);
  for (const char* words :
       {"expected  measured  tolerance", "ok [3]", "[3] The paper's 635,094", "16 passed, 0 failed"})
    BOOST_TEST(outcome.says(words), words);
  BOOST_TEST(!outcome.says("POPS"));
  testbench::check_refused("validate nonesuch", {"nonesuch", "sparse-torus"});
}

BOOST_AUTO_TEST_CASE(a_wrong_figure_and_a_failed_run_fail_their_own_cases) {
  using namespace validation;
  const std::string sum = "fabric.kind=pops fabric.d=4 fabric.g=4";
  const std::vector<Source> sources{
      {"test",
       "",
       {{"right", exactly(4), simulated("slots", sum)},
        {"wrong", within(5, 0.5), simulated("slots", sum)},
        {"over", at_most(3), simulated("slots", sum)},
        {"late", exactly(4), simulated("slots", sum + " fabric.slot_ns=200")}}}};
  const scenario::Value fields = validate(systems::built_in_registry(), sources);
  BOOST_TEST(fields.number("passed").value() == 1);
  BOOST_TEST(fields.number("failed").value() == 3);
  const scenario::Value::List& verdicts = fields.list("cases");
  BOOST_TEST(verdicts.at(1).number("measured").value() == 4);
  BOOST_TEST(!verdicts.at(3).number("measured"));
  BOOST_TEST(validation_text(fields).find("FAILED: " + sum) != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
