#pragma once

#include <array>

#include "lightloom/testbench/models/adapters/random_memory.hpp"

namespace lightloom::testbench {

/// Issues random blocking and non-blocking transactions, and checks each against a shadow memory. Each lane
/// has one outstanding transaction and its own address ranges, so every legal order gives the same result.
class RandomInitiator : public sc_core::sc_module, tlm::tlm_bw_transport_if<>, tlm::tlm_mm_interface {
 public:
  static constexpr unsigned lanes = 6;  ///< The last lane uses the blocking interface.
  static constexpr unsigned area_bytes = 256;

  struct Config {
    unsigned index;
    std::size_t memory_bytes;  ///< Per target. The targets are contiguous from address 0.
    unsigned transactions;     ///< Per interface, blocking and non-blocking.
    bool links_fail;
  };

  tlm::tlm_initiator_socket<64> socket{"socket"};
  unsigned completed = 0;
  unsigned freed = 0;
  unsigned wrong = 0;
  unsigned failed = 0;

  RandomInitiator(const sc_core::sc_module_name& name, const Config& config,
                  std::vector<unsigned char>& shadow)
      : sc_module(name), config_(config), shadow_(shadow), random_(1, "initiator", config.index) {
#if SC_VERSION_MAJOR < 3
    SC_HAS_PROCESS(RandomInitiator);
#endif
    socket.bind(*this);
    for (unsigned lane = 0; lane < lanes; ++lane) lanes_[lane].number = lane;
    SC_THREAD(run_non_blocking);
    SC_THREAD(run_blocking);
  }

 private:
  struct Lane : Payload {
    unsigned number = 0;
    std::vector<unsigned char> data;
    std::vector<unsigned char> enables;
    std::vector<unsigned char> expected;
    bool mapped = true;
  };

  void draw(Lane& lane) {
    const auto length = static_cast<unsigned>(1 + random_.below(random_.below(2) == 0 ? 9 : 199));
    const auto width = static_cast<unsigned>(random_.below(4) == 0 ? 1 + random_.below(length) : length);
    const std::uint64_t address =
        random_.below(shadow_.size() / config_.memory_bytes) * config_.memory_bytes +
        (config_.index * lanes + lane.number) * area_bytes + random_.below(area_bytes - length);
    lane.mapped = random_.below(12) != 0;
    lane.data.resize(length);
    for (unsigned char& byte : lane.data) byte = static_cast<unsigned char>(random_.below(256));
    lane.enables.resize(random_.below(3) == 0 ? 1 + random_.below(length + 3) : 0);
    for (unsigned char& enable : lane.enables) enable = random_.below(2) == 0 ? 0 : 0xff;
    constexpr std::array commands{tlm::TLM_READ_COMMAND, tlm::TLM_WRITE_COMMAND, tlm::TLM_IGNORE_COMMAND};
    Scripted::fill(lane, commands[random_.below(21) / 10], address + (lane.mapped ? 0 : shadow_.size()),
                   lane.data.data(), length);
    lane.set_streaming_width(width);
    lane.set_byte_enable_ptr(lane.enables.empty() ? nullptr : lane.enables.data());
    lane.set_byte_enable_length(static_cast<unsigned>(lane.enables.size()));
    lane.set_mm(this);
    lane.acquire();
    lane.set_auto_extension(new Stamp);

    lane.expected = lane.data;
    for (unsigned index = 0; lane.mapped && index < length; ++index) {
      if (!lane.enables.empty() && lane.enables[index % lane.enables.size()] == 0) continue;
      if (lane.is_read()) lane.expected[index] = shadow_[address + index % width];
      if (lane.is_write()) shadow_[address + index % width] = lane.data[index];
    }
  }

  void check(Lane& lane) {
    ++completed;
    if (lane.mapped && lane.get_response_status() == tlm::TLM_GENERIC_ERROR_RESPONSE) {
      ++failed;
    } else if (lane.get_response_status() !=
                   (lane.mapped ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE) ||
               lane.get_extension<Stamp>()->visits != (lane.mapped ? 1U : 0U) || lane.is_dmi_allowed() ||
               (lane.data != lane.expected && !config_.links_fail)) {
      ++wrong;
    }
  }

  void run_blocking() {
    Lane& lane = lanes_.back();
    sc_core::sc_time offset;
    for (unsigned count = 0; count < config_.transactions; ++count) {
      draw(lane);
      offset += random_delay(random_);
      socket->b_transport(lane, offset);
      check(lane);
      lane.release();
    }
  }

  void run_non_blocking() {
    for (unsigned count = 0; count < config_.transactions; ++count) {
      Lane& lane = lanes_[count % (lanes - 1)];
      while (lane.get_ref_count() > 0 || requesting_ != nullptr) wait(changed_);
      draw(lane);
      requesting_ = &lane;
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay = random_delay(random_);
      if (socket->nb_transport_fw(lane, phase, delay) != tlm::TLM_ACCEPTED) ++wrong;
    }
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (requesting_ == &payload) requesting_ = nullptr;
    changed_.notify(delay);
    if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
    check(static_cast<Lane&>(payload));
    const std::uint64_t choice = random_.below(3);
    if (choice == 0) {
      events_.after(delay + random_delay(random_), [this, &payload] {
        tlm::tlm_phase end = tlm::END_RESP;
        sc_core::sc_time end_delay = random_delay(random_);
        socket->nb_transport_fw(payload, end, end_delay);
        payload.release();
      });
      return tlm::TLM_ACCEPTED;
    }
    payload.release();
    phase = tlm::END_RESP;
    delay += random_delay(random_);
    return choice == 1 ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
  }

  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  void free(Payload* payload) override {
    payload->reset();
    ++freed;
    changed_.notify(sc_core::SC_ZERO_TIME);
  }

  Config config_;
  std::vector<unsigned char>& shadow_;
  core::Random random_;
  adapters::EventQueue events_{"events"};
  std::array<Lane, lanes> lanes_;
  const Payload* requesting_ = nullptr;
  sc_core::sc_event changed_;
};

}  // namespace lightloom::testbench
