#include "lightloom/testbench/support/conformance.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(packet_torus_conformance, "fabric.kind=packet fabric.topology=torus:4x3")

LIGHTLOOM_CONFORMANCE_SUITE(
    packet_fat_tree_conformance,
    "fabric.kind=packet fabric.topology=fat-tree:4 fabric.vcs=1 fabric.buffer_flits=2")

LIGHTLOOM_CONFORMANCE_SUITE(packet_reconfiguring_conformance,
                            "fabric.kind=packet fabric.topology=hypercube:4 fabric.radix=4 "
                            "fabric.reconfigure_to=torus:4x4,hypercube:4 fabric.reconfigure_at_ns=40,300 "
                            "fabric.crosspoint_reconfigure_ns=100")
