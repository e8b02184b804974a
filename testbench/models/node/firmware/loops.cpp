#include "lightloom/testbench/models/node/firmware/loops.hpp"

#include "lightloom/kernels/fixed/q.hpp"

namespace lightloom::testbench {
namespace {

/// The words are both the filter's taps and its signal.
template <class Sum, class Word>
std::int64_t filter(std::span<const Word> words, std::size_t taps) {
  std::int64_t checksum = 0;
  for (std::size_t output = 0; output + taps <= words.size(); ++output) {
    Sum sum = 0;
    for (std::size_t tap = 0; tap < taps; ++tap) sum += Sum{words[tap]} * words[output + tap];
    checksum += sum;
  }
  return checksum;
}

template <class Number, class Word>
std::int64_t filter_rounded(std::span<const Word> words, std::size_t taps) {
  std::int64_t checksum = 0;
  for (std::size_t output = 0; output + taps <= words.size(); ++output) {
    fixed::Accumulator<Number> sum;
    for (std::size_t tap = 0; tap < taps; ++tap)
      sum.add_product(Number::from_raw(words[tap]), Number::from_raw(words[output + tap]));
    checksum += sum.wide();
  }
  return checksum;
}

}  // namespace

rt::Routine run_loop(rt::Task& task) {
  using Q15 = fixed::Q<1, 15>;
  using Q16 = fixed::Q<16, 16>;
  auto& job = task.memory().job<LoopJob>();
  const std::span<const std::int16_t> short_words = job.short_words;
  const std::span<const std::int32_t> long_words = job.long_words;
  const hal::CostTable& costs = task.costs();
  const std::size_t outputs = LoopJob::samples - job.taps + 1;
  const hal::Cycles turns = outputs * job.taps;
  switch (job.loop) {
    case LoopJob::Loop::fir:
      job.checksum = filter<std::int32_t>(short_words, job.taps);
      task.charge(turns * costs.multiply_accumulate);
      break;
    case LoopJob::Loop::wide_fir:
      job.checksum = filter<std::int64_t>(long_words, job.taps);
      task.charge(turns * costs.wide_multiply_accumulate);
      break;
    case LoopJob::Loop::rounded_q15_fir:
      job.checksum = filter_rounded<Q15>(short_words, job.taps);
      task.charge(turns * costs.add_product<Q15>());
      break;
    case LoopJob::Loop::rounded_q16_dot_product:
      job.checksum = filter_rounded<Q16>(long_words, job.taps);
      task.charge(turns * costs.add_product<Q16>());
  }
  task.charge(outputs * costs.add);
  co_return;
}

}  // namespace lightloom::testbench
