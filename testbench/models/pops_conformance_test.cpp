#include "lightloom/testbench/support/conformance.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(pops_reservation, "fabric.kind=pops fabric.d=3 fabric.g=4")
LIGHTLOOM_CONFORMANCE_SUITE(pops_tdma, "fabric.kind=pops fabric.d=3 fabric.g=4 fabric.access=tdma")
LIGHTLOOM_CONFORMANCE_SUITE(pops_tdma_large_groups,
                            "fabric.kind=pops fabric.d=5 fabric.g=2 fabric.access=tdma")
