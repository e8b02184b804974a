#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lightloom/kernels/comm/messenger.hpp"
#include "lightloom/kernels/fixed/format.hpp"

namespace lightloom::sum {

enum class Method : std::uint8_t {
  tree_to_first,  ///< Only node 0 ends with the totals.
  tree,
  ring,
  halving_doubling,
};

/// The job of the sums that use the message service. A row has one word for each word of each problem.
struct PortableJob {
  hal::Array<std::int32_t> items;       ///< This node's rows.
  hal::Array<fixed::Narrowed> results;  ///< One row of totals, or a row of prefix sums for each item.
  hal::Array<std::byte> sums;           ///< One row of `word_bytes` a word.
  hal::Array<std::byte> incoming;       ///< Likewise.
  std::uint32_t word_bytes = 8;         ///< Enough for any partial sum.
  fixed::Format format;
  Method method = Method::tree;  ///< Prefix sums have only one.
};

/// A node's row of partial sums. They are kept as they go on the wire, so a send needs no packing.
class PartialSums {
 public:
  /// Some words of the row, and the node that they go to or come from. With no words, nothing is sent.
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
  std::span<std::byte> bytes() const { return sums_; }
  fixed::Wide operator[](std::size_t word) const { return load(sums_, word); }

  Part whole(std::uint32_t peer) const { return {peer, 0, words_}; }
  /// `count` pieces from piece `first` on, of a row that is cut into `pieces`.
  Part pieces(std::uint32_t peer, std::uint32_t first, std::uint32_t count, std::uint32_t pieces) const;

  /// Sends one part and receives another at once, so a cycle of nodes that all call it cannot deadlock.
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
