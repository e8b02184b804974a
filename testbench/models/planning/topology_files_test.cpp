#include <cstdlib>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/topology_source.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(topology_files)

namespace bench = lightloom::testbench;

/// A triangle with a tail.
constexpr std::string_view paw = "0 1\n0 2\n1 2\n2 3\n";

std::string links_in(const std::string& name, std::string_view content) {
  bench::write_file(name, content);
  const bench::Outcome outcome = bench::lightloom("topology " + name + " --edges out.edges");
  return outcome.exit_status == 0 ? bench::read_file("out.edges") : outcome.err;
}

void check_file_refused(const std::string& name, std::string_view content,
                        std::initializer_list<std::string_view> words) {
  bench::write_file(name, content);
  bench::check_refused("topology " + name, words);
}

std::string graphml(const std::string& body) {
  return "<?xml version='1.0'?>\n<graphml xmlns='http://graphml.graphdrawing.org/xmlns'><graph>\n" + body +
         "</graph></graphml>\n";
}

BOOST_AUTO_TEST_CASE(edge_lists_are_read_as_they_are_saved) {
  for (const char* text :
       {"2 3\n1 0\n0 2\n1 2", "\xEF\xBB\xBF# paw\r\n0\t1\r\n\r\n0  2 # note\r\n1 2\r\n2 3\r\n",
        "Rack 7, as built\nsource,target\n0,1\n0,2\n1,2\n2,3\n",
        "0 1 {}\n0 2 {'weight': 2}\n1 2 {}\n2 3 {}\n", "0 1\n1 0\n0 2\n2 0\n1 2\n2 1\n2 3\n3 2\n"})
    BOOST_TEST(links_in("paw.EDGES", text) == paw);
}

BOOST_AUTO_TEST_CASE(matrices_are_read_as_they_are_saved) {
  for (const char* text :
       {"0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n", "Paw\n\n0;1;1;0\n1;0;1;0\n1;1;0;1\n0;0;1;0\n",
        "# paw\n0.0 1.0 1.0 0.0\n1.0 0.0 1.0 0.0\n1.0 1.0 0.0 1.0\n0.0 0.0 1.0 0.0\n",
        ",0,1,2,3\n0,0,1,1,0\n1,1,0,1,0\n2,1,1,0,1\n3,0,0,1,0\n",
        "0,1,2,3\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n",
        "node,d,c,b,a\nd,0,1,0,0\nc,1,0,1,1\nb,0,1,0,1\na,0,1,1,0\n"})
    BOOST_TEST(links_in("paw.csv", text) == paw);
  BOOST_TEST(links_in("pair.csv", "0,1\n1,0\n") == "0 1\n");
  BOOST_TEST(links_in("pair.csv", ",0,1\n0,0,1\n1,1,0\n") == "0 1\n");
}

BOOST_AUTO_TEST_CASE(named_nodes_are_numbered_in_natural_order) {
  BOOST_TEST(links_in("paw.dot", "graph { r10 -- r9 [color=red]; r9 -- {r1 r2}; r1 -- r2 }") == paw);
  BOOST_TEST(links_in("paw.gv", "digraph { 3 -> 2 -> 1 -> 0 -> 2; 0 -> 1 }") == paw);
  BOOST_TEST(links_in("paw.graphml",
                      graphml("<edge source='n10' target='n9'/><node id='n10'/><node id='n9'/><node id='n2'/>"
                              "<node id='n1'><data key='x'>1</data></node><edge source='n1' target='n2'/>"
                              "<edge source='n1' target='n9'/><edge source='n9' target='n2'/>")) == paw);
  BOOST_TEST(std::get<std::string>(bench::lightloom("topology paw.dot --json").list("labels")[3].content()) ==
             "r10");
}

/// The labels of the file's nodes, in order, each followed by a bar.
std::string labels_in(const std::string& name) {
  const bench::Outcome outcome = bench::lightloom("topology --json " + name);
  std::string labels;
  for (const auto& label : outcome.list("labels")) labels += std::get<std::string>(label.content()) + "|";
  return labels;
}

