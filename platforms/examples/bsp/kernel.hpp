#pragma once

#include <lightloom/kernels/comm/bsp.hpp>
#include <lightloom/kernels/fixed/q.hpp>

namespace dot {

using namespace lightloom;
using Number = fixed::Q<16, 16>;

struct Job {
  comm::BspBuffers bsp;              // The library's memory comes first.
  hal::Array<std::int32_t> pairs;    // This node's rows: x, y, x, y and so on.
  hal::Array<fixed::Wide> partials;  // One for each node.
  fixed::Wide total = 0;
};

rt::Routine kernel(rt::Task& task);

}  // namespace dot
