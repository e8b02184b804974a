#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "lightloom/platforms/scenario/fabric_design.hpp"

namespace lightloom::scenario {

inline constexpr std::size_t max_failure_events = 10'000;

std::string_view name_of(core::FailureEvent::Action action);

/// Reads the events in order of time. Refuses a bad line by its file and number. docs/reference/failures.md
/// describes the format.
std::vector<core::FailureEvent> read_failure_script(const std::filesystem::path& file,
                                                    const FabricDesign& fabric);

/// For a FailureTarget: parses a number below `count`. `noun` says what it numbers, as in "node".
std::uint32_t part_number(std::string_view name, std::uint32_t count, std::string_view noun);

/// As `part_number`, for two numbers with a hyphen between them.
std::pair<std::uint32_t, std::uint32_t> part_pair(std::string_view name, std::uint32_t count,
                                                  std::string_view noun);

/// A kind of part that has one number.
FailureTarget numbered_target(std::string kind, std::uint32_t count, std::string noun,
                              core::PartId (*id)(std::uint32_t));

/// The links of a fabric in which every two of `count` nodes have one.
FailureTarget link_target(std::uint32_t count, std::string noun);

/// Refuses an action that does not apply to an electrical part.
void check_electrical_action(core::FailureEvent::Action action);
/// The same target, for parts that carry no light and so cannot be degraded.
FailureTarget without_degrading(FailureTarget target);

}  // namespace lightloom::scenario
