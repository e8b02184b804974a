#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <utility>

#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/probe.hpp"

namespace lightloom::report {

/// Holds a probe's data for each message in flight, in one FIFO per service, stream and pair of nodes. An
/// event refers to the oldest message of its pair.
template <class Note>
class PairQueues {
 public:
  /// Call this for every `queued` or `sent` event. Returns false for the `sent` event of a message that was
  /// already `queued`.
  bool is_new(const core::MessageEvent& event) {
    Pair& pair = pairs_[key_of(event)];
    if (event.step == core::MessageEvent::Step::queued) {
      ++pair.unsent;
    } else if (pair.unsent > 0) {
      --pair.unsent;
      return false;
    }
    return true;
  }

  void add(const core::MessageEvent& event, Note note) { pairs_[key_of(event)].notes.push(std::move(note)); }
  Note& oldest(const core::MessageEvent& event) { return pairs_.at(key_of(event)).notes.front(); }
  Note take(const core::MessageEvent& event) {
    const auto pair = pairs_.find(key_of(event));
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

  using Key = std::tuple<core::NodeId, core::NodeId, std::uint8_t, std::uint8_t>;

  static Key key_of(const core::MessageEvent& event) {
    return {event.source, event.destination, event.service, event.stream};
  }

  std::map<Key, Pair> pairs_;
};

}  // namespace lightloom::report
