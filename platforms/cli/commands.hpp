#pragma once

#include <CLI/App.hpp>

#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_input = 2;

struct Commands {
  CLI::App& app;
  const scenario::Registry& registry;
  int exit_status = exit_ok;

  /// Adds a subcommand. The caller binds its options to `options`, which `run` then receives.
  template <class Options>
  struct Added {
    CLI::App& command;
    Options& options;
  };
  template <class Options>
  Added<Options> add(const std::string& name, const std::string& help,
                     int (*run)(const Options&, const scenario::Registry&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, help);
    command->callback([this, options, run] { exit_status = run(*options, registry); });
    return {*command, *options};
  }
};

/// Adds the subcommand of each file NAME_command.cpp. The build writes this function.
void add_commands(Commands& all);

}  // namespace lightloom::cli
