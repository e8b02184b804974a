#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(bad_files)

using namespace lightloom::testbench;

/// A command that reads the file `{}`, and the extension that the file must have.
struct FileArgument {
  std::string command;
  std::string extension;
};

std::vector<FileArgument> file_arguments() {
  const std::string pops = "run fabric.kind=pops fabric.d=2 fabric.g=2 ";
  return {
      {"run {}", ".toml"},
      {"budget {}", ".toml"},
      {"compare {}", ".toml"},
      {"tables {}", ".toml"},
      {"sweep {} --vary seed=1,2 --out points", ".toml"},
      {pops + "workload.input={}", ".csv"},
      {pops + "workload.kind=permute workload.input={}", ".csv"},
      {pops + "workload.kind=permute workload.payload={}", ".csv"},
      {pops + "node.cpu=cortex-m3 node.firmware={}", ".elf"},
      {"run fabric.kind=packet fabric.topology={}", ".edges"},
      {"run fabric.kind=packet fabric.topology=mesh:4 fabric.reconfigure_at_ns=1 fabric.reconfigure_to={}",
       ".csv"},
      {pops + "workload.kind=replay workload.input={}", ".csv"},
      {pops + "workload.kind=replay workload.input_format=noxim workload.input={}", ".txt"},
      {pops + "workload.kind=replay workload.input_format=netrace workload.input={}", ".tra"},
      {pops + "workload.kind=replay workload.input_format=netrace workload.input={}", ".tra.bz2"},
      {pops + "workload.kind=replay workload.input_format=chakra workload.input=given", ".0.et"},
      {pops + "workload.kind=collective workload.placement={}", ".csv"},
      {pops + "faults.script={}", ".csv"},
      {"topology {}", ".anynet"},
      {"topology {}", ".graphml"},
      {"synth mesh:4 {} --radix 4", ".dot"}};
}

/// Checks that every command refuses the file that `make` creates.
void check_each_refuses(void (*make)(const std::string& name), bool names_the_file = true) {
  for (const auto& [command, extension] : file_arguments()) {
    const std::string name = "given" + extension;
    std::filesystem::remove_all(scratch() / name);
    make(name);
    const ConfinedOutcome outcome =
        ConfinedRun(fmt::format(fmt::runtime(command), name), {.cpu_seconds = 10}).wait();
    if (outcome.says("built without Unicorn")) continue;
    BOOST_TEST_CONTEXT(command << " says: " << outcome.err) {
      BOOST_TEST((outcome.exited_normally() && outcome.exit_status == 2 && outcome.out.empty()));
      // An empty scenario is valid TOML that lacks a required key.
      BOOST_TEST(outcome.says(names_the_file || extension != ".toml" ? name : "fabric.kind is missing"));
    }
  }
}

std::string noise(unsigned min_byte) {
  lightloom::core::Random random(1, "noise");
  std::string bytes(4096, ' ');
  for (char& byte : bytes) byte = static_cast<char>(min_byte + random.below(256 - min_byte));
  return bytes;
}

BOOST_AUTO_TEST_CASE(an_empty_file) {
  check_each_refuses([](const std::string& name) { write_file(name, ""); }, false);
}

BOOST_AUTO_TEST_CASE(a_binary_file) {
  check_each_refuses([](const std::string& name) { write_file(name, noise(0)); });
}

BOOST_AUTO_TEST_CASE(a_binary_file_without_a_zero_byte) {
  check_each_refuses([](const std::string& name) { write_file(name, noise(1)); });
}

BOOST_AUTO_TEST_CASE(a_directory) {
  check_each_refuses([](const std::string& name) { std::filesystem::create_directory(scratch() / name); });
}

BOOST_AUTO_TEST_CASE(a_link_to_itself) {
  check_each_refuses(
      [](const std::string& name) { std::filesystem::create_symlink(name, scratch() / name); });
}

BOOST_AUTO_TEST_CASE(a_file_of_four_gigabytes) {
  check_each_refuses([](const std::string& name) {
    write_file(name, "");
    std::filesystem::resize_file(scratch() / name, std::uintmax_t{1} << 32);
  });
}

std::string repeated(std::string_view part, int times) {
  std::string text;
  for (int index = 0; index < times; ++index) text += fmt::format(fmt::runtime(part), index);
  return text;
}

BOOST_AUTO_TEST_CASE(a_scenario_that_is_too_deep_or_too_wide) {
  for (const auto& [text, words] : {std::pair{repeated("a.", 200'000) + "a = 1", "10000 dots"},
                                    {"[" + repeated("a.", 9'999) + "a]", "200 characters"},
                                    {std::string(1'000'000, 'a') + " = 1", "200 characters"},
                                    {"a = " + repeated("[", 100'000), "nested"},
                                    {"[optics.losses]\n" + repeated("a{} = 0\n", 2001), "2000 keys"}}) {
    write_file("s.toml", text);
    check_refused("run s.toml", {"s.toml", words});
  }
  check_refused("run a={" + repeated("a.", 60'000) + "a=1}", {"10000 dots"});
}

BOOST_AUTO_TEST_CASE(every_file_key_is_tried) {
  std::string commands = "workload.output={} node.firmware={}";
  for (const FileArgument& argument : file_arguments()) commands += " " + argument.command;
  for (const lightloom::scenario::Key& key : lightloom::systems::built_in_registry().all_keys()) {
    if (key.type == lightloom::scenario::KeyType::file)
      BOOST_TEST(commands.find(std::string(key.name) + "={}") != std::string::npos, key.name);
  }
}

BOOST_AUTO_TEST_SUITE_END()
