#pragma once

#include <cstddef>
#include <map>
#include <utility>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/probe.hpp"

namespace lightloom::report {

/// Holds a probe's data for each message in flight, in one FIFO per source and destination pair. An event
/// refers to the oldest message of its pair.
template <class Note>
class PairQueues {
 public:
  /// Call this for every `queued` or `sent` event. Returns false for the `sent` event of a message that was
  /// already `queued`.
  bool is_new(const core::MessageEvent& event) {
    Pair& pair = pairs_[{event.source, event.destination}];
    if (event.step == core::MessageEvent::Step::queued) {
      ++pair.unsent;
    } else if (pair.unsent > 0) {
      --pair.unsent;
      return false;
    }
    return true;
  }

  void add(const core::MessageEvent& event, Note note) {
    pairs_[{event.source, event.destination}].notes.push(std::move(note));
  }
  Note& oldest(const core::MessageEvent& event) {
    return pairs_.at({event.source, event.destination}).notes.front();
  }
  Note take(const core::MessageEvent& event) {
    const auto pair = pairs_.find({event.source, event.destination});
    Note note = pair->second.notes.pop();
    if (pair->second.notes.empty()) pairs_.erase(pair);
    return note;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [ends, pair] : pairs_) {
      for (const Note& note : pair.notes) visit(note);
    }
  }

 private:
  struct Pair {
    core::Fifo<Note> notes;
    std::size_t unsent = 0;
  };

  std::map<std::pair<core::NodeId, core::NodeId>, Pair> pairs_;
};

}  // namespace lightloom::report
