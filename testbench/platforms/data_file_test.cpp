#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(data_files)

using namespace lightloom::testbench;
using namespace std::string_literals;

constexpr std::string_view sum_file =
    "fabric.kind=pops fabric.d=2 fabric.g=2 workload.input=in.csv workload.output=out.csv ";

std::string sums_of(const std::string& content, const std::string& more = "") {
  write_file("in.csv", content);
  run_verified(std::string(sum_file) + more);
  return read_file("out.csv");
}

void check_file_refused(const std::string& content, std::initializer_list<std::string_view> words,
                        const std::string& more = "") {
  write_file("in.csv", content);
  write_file("out.csv", "earlier");
  check_refused("run --trace t.csv " + std::string(sum_file) + more, words);
  BOOST_TEST(read_file("out.csv") == "earlier");
  BOOST_TEST(!exists(scratch() / "t.csv"));
}

BOOST_AUTO_TEST_CASE(common_file_variants_give_the_same_sums) {
  for (const std::string& content : {
           "1.5,-2\n3,4.25\n"s,
           "left,right\n1.5,-2\n3,4.25"s,
           "Readings; 2024, run 3\n\nleft,right\n1.5,-2\n3,4.25\n"s,
           "2024 readings,\n,\n1.5,-2\n3,4.25\n"s,
           "\xEF\xBB\xBF"
           "1.5,-2\r\n\r\n3,4.25\r\n\r\n"s,
           "sep=;\nx1;x2\n1.5;-2\n3;4.25\n;\n"s,
           "1.5\t-2\r3\t4.25\r"s,
           "\"1.5\", \"-2\",\n +3 ,425E-2,\n"s,
           "Gr\xF6\xDF"
           "e,b\n1.5,-2\n3,4.25\n"s,
           "\xFF\xFE"
           "4\0.\0"
           "5\0\t\0"
           "2\0.\0"
           "2\0"
           "5\0\n\0"s,
       }) {
    BOOST_TEST(sums_of(content) == "4.5,2.25\n", content);
  }
}

BOOST_AUTO_TEST_CASE(a_quoted_heading_may_span_lines_but_a_stray_quote_hides_no_row) {
  const std::string heading = "\"left;\n(\"\"mV\"\")\",right\n";
  BOOST_TEST(sums_of(heading + "1.5,-2\n3,4.25\n") == "4.5,2.25\n");
  check_file_refused(heading + "1.5,-2\n3,x\n", {"in.csv:4", "\"x\""});
  check_file_refused("\"Readings\n1\n\"two\"\n3\n", {"in.csv:1", "quotation mark"});
}

BOOST_AUTO_TEST_CASE(the_summary_shows_what_was_skipped) {
  write_file("in.csv", "about 1.5\n2\n3\n");
  BOOST_TEST(lightloom::testbench::lightloom("run " + std::string(sum_file))
                 .says("2 rows of 1 columns, under the heading \"about 1.5\""));
}

BOOST_AUTO_TEST_CASE(values_round_to_nearest_with_ties_away_from_zero) {
  BOOST_TEST(sums_of("0.03125,-0.03125,0.03,7.95\n", "workload.format=Q4.4") == "0.0625,-0.0625,0,7.9375\n");
}

BOOST_AUTO_TEST_CASE(bad_rows_are_named_by_line) {
  check_file_refused("1,2\n\n3\n", {"in.csv:3", "1 values", "line 1 has 2"});
  check_file_refused("1,2\n3,x\n", {"in.csv:2", "\"x\" is not a number"});
  check_file_refused("1,2\n,4\n", {"in.csv:2", "not a number"});
  check_file_refused("1\nnan\n", {"in.csv:2", "nan"});
  check_file_refused("1\n32768\n", {"in.csv:2", "32768", "q16.16", "-32768"});
  check_file_refused("1.5\n", {"in.csv:1", "whole number"}, "workload.format=int16");
  check_file_refused("1\n\"2\n3\n", {"in.csv:2", "quotation"});
  check_file_refused("", {"in.csv", "no rows"});
  check_file_refused("1\n\0\1\2"s, {"in.csv", "not a text file"});
}

BOOST_AUTO_TEST_CASE(ambiguous_files_are_refused) {
  check_file_refused("1,5;2,5\n", {"in.csv:1", "decimals or thousands"});
  check_file_refused("value\n1,5\n2,25\n", {"in.csv:1", "decimal commas"});
  check_file_refused(",a\n0,1.5\n1,2.5\n", {"in.csv:1", "row numbers"});
  check_file_refused("1O\n2\n", {"in.csv:1", "1O"});
  check_file_refused("１．５\n2\n", {"in.csv:1", "not a number"});
  check_file_refused("NaN\n2\n", {"in.csv:1", "NaN"});
  check_file_refused("#NAME?\n2\n", {"in.csv:1", "#NAME?"});
  check_file_refused("x,1\n2,3\n", {"in.csv:1", "\"x\""});
}

BOOST_AUTO_TEST_CASE(keys_must_agree_with_the_file) {
  check_file_refused("1,2\n", {"workload.problems = 3", "2 columns"}, "workload.problems=3");
  check_file_refused("1,2\n", {"workload.items = 4", "1 rows"}, "workload.items=4");
  check_file_refused("1,2,3\n", {"workload.vector_length = 2", "3 columns"}, "workload.vector_length=2");
}

BOOST_AUTO_TEST_SUITE_END()
