#include <cstdlib>
#include <regex>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/testbench/models/node/firmware/executive_suite.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

// The same suites run on each port. QEMU shares no exception model or timer with the emulated core.
BOOST_AUTO_TEST_SUITE(ports)

using namespace lightloom;
using namespace lightloom::testbench;

const std::string one_node = "fabric.kind=pops fabric.d=1 fabric.g=1 node.frame_bytes=16384";

std::string transcript_on_node(const std::string& settings, rt::Kernel kernel = nullptr) {
  BareSystem run(settings, kernel);
  std::ostringstream printed;
  debug::simulate_with_console(printed, {&run.system});
  BOOST_TEST_INFO(printed.str());
  run.require_passed();
  return std::regex_replace(printed.str(), std::regex(R"(\[node 0 at [0-9.]+ ns\] )"), "");
}

std::string transcript_on_qemu(const std::string& image) {
  const std::string command = fmt::format(
      "timeout 60 qemu-system-arm -machine mps2-an385 -nodefaults -nic none -display none -icount "
      "shift=5,sleep=off "
      "-chardev file,id=console,path='{}' -semihosting-config enable=on,chardev=console -kernel '{}' "
      "2>/dev/null",
      (scratch() / "qemu.txt").string(), test_image(image));
  BOOST_TEST(std::system(command.c_str()) == 0, command);
  return read_file("qemu.txt");
}

void check_transcript(const std::string& transcript, std::ptrdiff_t checks) {
  BOOST_TEST(transcript.find("FAILED") == std::string::npos, transcript);
  BOOST_TEST(std::ranges::count(transcript, '\n') == checks, transcript);
}

constexpr std::ptrdiff_t executive_checks = 12;

BOOST_AUTO_TEST_CASE(the_executive_passes_natively) {
  check_transcript(transcript_on_node(one_node, check_executive), executive_checks);
}

BOOST_AUTO_TEST_CASE(the_executive_passes_on_a_node_and_on_qemu) {
  const std::string transcript = transcript_on_qemu("executive_suite_mps2");
  check_transcript(transcript, executive_checks);
  BOOST_TEST(transcript_on_node(one_node + as_firmware(test_image("executive_suite"))) == transcript);
}

BOOST_AUTO_TEST_CASE(the_core_and_qemu_agree_on_faults_priorities_and_stacks) {
  const std::string transcript = transcript_on_qemu("architecture_mps2");
  check_transcript(transcript, 22);
  BOOST_TEST(transcript_on_node(one_node + as_firmware(test_image("architecture"))) == transcript);
}

BOOST_AUTO_TEST_SUITE_END()
