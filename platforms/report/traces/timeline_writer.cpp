#include "lightloom/platforms/report/traces/timeline_writer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lightloom::report {
namespace {

std::string timeline_string(std::string_view text) {
  // The JSON report uses this type too, so the template is compiled only once.
  using Json = nlohmann::ordered_json;
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string exact_us(core::Time time) { return fmt::format("{}.{:06}", time / 1'000'000, time % 1'000'000); }

}  // namespace

TimelineWriter::TimelineWriter(std::ostream& out, std::string_view fabric, core::NodeId nodes,
                               core::Time slot_length)
    : out_(out), slot_length_(slot_length), processes_(nodes + 1) {
  out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
  name_process(fabric_index(), fabric, 0);
}

void TimelineWriter::hopped(const core::Hop& hop) {
  if (slot_length_ == 0) return;
  if (hop.slot != slot_) close_slot();
  slot_ = hop.slot;
  ++hops_in_slot_;
}

void TimelineWriter::close_slot() {
  if (hops_in_slot_ == 0) return;
  const core::Time start = epoch_ + slot_ * slot_length_;
  write_slice(fabric_index(), slots, {fmt::format("slot {}", slot_), start}, start + slot_length_,
              fmt::format(R"("hops":{})", std::exchange(hops_in_slot_, 0)));
}

void TimelineWriter::task_switched(core::Time time, core::NodeId node, const char* task) {
  close(node, tasks, processes_[node].task, time);
  if (task != nullptr) processes_[node].task = {task, time};
}

void TimelineWriter::barrier_entered(core::Time time, core::NodeId node, bool /*settled*/) {
  processes_[node].barrier = {"barrier", time};
}

void TimelineWriter::barrier_left(core::Time time, core::NodeId node) {
  close(node, barriers, processes_[node].barrier, time);
}

void TimelineWriter::message_moved(const core::MessageEvent& event) {
  using enum core::MessageEvent::Step;
  if ((event.step == queued || event.step == sent) && in_flight_.is_new(event)) {
    in_flight_.add(event, {event.time, event.source, event.destination, event.bytes, event.tag,
                           std::string(event.name)});
  }
  if (event.step == delivered) write_transfer(in_flight_.take(event), event.time, "delivered");
  if (event.step == dropped) write_transfer(in_flight_.take(event), event.time, "dropped");
}

void TimelineWriter::frame_received(core::Time time, core::NodeId node, const core::Packet& frame) {
  const auto launch = launches_.find(&frame);
  if (!frame.intact() || launch == launches_.end()) return;
  write_transfer({launch->second, frame.source, node, frame.payload.size(), frame.tag}, time, "delivered");
}

void TimelineWriter::finish(const scenario::Result& result) {
  const core::Time end = core::from_ns(result.time_ns);
  close_slot();
  for (core::NodeId node = 0; node < fabric_index(); ++node) {
    close(node, tasks, processes_[node].task, end);
    close(node, barriers, processes_[node].barrier, end);
  }
  in_flight_.for_each(
      [&](const Transfer& transfer) { write_transfer(transfer, std::max(end, transfer.start), "pending"); });
  out_ << "\n]}\n";
}

void TimelineWriter::close(core::NodeId node, Lane lane, std::optional<OpenSlice>& slice, core::Time end) {
  if (slice) write_slice(node, lane, *slice, std::max(end, slice->start));
  slice.reset();
}

void TimelineWriter::name_process(core::NodeId index, std::string_view name, std::uint64_t order) {
  processes_[index].named = true;
  write_event(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", index + 1,
                          timeline_string(name)));
  write_event(fmt::format(R"("ph":"M","name":"process_sort_index","pid":{},"args":{{"sort_index":{}}})",
                          index + 1, order));
}

// Viewers reserve process 0 for the system's idle task.
std::uint64_t TimelineWriter::pid_of(core::NodeId index) {
  if (!processes_[index].named) name_process(index, fmt::format("node {}", index), index + 1);
  return index + 1;
}

// A slice is written as begin and end events, not with a duration. Viewers round to nanoseconds, and rounding
// both a start and a duration could make adjacent slices overlap.
void TimelineWriter::write_slice(core::NodeId index, Lane lane, const OpenSlice& slice, core::Time end,
                                 std::string_view args) {
  constexpr std::array<std::string_view, lanes> names{"slots", "tasks", "barriers"};
  // Thread IDs are unique across processes, as in an operating system.
  const std::uint64_t process = pid_of(index);
  const std::string thread =
      fmt::format(R"("pid":{},"tid":{})", process, process + (lane + 1) * processes_.size());
  std::uint8_t& named = processes_[index].named_lanes;
  if ((named >> lane & 1) == 0) {
    named |= static_cast<std::uint8_t>(1 << lane);
    write_event(
        fmt::format(R"("ph":"M","name":"thread_name",{},"args":{{"name":"{}"}})", thread, names[lane]));
  }
  const std::string common_fields =
      fmt::format(R"("cat":"{}","name":{},{})", names[lane], timeline_string(slice.name), thread);
  write_event(
      fmt::format(R"("ph":"B",{},"ts":{},"args":{{{}}})", common_fields, exact_us(slice.start), args));
  write_event(fmt::format(R"("ph":"E",{},"ts":{})", common_fields, exact_us(end)));
}

// A node's transfers overlap without nesting, so they are asynchronous events. They share a name, which puts
// them on one track.
void TimelineWriter::write_transfer(const Transfer& transfer, core::Time end, std::string_view outcome) {
  const std::string common_fields =
      fmt::format(R"("cat":"transfers","name":"transfer","pid":{0},"tid":{0},"id":"{1:#x}")",
                  pid_of(transfer.source), ++transfers_);
  write_event(fmt::format(
      R"("ph":"b",{},"ts":{},"args":{{"from":{},"to":{},"bytes":{},"tag":{},"outcome":"{}"{}}})",
      common_fields, exact_us(transfer.start), transfer.source, transfer.destination, transfer.bytes,
      transfer.tag, outcome, transfer.name.empty() ? "" : R"(,"id":)" + timeline_string(transfer.name)));
  write_event(fmt::format(R"("ph":"e",{},"ts":{})", common_fields, exact_us(end)));
}

void TimelineWriter::write_event(std::string_view fields) {
  out_ << std::exchange(separator_, ",\n") << '{' << fields << '}';
}

}  // namespace lightloom::report
