#include "lightloom/kernels/sum/partial_sums.hpp"

#include <algorithm>

namespace lightloom::sum {

PartialSums::PartialSums(comm::Messenger& messenger, const PortableJob& job)
    : messenger_(messenger),
      sums_(task().memory()[job.sums]),
      incoming_(task().memory()[job.incoming]),
      word_bytes_(job.word_bytes),
      words_(job.sums.count / job.word_bytes) {
  const std::span<const std::int32_t> items = task().memory()[job.items];
  for (std::size_t word = 0; word < words_; ++word) {
    fixed::Wide total = 0;
    for (std::size_t index = word; index < items.size(); index += words_) total += items[index];
    add(word, total);
  }
  task().charge(hal::Cycles{items.size()} * task().costs().move +
                words_ * (2 * cycles_per_word() + task().costs().loop / 2));
}

PartialSums::Part PartialSums::pieces(std::uint32_t peer, std::uint32_t first, std::uint32_t count,
                                      std::uint32_t pieces) const {
  task().charge(task().costs().loop);
  const auto start_of = [this, pieces](std::uint32_t piece) {
    return piece * (words_ / pieces) + std::min(piece, words_ % pieces);
  };
  return {peer, start_of(first), start_of(first + count) - start_of(first)};
}

rt::Routine PartialSums::exchange(Part out, Part in, Take take) {
  task().charge(task().costs().loop);
  if (out.words == 0 && in.words == 0) co_return;
  task().charge(hal::Cycles{2} * task().costs().loop);
  const std::span<std::byte> place = bytes_of(take == Take::add ? incoming_ : sums_, in);
  if (in.words > 0) co_await messenger_.post_receive(in.peer, place);
  if (out.words > 0) co_await messenger_.post_send(out.peer, bytes_of(sums_, out));
  co_await messenger_.flush();
  if (take == Take::store) co_return;
  for (std::size_t word = in.first; word < in.first + in.words; ++word) add(word, load(incoming_, word));
  task().charge(in.words * (task().costs().add + task().costs().loop / 4 + 3 * cycles_per_word()));
}

fixed::Wide PartialSums::load(std::span<const std::byte> row, std::size_t word) const {
  std::uint64_t bits = 0;
  for (const std::byte part : row.subspan(word * word_bytes_, word_bytes_))
    bits = bits >> 8 | std::to_integer<std::uint64_t>(part) << 56;
  return static_cast<fixed::Wide>(bits) >> (64 - 8 * word_bytes_);
}

void PartialSums::add(std::size_t word, fixed::Wide term) {
  fixed::Wide bits = fixed::wrapping_add(load(sums_, word), term);
  for (std::byte& part : sums_.subspan(word * word_bytes_, word_bytes_)) {
    part = static_cast<std::byte>(bits & 0xff);
    bits >>= 8;
  }
}

std::span<std::byte> PartialSums::bytes_of(std::span<std::byte> row, Part part) const {
  return row.subspan(part.first * word_bytes_, part.words * word_bytes_);
}

}  // namespace lightloom::sum
