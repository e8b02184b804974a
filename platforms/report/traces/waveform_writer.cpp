#include "lightloom/platforms/report/traces/waveform_writer.hpp"

#include <algorithm>
#include <bit>
#include <systemc>
#include <utility>

#include <fmt/core.h>

#include "lightloom/kernels/hal/port.hpp"
#include "lightloom/models/core/time_scale.hpp"

namespace lightloom::report {
namespace {

/// The names and widths of a place's signals, in the order of WaveformWriter::Field.
constexpr std::array<std::pair<std::string_view, unsigned>, 9> place_signals{{{"cpu_busy", 1},
                                                                              {"task", 64},
                                                                              {"nic_irq", 1},
                                                                              {"alarm_irq", 1},
                                                                              {"user_irqs", 32},
                                                                              {"received", 32},
                                                                              {"from", 32},
                                                                              {"tag", 32},
                                                                              {"value", 64}}};
constexpr std::size_t slot_signal = 0;

}  // namespace

WaveformWriter::WaveformWriter(std::ostream& out, core::NodeId places)
    : out_(out), places_(std::min<std::size_t>(places, max_places)) {
  declare_signals();
}

WaveformWriter::WaveformWriter(std::filesystem::path file, core::NodeId places)
    : own_file_(file.replace_extension(".vcd")),
      out_(own_file_),
      places_(std::min<std::size_t>(places, max_places)) {
  declare_signals();
}

WaveformWriter::~WaveformWriter() {
  if (own_file_.is_open()) write_the_rest();
}

void WaveformWriter::write_the_rest() {
  update_time();
  end_time_step();
  if (std::exchange(written_time_, time_) != time_) text_ += "\n#" + std::to_string(time_) + "\n";
  out_ << std::exchange(text_, {});
}

std::size_t WaveformWriter::index_of(std::size_t place, Field field) {
  return slot_signal + 1 + place * place_signals.size() + static_cast<std::size_t>(field);
}

void WaveformWriter::declare_signals() {
  text_ = "$version\n Lightloom\n$end\n\n$timescale\n 1 ps\n$end\n\n$scope module SystemC $end\n";
  declare("slot", 32);
  for (std::size_t place = 0; place < places_; ++place) {
    text_ += fmt::format("$scope module node_{} $end\n", place);
    for (const auto& [name, bits] : place_signals) declare(name, bits);
    text_ += "$upscope $end\n";
  }
  text_ += "$upscope $end\n$enddefinitions $end\n";
}

void WaveformWriter::declare(std::string_view name, unsigned bits) {
  constexpr std::size_t letters = 26;
  Signal signal{.bits = bits};
  for (std::size_t rest = signals_.size(), digit = signal.code.size(); digit-- > 0; rest /= letters)
    signal.code[digit] = static_cast<char>('a' + rest % letters);
  signals_.push_back(signal);
  text_ += fmt::format("$var wire {:4}  {}  {}{}  $end\n", bits,
                       std::string_view(signal.code.data(), signal.code.size()), name,
                       bits > 1 ? fmt::format(" [{}:0]", bits - 1) : "");
}

void WaveformWriter::update_time() {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  if (std::exchange(ticks_, now.value()) == now.value()) return;
  const core::Time time = core::from_sc_time(now);
  if (time == time_) return;
  end_time_step();
  time_ = time;
}

void WaveformWriter::set(std::size_t index, std::uint64_t value) {
  Signal& signal = signals_[index];
  if (signal.value == signal.written && value != signal.written) changed_.push_back(index);
  signal.value = value;
}

void WaveformWriter::end_time_step() {
  if (written_time_ == core::never) {
    written_time_ = 0;
    text_ += "\n#0\n$dumpvars\n";
    for (Signal& signal : signals_) write_value(signal);
    text_ += "$end\n";
  }
  std::ranges::sort(changed_);
  for (const std::size_t index : changed_) {
    if (signals_[index].value == signals_[index].written) continue;
    if (std::exchange(written_time_, time_) != time_)
      text_.append("\n#").append(std::to_string(time_)).push_back('\n');
    write_value(signals_[index]);
  }
  changed_.clear();
  constexpr std::size_t block_bytes = 1 << 16;
  if (text_.size() < block_bytes) return;
  out_ << text_;
  text_.clear();
}

void WaveformWriter::write_value(Signal& signal) {
  signal.written = signal.value;
  std::array<char, 72> line{};
  char* end = line.data();
  if (signal.bits > 1) *end++ = 'b';
  for (auto bit = static_cast<unsigned>(std::bit_width(signal.value | 1U)); bit-- > 0;)
    *end++ = static_cast<char>('0' + (signal.value >> bit & 1U));
  if (signal.bits > 1) *end++ = ' ';
  end = std::ranges::copy(signal.code, end).out;
  *end++ = '\n';
  text_.append(line.data(), static_cast<std::size_t>(end - line.data()));
}

void WaveformWriter::hopped(const core::Hop& hop) {
  update_time();
  set(slot_signal, static_cast<std::uint32_t>(hop.slot));
  if (hop.to >= places_) return;
  const std::size_t received = index_of(hop.to, Field::received);
  set(received, static_cast<std::uint32_t>(signals_[received].value + 1));
  set(index_of(hop.to, Field::from), static_cast<std::uint32_t>(hop.from));
  set(index_of(hop.to, Field::tag), hop.packet.tag);
  set(index_of(hop.to, Field::value), static_cast<std::uint64_t>(hop.packet.word(0)));
}

void WaveformWriter::task_switched(core::Time /*time*/, core::NodeId node, const char* task) {
  if (node >= places_) return;
  update_time();
  // The first 8 bytes of the name, which a viewer can show as ASCII.
  std::uint64_t name = 0;
  for (const char letter : std::string_view(task != nullptr ? task : "").substr(0, sizeof name))
    name = name << 8 | static_cast<unsigned char>(letter);
  set(index_of(node, Field::cpu_busy), task != nullptr ? 1 : 0);
  set(index_of(node, Field::task), name);
}

void WaveformWriter::interrupts_changed(core::Time /*time*/, core::NodeId node, std::uint32_t lines) {
  if (node >= places_) return;
  update_time();
  set(index_of(node, Field::nic_irq), lines >> hal::nic_line & 1U);
  set(index_of(node, Field::alarm_irq), lines >> hal::alarm_line & 1U);
  set(index_of(node, Field::user_irqs), lines >> hal::first_user_line << hal::first_user_line);
}

}  // namespace lightloom::report
