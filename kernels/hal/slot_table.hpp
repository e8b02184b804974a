#pragma once

#include <cstdint>
#include <span>

#include "lightloom/kernels/fixed/format.hpp"
#include "lightloom/kernels/hal/registers.hpp"

namespace lightloom::hal {

/// Within a slot, a table lists its takes, then its local steps, then its sends and listens.
enum class Action : std::uint8_t {
  /// Overwrites the cells with the frame labelled `operand`, which arrived before this slot.
  take_store = LIGHTLOOM_ACTION_TAKE_STORE,
  take_add = LIGHTLOOM_ACTION_TAKE_ADD,  ///< Adds the frame labelled `operand` to the cells.
  copy = LIGHTLOOM_ACTION_COPY,          ///< Copies from the cells starting at `operand`.
  add = LIGHTLOOM_ACTION_ADD,            ///< Adds the cells starting at `operand`.
  send = LIGHTLOOM_ACTION_SEND,          ///< Sends the cells on `channel`, labelled `operand` and `tag`.
  listen = LIGHTLOOM_ACTION_LISTEN,      ///< Receives on `channel` in this slot.
};

/// One entry of a node's schedule table. It acts on `words` cells starting at `cell`.
struct Step {
  std::uint32_t slot = 0;
  std::uint32_t cell = 0;
  std::uint32_t operand = 0;
  std::uint16_t tag = 0;
  std::uint16_t channel = 0;
  std::uint16_t words = 0;
  Action action = Action::listen;
  std::uint8_t reserved = 0;  ///< 0 in a stored table. See comm::predecode.
};
static_assert(sizeof(Step) == 20);

constexpr bool is_local(Action action) { return action == Action::copy || action == Action::add; }
constexpr bool adds(Action action) { return action == Action::take_add || action == Action::add; }

/// Executes a step through `bus`, which reads and writes registers. The processor and the offload engine both
/// use this function. `operands` are the source cells of a local step.
template <class Bus>
[[gnu::always_inline]] inline void perform(Bus& bus, const Step& step, std::span<fixed::Wide> cells,
                                           const fixed::Wide* operands) {
  // At -Os, GCC would call the span's iterators instead of inlining them.
  fixed::Wide* cell = cells.data();
  fixed::Wide* const end = cell + cells.size();
  if (step.action == Action::listen) {
    bus.write(Register::listen, step.channel);
  } else if (step.action == Action::send) {
    for (; cell != end; ++cell) {
      const fixed::Wide word = *cell;
      bus.write(Register::data_low, static_cast<std::uint32_t>(word));
      bus.write(Register::data_high, static_cast<std::uint32_t>(word >> 32));
    }
    bus.write(Register::label, step.operand);
    bus.write(Register::send, std::uint32_t{step.tag} << 16 | step.channel);
  } else {
    if (!is_local(step.action)) bus.write(Register::take, step.operand);
    for (; cell != end; ++cell) {
      fixed::Wide word = 0;
      if (is_local(step.action)) {
        word = *operands++;
      } else {
        const std::uint64_t low = bus.read(Register::data_low);
        word = static_cast<fixed::Wide>(std::uint64_t{bus.read(Register::data_high)} << 32 | low);
      }
      *cell = adds(step.action) ? fixed::wrapping_add(*cell, word) : word;
    }
  }
}

}  // namespace lightloom::hal
