#include "lightloom/models/devices/packet_link_socket.hpp"

#include <algorithm>
#include <span>

#include "lightloom/models/core/wheel_driver.hpp"

namespace lightloom::devices {

LinkInput::LinkInput(const char* name, core::Context& context, LinkSink& device, std::uint32_t ports,
                     const LinkFormat& format)
    : DeviceInput(name), context_(context), device_(device), ports_(ports), format_(format) {}

tlm::tlm_response_status LinkInput::check(const tlm::tlm_generic_payload& transaction) const {
  if (static_cast<std::uint32_t>(transaction.get_address()) >= ports_) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (const auto* extension = transaction.get_extension<LinkExtension>()) {
    const unsigned vc = std::visit([](const auto& signal) { return signal.vc; }, extension->signal);
    return vc < format_.vcs ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (!transaction.is_write()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (transaction.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (format_.flits_for(transaction.get_data_length()) > format_.buffer_flits)
    return tlm::TLM_BURST_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

void LinkInput::b_transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
  transaction.set_response_status(check(transaction));
  if (!transaction.is_response_ok()) return;

  const core::Context::Entry entry(context_);
  const auto port = static_cast<std::uint32_t>(transaction.get_address());
  // The annotated delay overrides the time in the extension, so a wire model only has to add to the delay.
  const core::Time when = format_.next_edge(core::from_sc_time(sc_core::sc_time_stamp() + delay));
  const auto* extension = transaction.get_extension<LinkExtension>();
  if (extension == nullptr) {
    const auto data = std::as_bytes(std::span(transaction.get_data_ptr(), transaction.get_data_length()));
    Flits flits{.packet = context_.packets.make(),
                .head = when,
                .destination = static_cast<core::NodeId>(transaction.get_address() >> 32),
                .count = static_cast<std::uint16_t>(format_.flits_for(data.size()))};
    flits.packet->destination = flits.destination;
    flits.packet->payload.assign(data.begin(), data.end());
    device_.receive(port, std::move(flits));
  } else if (const auto* credit = std::get_if<Credit>(&extension->signal)) {
    device_.credit(port, {when, credit->flits, credit->vc});
  } else {
    Flits flits = std::get<Flits>(extension->signal);
    flits.head = when;
    device_.receive(port, std::move(flits));
  }
}

void LinkOutput::write_flits(std::uint32_t address, const Flits& flits) {
  write_to_target(address, flits.head, flits);
}

void LinkOutput::write_credit(std::uint32_t address, const Credit& credit) {
  write_to_target(address, credit.time, credit);
}

void LinkOutput::write_to_target(std::uint32_t address, core::Time when, std::variant<Flits, Credit> signal) {
  if (size() == 0) return;
  LinkExtension extension;
  extension.signal = std::move(signal);
  tlm::tlm_generic_payload transaction;
  transaction.set_address(address);
  if (const auto* flits = std::get_if<Flits>(&extension.signal)) {
    const auto length = static_cast<unsigned>(flits->packet->payload.size());
    transaction.set_write();
    transaction.set_data_ptr(reinterpret_cast<unsigned char*>(flits->packet->payload.data()));
    transaction.set_data_length(length);
    transaction.set_streaming_width(length);
  }
  transaction.set_extension(&extension);
  sc_core::sc_time delay =
      std::max(core::to_sc_time(when), sc_core::sc_time_stamp()) - sc_core::sc_time_stamp();
  (*this)->b_transport(transaction, delay);
  transaction.clear_extension(&extension);
}

}  // namespace lightloom::devices
