#include <lightloom/testbench/support/conformance.hpp>

#include "registry.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(bus, "fabric.kind=bus fabric.stations=5", example::registry())
LIGHTLOOM_CONFORMANCE_SUITE(o1turn, "fabric.kind=packet fabric.topology=mesh:4x3 fabric.routing=o1turn",
                            example::registry())
