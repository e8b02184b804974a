#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/text/catalogue.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::cli {
namespace {

struct ListOptions {
  std::string topic;
  bool markdown = false;
};

int list_topic(const ListOptions& options, const scenario::Registry& registry) {
  const std::string& topic = options.topic;
  if (options.markdown && topic != "keys") scenario::refuse("--markdown applies only to `list keys`");
  if (topic.empty() || topic == "fabrics") std::cout << report::list_fabrics(registry);
  if (topic.empty() || topic == "workloads") std::cout << report::list_workloads(registry);
  if (topic == "algorithms") std::cout << report::list_algorithms(registry);
  if (topic == "presets") std::cout << report::list_presets();
  if (topic == "keys")
    std::cout << (options.markdown ? report::keys_page(registry) : report::list_keys(registry));
  return exit_ok;
}

}  // namespace

void add_list_command(Commands& all) {
  auto [command, options] =
      all.add("list", "List the available fabrics, workloads, algorithms, keys or presets", list_topic);
  command.add_option("topic", options.topic)
      ->check(CLI::IsMember({"fabrics", "workloads", "algorithms", "keys", "presets"}));
  command.add_flag("--markdown", options.markdown, "Print the keys as Markdown tables");
}

}  // namespace lightloom::cli
