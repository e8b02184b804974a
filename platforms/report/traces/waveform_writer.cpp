#include "lightloom/platforms/report/traces/waveform_writer.hpp"

#include <algorithm>
#include <systemc>

#include <fmt/core.h>

namespace lightloom::report {

WaveformWriter::WaveformWriter(std::filesystem::path file, core::NodeId places)
    : file_(sc_core::sc_create_vcd_trace_file(file.replace_extension().c_str())),
      places_(std::min<std::size_t>(places, max_places)) {
  sc_core::sc_trace(file_, slot_, "slot");
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const std::string scope = fmt::format("node_{}.", index);
    sc_core::sc_trace(file_, places_[index].cpu_busy, scope + "cpu_busy");
    sc_core::sc_trace(file_, places_[index].received, scope + "received");
    sc_core::sc_trace(file_, places_[index].from, scope + "from");
    sc_core::sc_trace(file_, places_[index].tag, scope + "tag");
    sc_core::sc_trace(file_, places_[index].value, scope + "value");
  }
}

WaveformWriter::~WaveformWriter() { sc_core::sc_close_vcd_trace_file(file_); }

void WaveformWriter::hopped(const core::Hop& hop) {
  slot_ = static_cast<std::uint32_t>(hop.slot);
  if (hop.to >= places_.size()) return;
  Place& place = places_[hop.to];
  ++place.received;
  place.from = static_cast<std::uint32_t>(hop.from);
  place.tag = hop.packet.tag;
  place.value = hop.packet.word(0);
}

void WaveformWriter::task_switched(core::Time /*time*/, core::NodeId node, const char* task) {
  if (node < places_.size()) places_[node].cpu_busy = task != nullptr;
}

}  // namespace lightloom::report
