#pragma once

#include <cstdint>
#include <string>

#include "lightloom/testbench/platforms/robust/value_draws.hpp"

/// Each writes a file for so many nodes in the scratch folder, and gives its path.
namespace lightloom::testbench {

std::string draw_numbers(ValueDraws& draw, std::uint32_t nodes);
std::string draw_destinations(ValueDraws& draw, std::uint32_t nodes);
std::string draw_noxim_table(ValueDraws& draw, std::uint32_t nodes);
/// Either messages.csv, with a message a row, or steps.csv, whose other kinds of row can stall a replay.
std::string draw_replay(ValueDraws& draw, std::uint32_t nodes);

}  // namespace lightloom::testbench
