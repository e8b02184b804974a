#pragma once

#include <string>
#include <vector>

#include <fmt/core.h>

namespace lightloom::testbench {

/// A packet network whose links carry 800 Gb/s, in packets of 4 KiB.
inline std::string packet_800g(const std::string& topology) {
  return fmt::format(
      "fabric.kind=packet fabric.topology={} fabric.flit_bytes=128 fabric.clock_mhz=781.25 "
      "fabric.packet_flits=32 fabric.buffer_flits=64 ",
      topology);
}

/// Every fabric at 16 nodes, with ports of 256 Gb/s or more.
inline std::vector<std::string> fast_fabrics() {
  const std::string optics = "optics.preset=dwdm-ring optics.laser_dbm=auto fabric.kind=";
  return {optics + "pops fabric.d=4 fabric.g=4 fabric.slot_bytes=1024 fabric.pipelined_slots=true ",
          optics + "sparse-torus fabric.side=4 fabric.dims=3 fabric.slot_bytes=1024 ",
          optics + "scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2 fabric.packet_bytes=1024 " +
              "fabric.access=reservation ",
          optics + "highway fabric.nodes=16 fabric.host_gbps=256 fabric.packet_bytes=1024 ",
          packet_800g("torus:4x4"),
          packet_800g("leaf-spine:4x4x4")};
}

inline std::string collective_of(const std::string& kind, const std::string& algorithm, double bytes) {
  return fmt::format(
      "workload.kind=collective workload.collective={} workload.algorithm={} workload.bytes={:.0f} ", kind,
      algorithm, bytes);
}

}  // namespace lightloom::testbench
