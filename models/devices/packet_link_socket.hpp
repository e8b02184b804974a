#pragma once

#include <tlm>
#include <utility>
#include <variant>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/devices/device_socket.hpp"
#include "lightloom/models/devices/packet_link.hpp"

namespace lightloom::devices {

/// Carries flits or a credit from one device's socket to the next.
struct LinkExtension : ValueExtension<LinkExtension> {
  std::variant<Flits, Credit> signal;
};

/// A target socket for writes, which may stay unbound. The low 32 bits of the address are the device's port.
/// A write without a LinkExtension is a packet on virtual channel 0, whose destination is the high 32 bits.
class LinkInput : public ContextInput {
 public:
  LinkInput(const char* name, core::Context& context, LinkSink& device, std::uint32_t ports,
            const LinkFormat& format);

 private:
  tlm::tlm_response_status accept(const tlm::tlm_generic_payload& transaction, core::Time when) override;
  tlm::tlm_response_status check(const tlm::tlm_generic_payload& transaction) const;

  LinkSink& device_;
  std::uint32_t ports_;
  LinkFormat format_;
};

/// An initiator socket for one target. A fabric connects a LinkSink instead.
class LinkOutput : public DeviceOutput<1>, public LinkSink {
 public:
  using DeviceOutput::DeviceOutput;

  void connect(LinkSink& sink) { sink_ = &sink; }

  void emit(std::uint32_t address, Flits&& flits) {
    if (sink_ != nullptr) return sink_->receive(address, std::move(flits));
    write_flits(address, flits);
  }
  void emit(std::uint32_t address, const Credit& credit) {
    if (sink_ != nullptr) return sink_->credit(address, credit);
    write_credit(address, credit);
  }
  void receive(std::uint32_t address, Flits&& flits) final { emit(address, std::move(flits)); }
  void credit(std::uint32_t address, const Credit& credit) final { emit(address, credit); }

 private:
  void write_flits(std::uint32_t address, const Flits& flits);
  void write_credit(std::uint32_t address, const Credit& credit);

  LinkSink* sink_ = nullptr;
};

}  // namespace lightloom::devices