std::string utf16_from_latin1(std::string_view text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

/// Zür - a - b - Zär, whose nodes are numbered Zär, Zür, a, b.
constexpr std::string_view path_of_four = "0 3\n1 2\n2 3\n";

BOOST_AUTO_TEST_CASE(dot_is_read_in_its_declared_charset) {
  const std::string latin1 = "\"Z\xFCr\" -- a; a -- b; b -- \"Z\xE4r\"; }";
  for (const std::string& text :
       {"graph g { charset=latin1; " + latin1, "graph { graph [charset=\"ISO-8859-1\"]\r" + latin1,
        utf16_from_latin1("graph { charset=latin1; " + latin1),
        std::string("graph { Zür -- a -- b -- Zär }")}) {
    BOOST_TEST(links_in("path.dot", text) == path_of_four);
    BOOST_TEST(labels_in("path.dot") == "Zär|Zür|a|b|");
  }
  BOOST_TEST(links_in("pair.dot", "graph { charset=big5; \"\xA4\xA4\" -- \"\xA4\xE5\" }") == "0 1\n");
  BOOST_TEST(labels_in("pair.dot") == "中|文|");

  bench::write_file("path.dot", "graph { charset=latin1; " + latin1);
  BOOST_TEST(bench::lightloom("topology path.dot --svg path.svg").exit_status == 0);
  BOOST_TEST(bench::read_file("path.svg").find(">Zür<") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(names_that_cannot_be_decoded_are_never_merged) {
  check_file_refused("a.dot", "graph { Z\xFCr -- a -- b -- Z\xE4r }", {"a.dot", "UTF-8", "charset=latin1"});
  check_file_refused("a.dot", "graph { charset=runic; Z\xFCr -- a }",
                     {"a.dot", "unknown encoding \"runic\""});
  check_file_refused("a.graphml", graphml("<node id='Z\xFCr'/><node id='Z\xE4r'/>"),
                     {"a.graphml:3", "UTF-8"});
  check_file_refused("a.csv", "Z\xFCr,0,1\nZ\xE4r,1,0\n", {"a.csv", "UTF-8"});
  BOOST_TEST(links_in("a.dot", "graph { Z\xFCr -- a } // caf\xE9") == "0 1\n");
}

BOOST_AUTO_TEST_CASE(a_second_graph_in_a_dot_file_is_not_taken_for_the_next_file) {
  bench::write_file("two.dot", "graph { a -- b -- c -- d } graph { x -- y }");
  bench::write_file("one.dot", "graph { a -- c -- b -- d }");
  BOOST_TEST(bench::lightloom("synth two.dot one.dot --radix 4").exit_status == 0);
  BOOST_TEST(links_in("two.dot", "graph { Zür -- a -- b -- Zär } graph { x -- y }") == path_of_four);
}

BOOST_AUTO_TEST_CASE(every_form_of_dot_statement_is_read) {
  for (const char* text : {
           "GrApH paw { NODE [shape=box]; Edge [w=1]; SubGraph s { a -- b } c -- subgraph s {} c -- d }",
           "graph { {a; subgraph { b }} -- c -- d; a -- b [x=1; y=2][z=3] }",
           "graph { a:p:n -- b:sw; a, b -- c:\"x y\" -- d }",
           "graph { <a> -- b [label=<<b>x</b>>]; \"a\" -- \"\" + \"c\" -- \"\\\nb\"; c -- d }",
           "# 1 \"x\"\n/* paw */ graph { a -- b /* -- z */ -- c -- a // -- y\r\n c -- d }",
           "strict graph { a -- b -- c -- a -- b -- a; c -- d }",
           "strict digraph { a -> b -> c -> a -> b -> a; d -> c }",
           "\xEF\xBB\xBFgraph { a -- b -- c -- a; c -- d }",
           "graph { layout=none; a [image=\"absent.png\" name=z]; a -- b -- c -- a [head=y]; c -- d }",
           "graph { a -- b -- c -- a; c -- d }\ngraph { x -> \"unclosed",
       }) {
    BOOST_TEST(links_in("paw.dot", text) == paw, text);
    BOOST_TEST(labels_in("paw.dot") == "a|b|c|d|", text);
  }
}

BOOST_AUTO_TEST_CASE(dot_names_are_kept_exactly) {
  bench::write_file("$HOME;'.dot", "graph { \"\" -- \"$(id)\" -- <<i>c</i>> -- \"e\\\"\n%s\" -- \"n\\r\" }");
  BOOST_TEST(labels_in("$HOME;'.dot") == "|$(id)|<i>c</i>|e\"\n%s|n\\r|");
}

BOOST_AUTO_TEST_CASE(a_dot_file_is_never_read_in_part) {
  check_file_refused("a.dot", "// nothing", {"a.dot", "empty"});
  check_file_refused("a.dot", "graph { 1a -- b\n-> }\ngraph { a -- b }", {"a.dot", "syntax error in line 2"});
  // This depth overflows the parser's stack, after which Graphviz keeps the graph so far.
  check_file_refused("a.dot", "graph { a -- b " + std::string(20'000, '{') + std::string(20'000, '}') + "c }",
                     {"a.dot", "not a DOT graph"});
}

BOOST_AUTO_TEST_CASE(a_missing_graphviz_is_reported) {
  bench::write_file("pair.dot", "graph { a -- b }");
  const char* const path = std::getenv("PATH");
  const std::string saved_path = path != nullptr ? path : "/usr/bin:/bin";
  setenv("PATH", bench::scratch().c_str(), 1);
  BOOST_CHECK_EXCEPTION(
      lightloom::scenario::load_topology(bench::scratch() / "pair.dot"), std::invalid_argument,
      [](const auto& error) {
        return std::string_view(error.what()).ends_with("is the package graphviz installed?");
      });
  setenv("PATH", saved_path.c_str(), 1);
}

BOOST_AUTO_TEST_CASE(graphml_is_read_in_its_declared_encoding) {
  const auto file = [](std::string_view encoding, std::string_view first, std::string_view last) {
    return fmt::format(
        "<?xml version='1.0' encoding='{0}'?><graphml><graph><node id='{1}'/><node id='a'/><node id='b'/>"
        "<node id='{2}'/><edge source='{1}' target='a'/><edge source='a' target='b'/>"
        "<edge source='b' target='{2}'/></graph></graphml>",
        encoding, first, last);
  };
  for (const std::string& text :
       {file("ISO-8859-1", "Z\xFCr", "Z\xE4r"), file("windows-1252", "Z\xFCr", "Z\xE4r"),
        file("macintosh", "Z\x9Fr", "Z\x8Ar"), file("UTF-8", "Zür", "Zär"), file("utf-16", "Zür", "Zär"),
        file("ANSI", "Z&#252;r", "Z&#xE4;r"), utf16_from_latin1(file("UTF-16", "Z\xFCr", "Z\xE4r")),
        utf16_from_latin1(file("UTF-8", "Z\xFCr", "Z\xE4r")),
        utf16_from_latin1(file("UTF-16LE", "Z\xFCr", "Z\xE4r")).substr(2)}) {
    BOOST_TEST(links_in("path.graphml", text) == path_of_four);
    BOOST_TEST(labels_in("path.graphml") == "Zär|Zür|a|b|");
  }
  bench::write_file("path.graphml", file("Shift_JIS", "\x93\x8C", "\x90\xBC"));
  BOOST_TEST(labels_in("path.graphml") == "a|b|東|西|");
  check_file_refused("a.graphml", file("runic", "Z\xFCr", "c"), {"a.graphml", "unknown encoding \"runic\""});
}

BOOST_AUTO_TEST_CASE(graphml_elements_are_known_by_namespace_and_place) {
  const std::string pair = "<node id='a'/><node id='b'/><edge source='a' target='b'/>";
  for (const std::string& text : {
           std::string("<g:graphml xmlns:g='http://graphml.graphdrawing.org/xmlns'><g:graph><g:node id='a'/>"
                       "<g:node id='b'/><g:edge source='a' target='b'/></g:graph></g:graphml>"),
           graphml("<data key='k'><node xmlns='urn:other' id='c'/></data>" + pair),
           graphml("<data key='k'><x><graph><node id='c'/><edge/><hyperedge/></graph></x></data>" + pair),
           graphml("<node xmlns='urn:other' id='c'><edge/></node>" + pair),
           "<graphml><key id='k'><default><node id='c'/></default></key><graph>" + pair +
               "</graph></graphml>",
           "<graphml xsi:type='t'><graph><data><y:Shape/><node id='c'/></data>" + pair + "</graph></graphml>",
           "<graphml xmlns='http://graphml.graphdrawing.org/xmlns/1.0rc'><graph>" + pair +
               "</graph></graphml>",
       }) {
    BOOST_TEST(links_in("pair.graphml", text) == "0 1\n", text);
    BOOST_TEST(labels_in("pair.graphml") == "a|b|", text);
  }
  check_file_refused("a.graphml", graphml("<node id='a'><graph/></node>"), {"a.graphml:3", "one <graph>"});
}

BOOST_AUTO_TEST_CASE(a_matrix_label_may_hold_any_separator) {
  for (const auto& [text, labels] : {std::pair{",a,\"b;2\"\na,0,1\n\"b;2\",1,0\n", "a|b;2|"},
                                     {",a,b;2\na,0,1\nb;2,1,0\n", "a|b;2|"},
                                     {"\ta\tb;2\na\t0\t1\nb;2\t1\t0\n", "a|b;2|"},
                                     {";a;b,2\na;0;1\nb,2;1;0\n", "a|b,2|"},
                                     {"a,0,1\n\"b\t2\",1,0\n", "a|b\t2|"},
                                     {"a,0,1\r\n\"b\"\";\r\n;2\",1,0\r\n", "a|b\";\n;2|"}}) {
    BOOST_TEST(links_in("pair.csv", text) == "0 1\n", text);
    BOOST_TEST(labels_in("pair.csv") == labels);
  }
  check_file_refused("a.csv", "\"a\n1\",0,1\n\"b\n2\",1,7\n", {"a.csv:3", "\"7\""});
}

BOOST_AUTO_TEST_CASE(a_pair_has_as_many_links_as_its_more_frequent_direction) {
  BOOST_TEST(links_in("a.edges", "0 1\n1 0\n1 0\n1 2\n1 2\n1 2\n2 1\n") == "0 1\n0 1\n1 2\n1 2\n1 2\n");
  BOOST_TEST(links_in("a.dot", "graph { a -- b; a -- b; b -- a }") == "0 1\n0 1\n");
  BOOST_TEST(links_in("a.dot", "strict graph { a -- b; a -- b }") == "0 1\n");
  const std::string edge = "<edge source='a' target='b'/>";
  BOOST_TEST(links_in("a.graphml", graphml("<node id='a'/><node id='b'/>" + edge + edge)) == "0 1\n0 1\n");

  // A ring of four in which two opposite links are tripled is best cut at the other two.
  bench::write_file("ring.edges", "0 1\n0 1\n0 1\n1 2\n1 2\n2 3\n2 3\n2 3\n3 0\n");
  const bench::Outcome ring = bench::lightloom("topology ring.edges --json");
  BOOST_TEST(ring.number("links") == 9);
  BOOST_TEST(ring.number("parallel_links") == 5);
  BOOST_TEST(ring.number("degree") == 5);
  BOOST_TEST(ring.number("diameter") == 2);
  BOOST_TEST(ring.number("bisection") == 3);
}

BOOST_AUTO_TEST_CASE(self_loops_are_skipped_with_a_warning) {
  const auto check = [](const std::string& name, std::string_view content, std::string_view warning) {
    bench::write_file(name, content);
    const bench::Outcome outcome = bench::lightloom("topology --json " + name);
    BOOST_TEST(outcome.number("links") == 1);
    BOOST_TEST(outcome.warns(warning), outcome.out);
    BOOST_TEST(bench::run_verified("fabric.kind=packet fabric.topology=" + name).warns(warning));
    BOOST_TEST(bench::lightloom("synth mesh:2 --radix 2 --json " + name).warns(warning));
  };
  check("a.edges", "0 1\n\n1 1\n0 0\n", "a.edges:3: the self-loop at node 1 and 1 more are skipped");
  check("a.csv", "0,1\n1,1\n", "a.csv:2: the self-loop at node 1 is skipped");
  check("a.dot", "graph { a -- b -- b }", "the self-loop at node b");
}

BOOST_AUTO_TEST_CASE(a_third_column_is_a_length_unless_its_heading_says_otherwise) {
  BOOST_TEST(links_in("a.edges", "0 1 7\n2 1\n") == "source target length_m\n0 1 7\n1 2\n");
  BOOST_TEST(bench::lightloom("topology a.edges --json").warns("read as a length in metres"));
  BOOST_TEST(links_in("a.edges", "From,To,Length (km)\n0,1,1.5\n") == "source target length_m\n0 1 1500\n");
  BOOST_TEST(links_in("a.edges", "a b delay_us\n0 1 2\n1 0\n") == "source target latency_ns\n0 1 2000\n");
  check_file_refused("a.edges", "0 1 7\n1 0 8\n", {"a.edges:1", "another length"});
  check_file_refused("a.edges", "0 1 7\n1 2 far\n", {"a.edges:2", "\"far\""});
  check_file_refused("a.edges", "0 1 -7\n", {"a.edges:1", "from 0 to"});
}

BOOST_AUTO_TEST_CASE(an_attribute_counts_only_when_it_is_named) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.edges", "0 1 {'weight': 9, 'span': 2}\n1 2 {\"span\": 3}\n"},
      {"a.dot", "graph { edge [span=3]; a -- b [weight=9, span=2]; b -- c }"},
      {"a.graphml",
       "<graphml><key id='k' for='node' attr.name='span'/><key id='s' for='edge' "
       "attr.name='span'><default>3</default>"
       "</key><graph><node id='a'/><node id='b'/><node id='c'/><edge source='a' target='b'><data "
       "key='k'>9</data>"
       "<data key='s'> 2 </data></edge><edge source='b' target='c'/></graph></graphml>"}};
  for (const auto& [name, content] : files) {
    BOOST_TEST(links_in(name, content) == "0 1\n1 2\n");
    BOOST_TEST(bench::lightloom("topology --link-attribute span --link-unit km --edges out.edges " + name)
                   .exit_status == 0);
    BOOST_TEST(bench::read_file("out.edges") == "source target length_m\n0 1 2000\n1 2 3000\n");
    bench::check_refused("topology --link-attribute spam " + name, {name, "no link has", "spam"});
  }
  bench::check_refused("topology mesh:4 --link-attribute span", {"no attributes"});
}

BOOST_AUTO_TEST_CASE(anynet_files_keep_their_node_numbers_and_latencies) {
  bench::write_file("a.anynet",
                    "// Two leaves\r\nRouter 1  node 0 router 2 7\r\n\r\nrouter 0 node 2 5 node 1 router "
                    "2\nrouter 2 router 1 3");
  const auto net = lightloom::scenario::load_topology(bench::scratch() / "a.anynet");
  using Numbers = std::vector<std::uint32_t>;
  BOOST_TEST(net.processors == Numbers({2, 1, 0}));
  BOOST_TEST(net.processor_routers() == Numbers({1, 0, 0}));
  BOOST_TEST(net.host_cycles == Numbers({1, 1, 5}));
  BOOST_TEST_REQUIRE(net.links.size() == 2U);
  BOOST_TEST((net.link_properties[1].cycles == std::array{7U, 3U}));

  check_file_refused("a.anynet", "router 0 node 0\nrouter 1 node 0\n",
                     {"a.anynet:2", "both router 0 and router 1"});
  check_file_refused("a.anynet", "node 0 node 1\n", {"a.anynet:1", "another node"});
  check_file_refused("a.anynet", "router 0 node 0 node 2\n", {"no node 1"});
  check_file_refused("a.anynet", "router 0 node 0 ruoter 1\n", {"a.anynet:1", "ruoter"});
  check_file_refused("a.anynet", "router 0 node 0 router\n", {"a.anynet:1", "no number"});
  check_file_refused("a.anynet", "router 0 node 0 router 1 0\n", {"a.anynet:1", "whole number from 1"});
}

BOOST_AUTO_TEST_CASE(a_spreadsheet_error_is_not_a_comment) {
  check_file_refused("a.edges", "0 1\n#REF! 2\n", {"a.edges:2", "#REF!"});
  check_file_refused("a.edges", "#REF! 2 5\n0 1 5\n", {"a.edges:1", "#REF!"});
  check_file_refused("a.edges", "0 1 5\n1 2 #N/A\n", {"a.edges:2", "#N/A"});
  check_file_refused("a.anynet", "router 0 node 0 router 1 #VALUE!\n", {"a.anynet:1", "#value!"});
}

BOOST_AUTO_TEST_CASE(crossbars_and_leaf_spines_are_measured_and_drawn) {
  const bench::Outcome crossbar = bench::lightloom("topology crossbar:100 --json --svg a.svg");
  BOOST_TEST(crossbar.number("nodes") == 1);
  BOOST_TEST(crossbar.number("processors") == 100);
  BOOST_TEST(bench::read_file("a.svg").find(">99<") != std::string::npos);
  const bench::Outcome leaves =
      bench::lightloom("topology leaf-spine:6x3x4 --json --svg a.svg --edges a.edges");
  BOOST_TEST(leaves.number("nodes") == 9);
  BOOST_TEST(leaves.number("processors") == 24);
  BOOST_TEST(leaves.number("links") == 18);
  BOOST_TEST(leaves.number("diameter") == 2);
  BOOST_TEST(leaves.number("bisection") == 9);
  bench::check_refused("topology leaf-spine:4x4", {"leaf-spine:8x4x8"});
  bench::check_refused("topology crossbar:2000000", {"limit"});
}

BOOST_AUTO_TEST_CASE(an_error_names_its_file_and_line) {
  check_file_refused("a.edges", "0 l\n1 2\n", {"a.edges:1", "\"l\""});
  check_file_refused("a.edges", "0 1\n1 -2\n", {"a.edges:2", "\"-2\""});
  check_file_refused("a.edges", "0 1\n1 4000000000\n", {"a.edges:2", "1048575"});
  check_file_refused("a.edges", "0 1 7 8\n", {"a.edges:1", "two node numbers"});
  check_file_refused("a.edges", "", {"a.edges", "no links"});
  check_file_refused("a.csv", "0,1,0\n1,0,1\n0,0,0\n", {"a.csv:2", "asymmetric", "row 1, column 2"});
  check_file_refused("a.csv", "0,2\n2,0\n", {"a.csv:1", "\"2\"", "0 or 1"});
  check_file_refused("a.csv", "0,1,0\n1,0\n0,0,0\n", {"a.csv:2", "2 values"});
  check_file_refused("a.csv", "0,1\n1,2\n2,0\n", {"square", ".edges"});
  check_file_refused("a.csv", ",a,b\nb,0,1\na,1,0\n", {"a.csv:2", "same order"});
  check_file_refused("a.dot", "graph {\na -- b\nb -> c }", {"a.dot", "line 3"});
  check_file_refused("a.graphml", graphml("<node id='a'/>\n<edge source='a' target='b'/>"),
                     {"a.graphml:4", "\"b\""});
  check_file_refused("a.graphml", graphml("<node id='a'>"), {"a.graphml:3", "not XML"});
  bench::check_refused("topology absent.edges", {"absent.edges"});
}

BOOST_AUTO_TEST_CASE(a_disconnected_graph_is_measured_but_not_simulated) {
  namespace scenario = lightloom::scenario;
  bench::write_file("apart.edges", "0 1\n2 3\n");
  const bench::Outcome outcome = bench::lightloom("topology apart.edges --json");
  BOOST_TEST(!outcome.flag("connected"));
  BOOST_TEST(outcome.number("bisection") == 0);

  bench::write_file("apart.toml", "fabric.topology = 'apart.edges'\n");
  const std::vector<std::string> arguments{bench::scratch() / "apart.toml"};
  scenario::Scenario given(scenario::Settings::from_arguments(arguments));
  const scenario::Key key{"fabric.topology", scenario::KeyType::text};
  BOOST_CHECK_EXCEPTION(load_topology(given, key, given.text(key)), std::invalid_argument,
                        [](const auto& error) {
                          return std::string(error.what())
                              .ends_with(
                                  "fabric.topology = apart.edges: apart.edges is disconnected: no path leads "
                                  "from node 0 to node 2");
                        });
}

BOOST_AUTO_TEST_CASE(a_drawing_has_every_link_and_keeps_names_as_text) {
  bench::write_file(
      "odd.graphml",
      graphml(
          "<node id='a&amp;lt;\"'/><node id='\\N&lt;b>'/><edge source='a&amp;lt;\"' target='\\N&lt;b>'/>"));
  BOOST_TEST(bench::lightloom("topology odd.graphml --svg odd.svg").exit_status == 0);
  BOOST_TEST(bench::read_file("odd.svg").find(">a&amp;lt;&quot;<") != std::string::npos);
  BOOST_TEST(bench::read_file("odd.svg").find(">\\N&lt;b&gt;<") != std::string::npos);

  for (const std::string name : {"torus:4x3", "dragonfly-plus:4", "dragonfly:1x3x1"}) {
    const double links = bench::lightloom("topology --json --svg out.svg " + name).number("links");
    const std::string svg = bench::read_file("out.svg");
    double drawn = 0;
    for (std::size_t at = 0; (at = svg.find("class=\"edge\"", at + 1)) != std::string::npos;) ++drawn;
    BOOST_TEST(drawn == links);
  }
  bench::check_refused("topology odd.graphml --svg odd.graphml", {"input"});
  bench::check_refused("topology hypercube:13 --svg big.svg", {"--svg", "limits"});
  BOOST_TEST(!exists(bench::scratch() / "big.svg"));
}

BOOST_AUTO_TEST_SUITE_END()
