#pragma once

#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "lightloom/models/adapters/phases.hpp"
#include "lightloom/models/node/dma.hpp"

namespace lightloom::adapters {

/// Gives a NIC access to memory through a TLM socket, one burst at a time and in order. The NIC model expects
/// memory to respond immediately, so reads are served from a buffer that `fetch` has filled, and writes are
/// posted.
class DmaEngine final : public node::Dma, public tlm::tlm_bw_transport_if<>, tlm::tlm_mm_interface {
 public:
  /// `fault` is called when a burst fails.
  DmaEngine(EventQueue& events, ForwardPort& port, std::uint64_t base, unsigned burst_bytes,
            std::function<void(const std::string&)> fault);

  /// Prefetches memory into the buffer, then calls `done` from the event queue.
  void fetch(std::uint64_t address, std::uint64_t bytes, std::function<void(bool fetched)> done);
  /// Calls `done` from the event queue once all earlier transfers have completed.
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
    std::vector<std::byte> write_data;  ///< Empty for a read.
    std::function<void(bool)> done;
    std::uint64_t transferred = 0;
  };
  struct Burst : Payload {
    std::vector<std::byte> data;
  };

  void enqueue(Transfer transfer);
  void next_burst();
  void burst_ended(Burst& burst);
  void end_transfer(bool succeeded);
  void copy_to_buffer(std::uint64_t address, std::span<const std::byte> data);
  void free(Payload* payload) override;

  EventQueue& events_;
  ForwardPort& port_;
  Requester requester_;
  std::uint64_t base_;
  unsigned burst_bytes_;
  std::function<void(const std::string&)> fault_;
  std::deque<Transfer> transfers_;
  std::unordered_map<std::uint64_t, std::array<std::byte, page_bytes>> pages_;
  std::deque<Burst> bursts_;  ///< Pooled, because a target may keep a reference after responding.
  std::vector<Burst*> free_bursts_;
};

}  // namespace lightloom::adapters
