#pragma once

#include <cstdint>
#include <string>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/testbench/platforms/robust/value_draws.hpp"

/// Each function writes a random input file for `nodes` nodes in the scratch folder, and returns its path.
namespace lightloom::testbench {

std::string draw_numbers(ValueDraws& draw, std::uint32_t nodes);
std::string draw_destinations(ValueDraws& draw, std::uint32_t nodes);
std::string draw_noxim_table(ValueDraws& draw, std::uint32_t nodes);
std::string draw_netrace(ValueDraws& draw, std::uint32_t nodes);
/// Writes a folder, whose ranks compute, exchange messages and join collectives.
std::string draw_chakra(ValueDraws& draw, std::uint32_t nodes);
/// A connected graph with parallel links, as `name` says: drawn.edges or drawn.anynet.
std::string draw_topology(ValueDraws& draw, const std::string& name);
/// Fails, degrades and repairs those of a few low-numbered parts that the fabric has.
std::string draw_failures(ValueDraws& draw, const scenario::FabricDesign& fabric);
/// Writes messages.csv, with one message per row, or steps.csv, whose other row kinds can stall a replay.
std::string draw_replay(ValueDraws& draw, std::uint32_t nodes);

}  // namespace lightloom::testbench
