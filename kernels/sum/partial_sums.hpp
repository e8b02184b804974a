#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/comm/messenger.hpp"
#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::sum {

enum class Method : std::uint8_t {
  tree_to_first,  ///< Only node 0 receives the totals.
  tree,
  ring,
  halving_doubling,
};

/// The job of the sums that use the message service. A row holds one item's words for every problem.
struct PortableJob {
  hal::Array<std::int32_t> items;       ///< This node's rows.
  hal::Array<fixed::Narrowed> results;  ///< One row of totals, or one row of prefix sums per item.
  hal::Array<std::byte> sums;           ///< One row, with `word_bytes` bytes per word.
  hal::Array<std::byte> incoming;       ///< A receive buffer of the same size as `sums`.
  std::uint32_t word_bytes = 8;         ///< Enough for any partial sum.
  fixed::Format format;
  Method method = Method::tree;  ///< Ignored by prefix sums.
};

/// The cost of unpacking one word from a row of PartialSums, or of packing one.
constexpr hal::Cycles packing_cycles(const hal::CostTable& costs, std::uint32_t word_bytes) {
  return hal::Cycles{costs.loop} * (word_bytes + 3) / 6;
}

/// A node's row of partial sums. They are stored in wire format, so a send needs no packing.
class PartialSums {
 public:
  /// A range of words, and the node that they go to or come from. An empty part is not transferred.
  struct Part {
    std::uint32_t peer = 0;
    std::uint32_t first = 0;
    std::uint32_t words = 0;
  };
  enum class Take : std::uint8_t { add, store };

  /// Starts from the sum of this node's own items.
  PartialSums(comm::Messenger& messenger, const PortableJob& job);

  rt::Task& task() const { return messenger_.task(); }
  std::uint32_t node() const { return messenger_.node(); }
  std::uint32_t nodes() const { return messenger_.nodes(); }
  std::uint32_t words() const { return words_; }
  hal::Cycles cycles_per_word() const { return packing_cycles(task().costs(), word_bytes_); }
  std::span<std::byte> bytes() const { return sums_; }
  fixed::Wide operator[](std::size_t word) const { return load(sums_, word); }

  Part whole(std::uint32_t peer) const { return {peer, 0, words_}; }
  /// Divides the row into `pieces` pieces, and returns `count` of them starting at piece `first`.
  Part pieces(std::uint32_t peer, std::uint32_t first, std::uint32_t count, std::uint32_t pieces) const;

  /// Sends one part and receives another concurrently, so a cycle of exchanging nodes cannot deadlock.
  rt::Routine exchange(Part out, Part in, Take take);

 private:
  fixed::Wide load(std::span<const std::byte> row, std::size_t word) const;
  void add(std::size_t word, fixed::Wide term);
  std::span<std::byte> bytes_of(std::span<std::byte> row, Part part) const;

  comm::Messenger& messenger_;
  std::span<std::byte> sums_;
  std::span<std::byte> incoming_;
  std::uint32_t word_bytes_;
  std::uint32_t words_;
};

}  // namespace lightloom::sum
