#include "lightloom/models/fabrics/packet/injector.hpp"

#include <utility>

namespace lightloom::fabrics {

Injector::Injector(core::Context& context, const devices::LinkFormat& link, core::NodeId node,
                   devices::LinkSink& wire)
    : context_(context), wire_(wire), link_(link), node_(node), credits_(link.vcs, link.buffer_flits) {}

void Injector::push(core::PacketPtr packet) {
  queue_.push(std::move(packet));
  if (queue_.size() == 1) try_to_send();
}

void Injector::credit(const devices::Credit& credit) {
  credits_.expect(credit.time, credit.vc, credit.flits);
  if (short_of_credit_) wake_at(credit.time);
}

void Injector::hold(bool held) {
  held_ = held;
  try_to_send();
}

void Injector::wake_at(core::Time time) {
  if (time >= wake_) return;
  wake_ = time;
  context_.wheel.at<&Injector::wake>(time, *this);
}

void Injector::wake() {
  if (context_.now() != wake_) return;
  wake_ = core::never;
  try_to_send();
}

void Injector::try_to_send() {
  if (held_ || queue_.empty()) return;
  const core::Time start = link_.next_edge(context_.now());
  if (start < free_at_) return wake_at(free_at_);

  credits_.settle(start);
  const auto count = static_cast<std::uint16_t>(link_.flits_for(queue_.front()->size()));
  const std::uint32_t vc = credits_.emptiest(0, link_.vcs, count);
  short_of_credit_ = vc == devices::CreditCounters::no_buffer;
  if (short_of_credit_) return wake_at(credits_.next_return());

  devices::Flits flits{.packet = queue_.pop(),
                       .head = start + link_.cycle,
                       .flight = link_.cycle,
                       .count = count,
                       .vc = static_cast<std::uint8_t>(vc)};
  flits.arbitration = start - std::max(flits.packet->injected, free_at_);
  flits.destination = flits.packet->destination;
  credits_.spend(vc, count);
  free_at_ = start + link_.duration_of(flits);
  busy_time_ += link_.duration_of(flits);
  if (!queue_.empty()) wake_at(free_at_);
  wire_.receive(node_, std::move(flits));
}

}  // namespace lightloom::fabrics
