#pragma once

#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "lightloom/models/adapters/phases.hpp"
#include "lightloom/models/node/dma.hpp"

namespace lightloom::adapters {

/// A network interface's way to memory over a socket, one burst at a time and in order. The interface expects
/// memory to answer at once, so it reads from a buffer that `fetch` has filled, and its writes are posted.
class DmaEngine final : public node::Dma, public tlm::tlm_bw_transport_if<>, tlm::tlm_mm_interface {
 public:
  /// `fault` is told of a burst that failed.
  DmaEngine(EventQueue& events, ForwardPort& port, std::uint64_t base, unsigned burst_bytes,
            std::function<void(const std::string&)> fault);

  /// Copies memory to the buffer, and then calls `done` from the event queue.
  void fetch(std::uint64_t address, std::uint64_t bytes, std::function<void(bool fetched)> done);
  /// Calls `done` from the event queue when all that was asked before has reached memory.
  void fence(EventQueue::Action done);

  bool read(std::uint64_t address, std::span<std::byte> into) override;
  bool write(std::uint64_t address, std::span<const std::byte> from) override;

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    return requester_.nb_transport_bw(payload, phase, delay);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

 private:
  static constexpr std::uint64_t page_bytes = 4096;

  struct Transfer {
    std::uint64_t address;
    std::uint64_t bytes;
    std::vector<std::byte> written;  ///< Empty for a read.
    std::function<void(bool)> done;
    std::uint64_t moved = 0;
  };
  struct Burst : Payload {
    std::vector<std::byte> data;
  };

  void enqueue(Transfer transfer);
  void next_burst();
  void burst_ended(Burst& burst);
  void end_transfer(bool succeeded);
  void keep(std::uint64_t address, std::span<const std::byte> data);
  void free(Payload* payload) override;

  EventQueue& events_;
  ForwardPort& port_;
  Requester requester_;
  std::uint64_t base_;
  unsigned burst_bytes_;
  std::function<void(const std::string&)> fault_;
  std::deque<Transfer> transfers_;
  std::unordered_map<std::uint64_t, std::array<std::byte, page_bytes>> pages_;
  std::deque<Burst> bursts_;  ///< A target may hold on to one after it has answered.
  std::vector<Burst*> spare_;
};

}  // namespace lightloom::adapters
