#include "lightloom/testbench/support/conformance.hpp"

LIGHTLOOM_CONFORMANCE_SUITE(scopin_csma_conformance,
                            "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=3")
LIGHTLOOM_CONFORMANCE_SUITE(scopin_reservation_conformance,
                            "fabric.kind=scopin fabric.cluster_size=8 fabric.rows=1 fabric.cols=4 "
                            "fabric.access=reservation faults.fibres=1-2")
