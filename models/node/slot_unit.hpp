#pragma once

#include <cstdint>
#include <vector>

#include "lightloom/kernels/hal/slot_table.hpp"
#include "lightloom/models/node/interface_bus.hpp"
#include "lightloom/models/node/slot_clock.hpp"

namespace lightloom::node {

/// The part of a NIC that sends and receives the frames of a fixed schedule, either under processor control
/// or autonomously from a slot table.
class SlotUnit {
 public:
  /// `cycle` is the processor's clock period, which is the unit of the `slot_window` register.
  SlotUnit(InterfaceBus& bus, SlotClock& clock, core::Time cycle);

  std::uint32_t read(hal::Register source);
  void write(hal::Register target, std::uint32_t value);
  /// Does not withdraw the node's ready signal, because one node cannot stop the shared slot clock.
  void reset();

  void slot_began();
  void receive(core::PacketPtr frame);

 private:
  void control(std::uint32_t command);
  void stage(std::uint32_t high);
  void send(std::uint32_t channel, std::uint32_t tag);
  void listen(std::uint32_t channel);
  void take(std::uint32_t label);
  /// Counts a bad frame. Returns false if the selected context does not report errors.
  bool passes_error_to_kernel(std::uint32_t error, core::NodeId source);
  core::SlotRef slot() const { return {slot_, clock_.start_of(slot_) + clock_.timing().work}; }
  /// Reports a fault and returns false if the command misses its slot or names a channel that does not exist.
  bool can_use(std::uint32_t channel, const char* verb);

  void continue_table();
  bool run_step(const hal::Step& step);

  InterfaceBus& bus_;
  SlotClock& clock_;
  core::Time cycle_;
  core::PacketPtr staged_;
  core::PacketPtr taken_;
  std::vector<core::PacketPtr> arrived_;
  std::uint32_t slot_ = 0;
  std::uint32_t word_bytes_ = 8;
  std::uint32_t data_low_ = 0;
  std::uint32_t label_ = 0;
  std::uint32_t words_read_ = 0;
  std::uint32_t table_address_ = 0;
  std::uint32_t table_steps_ = 0;
  std::uint32_t cells_address_ = 0;
  std::uint32_t bad_frames_ = 0;
  bool ready_ = false;
  bool running_table_ = false;
  bool in_slot_ = false;
};

}  // namespace lightloom::node
