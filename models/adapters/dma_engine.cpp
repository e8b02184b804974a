#include "lightloom/models/adapters/dma_engine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lightloom::adapters {

DmaEngine::DmaEngine(EventQueue& events, ForwardPort& port, std::uint64_t base, unsigned burst_bytes,
                     std::function<void(const std::string&)> fault)
    : events_(events),
      port_(port),
      requester_(events, port),
      base_(base),
      burst_bytes_(burst_bytes),
      fault_(std::move(fault)) {}

void DmaEngine::fetch(std::uint64_t address, std::uint64_t bytes, std::function<void(bool)> done) {
  enqueue({address, bytes, {}, std::move(done)});
}

void DmaEngine::fence(EventQueue::Action done) {
  fetch(0, 0, [done = std::move(done)](bool /*fetched*/) { done(); });
}

bool DmaEngine::read(std::uint64_t address, std::span<std::byte> into) {
  while (!into.empty()) {
    const auto page = pages_.find(address / page_bytes);
    if (page == pages_.end()) return false;
    const std::size_t bytes = std::min(into.size(), page_bytes - address % page_bytes);
    std::copy_n(page->second.begin() + address % page_bytes, bytes, into.begin());
    into = into.subspan(bytes);
    address += bytes;
  }
  return true;
}

bool DmaEngine::write(std::uint64_t address, std::span<const std::byte> from) {
  copy_to_buffer(address, from);
  enqueue({address, from.size(), {from.begin(), from.end()}});
  return true;
}

void DmaEngine::copy_to_buffer(std::uint64_t address, std::span<const std::byte> data) {
  while (!data.empty()) {
    const std::size_t bytes = std::min(data.size(), page_bytes - address % page_bytes);
    std::copy_n(data.begin(), bytes, pages_[address / page_bytes].begin() + address % page_bytes);
    data = data.subspan(bytes);
    address += bytes;
  }
}

void DmaEngine::enqueue(Transfer transfer) {
  transfers_.push_back(std::move(transfer));
  if (transfers_.size() == 1) events_.soon([this] { next_burst(); });
}

void DmaEngine::next_burst() {
  const Transfer& transfer = transfers_.front();
  if (transfer.transferred == transfer.bytes) return end_transfer(true);
  if (port_.size() == 0) {
    fault_("needs DMA, but its dma_socket is not bound");
    return end_transfer(false);
  }
  if (free_bursts_.empty()) free_bursts_.push_back(&bursts_.emplace_back());
  Burst& burst = *free_bursts_.back();
  free_bursts_.pop_back();

  const std::uint64_t address = base_ + transfer.address + transfer.transferred;
  const auto bytes = static_cast<unsigned>(
      std::min(transfer.bytes - transfer.transferred, burst_bytes_ - address % burst_bytes_));
  const bool writes = !transfer.write_data.empty();
  burst.data.resize(bytes);
  if (writes) std::copy_n(transfer.write_data.data() + transfer.transferred, bytes, burst.data.begin());
  burst.set_mm(this);
  burst.acquire();
  burst.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  burst.set_address(address);
  burst.set_data_ptr(reinterpret_cast<unsigned char*>(burst.data.data()));
  burst.set_data_length(bytes);
  burst.set_streaming_width(bytes);
  burst.set_dmi_allowed(false);
  burst.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  requester_.request(burst, [this, &burst] { burst_ended(burst); });
}

void DmaEngine::burst_ended(Burst& burst) {
  Transfer& transfer = transfers_.front();
  const std::uint64_t address = transfer.address + transfer.transferred;
  const bool succeeded = burst.is_response_ok();
  if (!succeeded) {
    fault_(fmt::format("got {} for a DMA {} at {:#x}", burst.get_response_string(),
                       burst.is_read() ? "read" : "write", base_ + address));
  } else if (burst.is_read()) {
    copy_to_buffer(address, burst.data);
  }
  transfer.transferred += burst.data.size();
  burst.release();
  if (succeeded) return next_burst();
  end_transfer(false);
}

void DmaEngine::end_transfer(bool succeeded) {
  const std::function<void(bool)> done = std::move(transfers_.front().done);
  transfers_.pop_front();
  if (!transfers_.empty()) events_.soon([this] { next_burst(); });
  if (done) done(succeeded);
}

void DmaEngine::free(Payload* payload) {
  payload->reset();
  free_bursts_.push_back(static_cast<Burst*>(payload));
}

}  // namespace lightloom::adapters
