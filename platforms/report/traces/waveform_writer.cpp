#include "lightloom/platforms/report/traces/waveform_writer.hpp"

#include <algorithm>
#include <systemc>

#include <fmt/core.h>

#include "lightloom/kernels/hal/port.hpp"

namespace lightloom::report {

WaveformWriter::WaveformWriter(std::filesystem::path file, core::NodeId places)
    : file_(sc_core::sc_create_vcd_trace_file(file.replace_extension().c_str())),
      places_(std::min<std::size_t>(places, max_places)) {
  sc_core::sc_trace(file_, slot_, "slot");
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const std::string scope = fmt::format("node_{}.", index);
    sc_core::sc_trace(file_, places_[index].cpu_busy, scope + "cpu_busy");
    sc_core::sc_trace(file_, places_[index].task, scope + "task");
    sc_core::sc_trace(file_, places_[index].nic_irq, scope + "nic_irq");
    sc_core::sc_trace(file_, places_[index].alarm_irq, scope + "alarm_irq");
    sc_core::sc_trace(file_, places_[index].user_irqs, scope + "user_irqs");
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
  if (node >= places_.size()) return;
  Place& place = places_[node];
  place.cpu_busy = task != nullptr;
  place.task = 0;
  for (const char letter : std::string_view(task != nullptr ? task : "").substr(0, sizeof place.task))
    place.task = place.task << 8 | static_cast<unsigned char>(letter);
}

void WaveformWriter::interrupts_changed(core::Time /*time*/, core::NodeId node, std::uint32_t lines) {
  if (node >= places_.size()) return;
  Place& place = places_[node];
  place.nic_irq = (lines >> hal::nic_line & 1U) != 0;
  place.alarm_irq = (lines >> hal::alarm_line & 1U) != 0;
  place.user_irqs = lines >> hal::first_user_line << hal::first_user_line;
}

}  // namespace lightloom::report
