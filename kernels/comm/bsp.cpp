#include "lightloom/kernels/comm/bsp.hpp"

#include <algorithm>

namespace lightloom::comm {
namespace bsp_vote {

/// Flags that each node contributes at the barrier, to tell the others which kinds of record to expect.
constexpr std::uint8_t batches = 1;
constexpr std::uint8_t gets = 2;

}  // namespace bsp_vote

Bsp::Bsp(rt::Task& task, BspBuffers& buffers) : messenger_(task), buffers_(buffers) {
  step_.began = task.port().now();
}

std::uint32_t Bsp::offset(std::uint32_t index, std::size_t size) {
  // Saturating keeps an overflowed offset outside every area.
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(std::uint64_t{index} * size, 0xffff'ffff));
}

std::uint16_t Bsp::add_area(std::span<std::byte> area) {
  if (area_count_ == max_areas) {
    abort(hal::Abort::too_many_areas);
    return max_areas;
  }
  areas_[area_count_] = area;
  return static_cast<std::uint16_t>(area_count_++);
}

void Bsp::append(BspRecord record, std::span<const std::byte> data) {
  record.bytes = static_cast<std::uint32_t>(data.size());
  if (record.peer >= nodes()) return abort(hal::Abort::no_such_node);
  if (record.stride() > buffers_.outbox.count - outbox_used_) return abort(hal::Abort::outbox_full);

  std::byte* const place = task().memory()[buffers_.outbox].data() + outbox_used_;
  copy(place, std::as_bytes(std::span(&record, 1)));
  copy(place + sizeof record, data);
  // Each node sends to its successor first, so that the nodes do not all target one destination at once.
  const std::uint64_t send_order = (record.peer + nodes() - node() - 1) % nodes();
  task().memory()[buffers_.order][records_++] = send_order << 32 | outbox_used_;
  outbox_used_ += record.stride();
  if (record.kind != BspRecord::Kind::staged) vote_ |= bsp_vote::batches;
  if (record.kind == BspRecord::Kind::get) vote_ |= bsp_vote::gets;
  task().charge(task().costs().call + task().costs().loop);
}

void Bsp::append_range(BspRecord record, std::span<const std::byte> range) {
  const BspRecord::Range data{range.empty() ? 0 : task().memory().offset_of(range.data()),
                              static_cast<std::uint32_t>(range.size())};
  append(record, std::as_bytes(std::span(&data, 1)));
}

void Bsp::copy(std::byte* to, std::span<const std::byte> from) {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
  task().charge(task().costs().loop + hal::Cycles{(from.size() + 3) / 4} * task().costs().move);
}

void Bsp::abort(hal::Abort reason) {
  task().port().write(hal::Register::abort, static_cast<std::uint32_t>(reason));
}

std::uint32_t Bsp::read(hal::Register source) {
  task().charge(task().costs().register_access);
  return task().port().read(source);
}

rt::Routine Bsp::sync(std::uint64_t first_bytes) {
  // The inbox is about to be reused, so even unread messages must have finished arriving.
  co_await await_messages(inbox_messages_);
  step_.entered = task().port().now();
  const std::span<std::byte> inbox = task().memory()[buffers_.inbox];
  co_await exchange(inbox, reader_);
  const std::uint32_t votes = read(hal::Register::votes);

  if ((votes & bsp_vote::batches) == 0) {
    messages_left_ = inbox_messages_;
    std::uint64_t arrived_bytes = 0;
    for (InboxReader ahead = reader_; !ahead.done() && arrived_bytes < first_bytes;
         arrived_bytes += ahead.next().data.size())
      co_await messenger_.await_inbox(ahead.needs());
    step_.streamed_bytes = read(hal::Register::inbox_missing);
  } else {
    co_await messenger_.await_inbox(inbox_messages_);
    messages_left_ = 0;
    if ((votes & bsp_vote::gets) != 0) {
      std::byte* const rest = answer_gets(reader_);
      InboxReader replies;
      co_await exchange({rest, inbox.data() + inbox.size()}, replies);
      co_await messenger_.await_inbox(inbox_messages_);
      apply(replies);
    }
    apply(reader_);
  }

  co_await rt::spend(task());
  step_.resumed = task().port().now();
  if (buffers_.supersteps < buffers_.log.count) {
    task().memory()[buffers_.log][buffers_.supersteps++] = step_;
  } else {
    abort(hal::Abort::log_full);
  }
  step_ = {.began = step_.resumed};
}

rt::Routine Bsp::receive(Message& message) {
  message = {};
  if (messages_left_ == 0) co_return abort(hal::Abort::no_message);
  --messages_left_;
  for (;;) {
    co_await await_messages(std::min(reader_.needs(), inbox_messages_));
    const InboxReader::Entry entry = reader_.next();
    task().charge(hal::Cycles{4} * task().costs().loop);
    if (entry.record.kind != BspRecord::Kind::send) continue;
    message = {entry.record.peer, entry.record.place, entry.data};
    co_return;
  }
}

rt::Routine Bsp::await_messages(std::uint32_t count) {
  co_await rt::spend(task(), task().costs().register_access);
  if (task().port().read(hal::Register::inbox_ready) >= count) co_return;
  const hal::Cycles since = task().port().now();
  co_await messenger_.await_inbox(count);
  step_.waited += task().port().now() - since;
}

rt::Routine Bsp::exchange(std::span<std::byte> inbox, InboxReader& reader) {
  task().charge(hal::Cycles{10} * task().costs().loop);
  co_await messenger_.open_inbox(inbox);
  co_await post_outbox();
  co_await messenger_.exchange(vote_);
  outbox_used_ = records_ = vote_ = 0;

  const std::uint32_t idle_cycles = read(hal::Register::inbox_quiet);
  step_.passed = task().port().now();
  step_.arrived = step_.passed - idle_cycles;
  step_.late_bytes += read(hal::Register::late_bytes);
  step_.received_bytes += read(hal::Register::inbox_bytes);
  inbox_messages_ = read(hal::Register::inbox_messages);
  reader = InboxReader(inbox.data(), inbox_messages_);
}

std::span<std::uint64_t> Bsp::order_outbox() {
  const std::span<std::uint64_t> order = task().memory()[buffers_.order].first(records_);
  hal::Cycles compares = 0;
  std::sort(order.begin(), order.end(), [&compares](std::uint64_t left, std::uint64_t right) {
    ++compares;
    return left < right;
  });
  task().charge(compares * (task().costs().compare + task().costs().move));
  return order;
}

rt::Routine Bsp::post_outbox() {
  const hal::Memory memory = task().memory();
  const std::span<std::uint64_t> order = order_outbox();
  std::byte* batch = memory[buffers_.batches].data();
  std::size_t batch_bytes = 0;
  for (std::size_t index = 0; index < order.size(); ++index) {
    const std::byte* const place = memory[buffers_.outbox].data() + static_cast<std::uint32_t>(order[index]);
    const auto record = load_from<BspRecord>(place);
    task().charge(hal::Cycles{3} * task().costs().loop);
    if (record.kind == BspRecord::Kind::staged) {
      const auto range = load_from<BspRecord::Range>(place + sizeof record);
      const std::span<const std::byte> data = memory[hal::Array<std::byte>{range.address, range.bytes}];
      step_.sent_bytes += range.bytes;
      co_await messenger_.post_to_inbox(record.peer, data, record.place, true);
    } else {
      copy(batch + batch_bytes, {place, record.stride()});
      batch_bytes += record.stride();
    }

    const bool last_for_peer = index + 1 == order.size() || order[index + 1] >> 32 != order[index] >> 32;
    if (!last_for_peer || batch_bytes == 0) continue;
    step_.sent_bytes += static_cast<std::uint32_t>(batch_bytes);
    co_await messenger_.post_to_inbox(record.peer, {batch, batch_bytes}, batch_tag, false);
    batch += batch_bytes;
    batch_bytes = 0;
  }
}

std::byte* Bsp::answer_gets(InboxReader reader) {
  while (!reader.done()) {
    const auto [record, data] = reader.next();
    if (record.kind != BspRecord::Kind::get) continue;
    const auto into = load_from<BspRecord::Range>(data.data());
    append({BspRecord::Kind::reply, 0, record.peer, into.address}, part_of_area(record, into.bytes));
  }
  return reader.position();
}

void Bsp::apply(InboxReader reader) {
  while (!reader.done()) {
    const auto [record, data] = reader.next();
    task().charge(task().costs().call + hal::Cycles{2} * task().costs().loop);
    if (record.kind == BspRecord::Kind::send) {
      ++messages_left_;
    } else if (record.kind == BspRecord::Kind::reply) {
      copy(task().memory()[hal::Array<std::byte>{record.place, record.bytes}].data(), data);
    } else if (record.kind == BspRecord::Kind::put) {
      const std::span<std::byte> target = part_of_area(record, record.bytes);
      copy(target.data(), data.first(target.size()));
    }
  }
}

std::span<std::byte> Bsp::part_of_area(const BspRecord& record, std::uint32_t bytes) {
  if (record.area < area_count_ && std::uint64_t{record.place} + bytes <= areas_[record.area].size())
    return areas_[record.area].subspan(record.place, bytes);
  abort(hal::Abort::outside_area);
  return {};
}

}  // namespace lightloom::comm
