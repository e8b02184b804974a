#include "lightloom/models/node/slot_unit.hpp"

#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <fmt/core.h>

namespace lightloom::node {

using hal::Register;

SlotUnit::SlotUnit(InterfaceBus& bus, SlotClock& clock, core::Time cycle)
    : bus_(bus), clock_(clock), cycle_(cycle) {
  clock.attach(bus.node, *this);
}

std::uint32_t SlotUnit::read(Register source) {
  switch (source) {
    case Register::slot:
      return slot_;
    case Register::slot_window:
      return static_cast<std::uint32_t>(
          std::min<core::Time>(clock_.timing().work / cycle_, ~std::uint32_t{0}));
    case Register::bad_frames:
      return bad_frames_;
    case Register::data_low:
      return taken_ ? static_cast<std::uint32_t>(taken_->word(words_read_)) : 0;
    case Register::data_high:
      return taken_ ? static_cast<std::uint32_t>(taken_->word(words_read_++) >> 32) : 0;
    default:
      bus_.misuse(
          fmt::format("read register {:#x}, which cannot be read", static_cast<std::uint32_t>(source)));
      return 0;
  }
}

void SlotUnit::write(Register target, std::uint32_t value) {
  switch (target) {
    case Register::slot_control:
      return control(value);
    case Register::slot:
      slot_ = value;
      in_slot_ = false;
      return clock_.wake(*this, value);
    case Register::word_bytes:
      if (value < 1 || value > 8) return bus_.misuse(fmt::format("set word_bytes to {}, not 1 to 8", value));
      word_bytes_ = value;
      return;
    case Register::data_low:
      data_low_ = value;
      return;
    case Register::data_high:
      return stage(value);
    case Register::label:
      label_ = value;
      return;
    case Register::send:
      return send(value & 0xffff, value >> 16);
    case Register::listen:
      return listen(value);
    case Register::take:
      return take(value);
    case Register::table_address:
      table_address_ = value;
      return;
    case Register::table_steps:
      table_steps_ = value;
      return;
    case Register::cells_address:
      cells_address_ = value;
      return;
    default:
      bus_.misuse(
          fmt::format("wrote register {:#x}, which cannot be written", static_cast<std::uint32_t>(target)));
  }
}

void SlotUnit::reset() {
  clock_.forget(*this);
  staged_.reset();
  taken_.reset();
  arrived_.clear();
  bad_frames_ = slot_ = data_low_ = label_ = words_read_ = table_address_ = table_steps_ = cells_address_ = 0;
  word_bytes_ = 8;
  running_table_ = in_slot_ = false;
}

void SlotUnit::slot_began() {
  in_slot_ = true;
  if (running_table_) {
    continue_table();
  } else {
    bus_.raise(hal::Irq::slot);
  }
}

void SlotUnit::receive(core::PacketPtr frame) {
  // A broadcast has many listeners, but is one message.
  if (frame->intact() && std::exchange(frame->handle, 1) == 0) {
    ++bus_.context.activity.messages.delivered;
    bus_.context.activity.messages.delivered_bytes += frame->payload.size();
    bus_.context.latency.add(bus_.context.now() - frame->injected, frame->delays);
  }
  for (core::Probe* probe : bus_.context.probes) probe->frame_received(bus_.context.now(), bus_.node, *frame);
  arrived_.push_back(std::move(frame));
}

void SlotUnit::control(std::uint32_t command) {
  if (command != hal::slot_control::ready && command != hal::slot_control::run_table) {
    return bus_.misuse(fmt::format("wrote {} to slot_control", command));
  }
  running_table_ = command == hal::slot_control::run_table;
  if (running_table_) continue_table();
  if (!std::exchange(ready_, true)) clock_.node_is_ready();
}

void SlotUnit::stage(std::uint32_t high) {
  if (!staged_) {
    staged_ = bus_.context.packets.make();
    staged_->word_bytes = word_bytes_;
  }
  if (staged_->payload.size() + word_bytes_ > clock_.fabric().payload_bytes()) {
    return bus_.misuse(fmt::format("put more than {} bytes in a slot", clock_.fabric().payload_bytes()));
  }
  staged_->append_word(static_cast<std::int64_t>(std::uint64_t{high} << 32 | data_low_));
}

void SlotUnit::send(std::uint32_t channel, std::uint32_t tag) {
  const core::PacketPtr frame = staged_ ? std::exchange(staged_, {}) : bus_.context.packets.make();
  const bool to_all = channel == hal::all_channels;
  if (!can_use(to_all ? 0 : channel, "sends")) return;
  frame->id = label_;
  frame->tag = tag;
  frame->source = bus_.node;
  frame->injected = bus_.context.now();
  ++bus_.context.activity.messages.created;
  for (core::Probe* probe : bus_.context.probes) probe->frame_sent(slot().launch, *frame);
  const std::uint32_t end = to_all ? clock_.fabric().channels() : channel + 1;
  for (std::uint32_t each = to_all ? 0 : channel; each < end; ++each) {
    clock_.fabric().transmit(bus_.node, each, slot(), frame);
  }
}

void SlotUnit::listen(std::uint32_t channel) {
  if (can_use(channel, "listens")) clock_.fabric().listen(bus_.node, channel, slot());
}

void SlotUnit::take(std::uint32_t label) {
  taken_.reset();
  words_read_ = 0;
  const auto frame = std::ranges::find(arrived_, label, [](const core::PacketPtr& each) { return each->id; });
  if (frame == arrived_.end()) {
    if (passes_error_to_kernel(hal::error::frame_missing, 0)) return;
    const std::string instead = arrived_.empty() ? "nothing arrived"
                                                 : fmt::format("packet {} arrived from node {}",
                                                               arrived_.back()->id, arrived_.back()->source);
    return bus_.context.report(
        core::fault::misdelivery,
        fmt::format("slot {}: node {} expects packet {}, but {}", slot_, bus_.node, label, instead));
  }
  taken_ = std::move(*frame);
  arrived_.erase(frame);
  if (!taken_->intact() && !passes_error_to_kernel(hal::error::frame_corrupt, taken_->source)) {
    bus_.context.report(
        core::fault::corruption,
        fmt::format("slot {}: packet {} from node {} fails its CRC at node {}, and a fixed schedule "
                    "cannot retry",
                    slot_, label, taken_->source, bus_.node));
  }
}

bool SlotUnit::passes_error_to_kernel(std::uint32_t error, core::NodeId source) {
  ++bad_frames_;
  if (bus_.selected.reports_errors()) bus_.raise_error(bus_.selected, error, source);
  return bus_.selected.reports_errors();
}

bool SlotUnit::can_use(std::uint32_t channel, const char* verb) {
  if (!clock_.running()) {
    bus_.misuse(fmt::format("{} before the slot clock has started", verb));
  } else if (channel >= clock_.fabric().channels()) {
    bus_.misuse(fmt::format("{} on channel {}, but there are only {} channels", verb, channel,
                            clock_.fabric().channels()));
  } else if (bus_.context.now() > slot().launch) {
    bus_.context.report(core::fault::missed_deadline,
                        fmt::format("slot {}: node {} {} {} ns late", slot_, bus_.node, verb,
                                    core::to_ns(bus_.context.now() - slot().launch)));
  } else {
    return true;
  }
  return false;
}

void SlotUnit::continue_table() {
  for (; table_steps_ > 0; --table_steps_, table_address_ += sizeof(hal::Step)) {
    hal::Step step;
    const bool fetched = bus_.dma.read(table_address_, std::as_writable_bytes(std::span(&step, 1)));
    if (fetched && (!in_slot_ || step.slot != slot_)) return write(Register::slot, step.slot);
    if (!fetched || !run_step(step)) {
      return bus_.misuse(
          fmt::format("has a table step at {:#x} that is outside its memory or refers to data outside it",
                      table_address_));
    }
  }
  running_table_ = false;
  bus_.raise(hal::Irq::table_done);
}

bool SlotUnit::run_step(const hal::Step& step) {
  const auto address_of = [this](std::uint64_t cell) { return cells_address_ + cell * sizeof(fixed::Wide); };
  boost::container::small_vector<fixed::Wide, 16> buffer(2 * step.words);
  const std::span cells(buffer.data(), step.words);
  const std::span operands(buffer.data() + step.words, step.words);
  if (!bus_.dma.read(address_of(step.cell), std::as_writable_bytes(cells))) return false;
  if (hal::is_local(step.action) &&
      !bus_.dma.read(address_of(step.operand), std::as_writable_bytes(operands))) {
    return false;
  }
  hal::perform(*this, step, cells, operands.data());
  return step.action == hal::Action::send || bus_.dma.write(address_of(step.cell), std::as_bytes(cells));
}

}  // namespace lightloom::node
