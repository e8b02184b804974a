#include "lightloom/testbench/support/conformance.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(highway_conformance, "fabric.kind=highway fabric.nodes=9")
LIGHTLOOM_CONFORMANCE_SUITE(highway_smallest_buffer,
                            "fabric.kind=highway fabric.nodes=6 fabric.buses=2 fabric.packet_bytes=64 "
                            "fabric.buffer_bytes=144 fabric.host_latency_ns=100")
LIGHTLOOM_CONFORMANCE_SUITE(cluster_conformance, "fabric.kind=cluster fabric.nodes=9")
