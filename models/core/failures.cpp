#include "lightloom/models/core/failures.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/timing_wheel.hpp"

namespace lightloom::core {

void Failures::load(std::vector<FailureEvent> events, Time detection) {
  events_ = std::move(events);
  std::ranges::stable_sort(events_, {}, &FailureEvent::time);
  detection_ = detection;
  outcomes_.assign(events_.size(), {});
  histories_.clear();
  for (EventIndex index = 0; index < events_.size(); ++index) {
    const FailureEvent& event = events_[index];
    for (const PartId part : event.parts) {
      std::vector<State>& history = histories_[part];
      State state =
          history.empty() || event.action == FailureEvent::Action::repair ? State() : history.back();
      state.time = event.time;
      if (event.action == FailureEvent::Action::fail && !state.failed_by) state.failed_by = index;
      if (event.action == FailureEvent::Action::degrade) state.loss_db = event.loss_db;
      history.push_back(state);
    }
  }
}

Time Failures::longest_recovery() const {
  Time longest = 0;
  for (EventIndex event = 0; event < events_.size(); ++event)
    longest =
        std::max(longest, std::max(outcomes_[event].last_settled, events_[event].time) - events_[event].time);
  return longest;
}

Failures::Damage Failures::damage_to(PartId part, Time first, Time last) const {
  Damage damage;
  const auto history = histories_.find(part);
  if (history == histories_.end()) return damage;
  auto state = std::ranges::upper_bound(history->second, first, {}, &State::time);
  if (state != history->second.begin()) --state;
  for (; state != history->second.end() && state->time <= last; ++state) {
    if (!damage.failure) damage.failure = state->failed_by;
    damage.loss_db = state->loss_db;
  }
  return damage;
}

Failures::Damage Failures::damage(std::initializer_list<PartId> parts, Time first, Time last) const {
  Damage damage;
  for (const PartId part : parts) damage.add(damage_to(part, first, last));
  return damage;
}

bool Failures::is_known_down(std::initializer_list<PartId> parts) const {
  const Time now = wheel_.now();
  return now >= detection_ && damage(parts, now - detection_, now - detection_).failure;
}

Failures::EventIndex Failures::latest_known_failure() const {
  const auto is_known_failure = [this](const FailureEvent& event) {
    return event.action == FailureEvent::Action::fail && event.time + detection_ <= wheel_.now();
  };
  return static_cast<EventIndex>(events_.rend() -
                                 std::find_if(events_.rbegin(), events_.rend(), is_known_failure) - 1);
}

Time Failures::next_detection() const {
  const auto detected = [this](const FailureEvent& event) { return event.time + detection_; };
  const auto next = std::ranges::upper_bound(events_, wheel_.now(), {}, detected);
  return next == events_.end() ? never : detected(*next);
}

std::string Failures::count_loss(EventIndex event) {
  ++outcomes_[event].lost_packets;
  ++outcomes_[event].unsettled_packets;
  return events_[event].target + " has failed";
}

void Failures::lose(PacketSink& sink, PacketPtr packet, EventIndex event, Time when) {
  unsettled_.emplace(packet->id, event);
  wheel_.at<&Failures::deliver_loss>(std::max({when, wheel_.now(), events_[event].time + detection_}), *this,
                                     reports_.put({&sink, std::move(packet), count_loss(event)}));
}

void Failures::report_no_path(PacketSink& sink, PacketPtr packet, std::string reason) {
  wheel_.at<&Failures::deliver_no_path>(wheel_.now(), *this,
                                        reports_.put({&sink, std::move(packet), std::move(reason)}));
}

void Failures::settle(std::uint64_t packet_id) {
  const auto [first, last] = unsettled_.equal_range(packet_id);
  for (auto loss = first; loss != last; ++loss) {
    --outcomes_[loss->second].unsettled_packets;
    outcomes_[loss->second].last_settled = wheel_.now();
  }
  unsettled_.erase(first, last);
}

void Failures::deliver_loss(std::uint64_t report) {
  Report loss = reports_.take(report);
  loss.sink->lost(std::move(loss.packet), loss.reason);
}

void Failures::deliver_no_path(std::uint64_t report) {
  Report loss = reports_.take(report);
  loss.sink->no_path(std::move(loss.packet), loss.reason);
}

}  // namespace lightloom::core
