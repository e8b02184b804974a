#include "lightloom/models/devices/light_socket.hpp"

#include <span>

#include "lightloom/models/core/wheel_driver.hpp"

namespace lightloom::devices {
namespace {

tlm::tlm_response_status check_write(const tlm::tlm_generic_payload& transaction, std::uint32_t ports) {
  if (!transaction.is_write()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (transaction.get_address() >= ports) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (transaction.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace

LightInput::LightInput(const char* name, core::Context& context, LightSink& device, std::uint32_t ports,
                       double rate_gbps)
    : DeviceInput(name), context_(context), device_(device), ports_(ports), rate_gbps_(rate_gbps) {}

void LightInput::b_transport(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
  transaction.set_response_status(check_write(transaction, ports_));
  if (!transaction.is_response_ok()) return;

  const core::Context::Entry entry(context_);
  const auto port = static_cast<std::uint32_t>(transaction.get_address());
  if (const auto* extension = transaction.get_extension<LightExtension>()) {
    device_.shine(port, extension->light);
    return;
  }
  const auto data = std::as_bytes(std::span(transaction.get_data_ptr(), transaction.get_data_length()));
  Light light{.packet = context_.packets.make(),
              .start = core::from_sc_time(sc_core::sc_time_stamp() + delay),
              .duration = core::serialisation_time(data.size(), rate_gbps_),
              .bits = 8 * transaction.get_data_length(),
              .source = port};
  light.packet->payload.assign(data.begin(), data.end());
  device_.shine(port, light);
}

void LightOutput::write_to_targets(std::uint32_t port, const Light& light) {
  LightExtension extension;
  extension.light = light;
  const auto length = static_cast<unsigned>(light.packet->payload.size());
  const sc_core::sc_time start = std::max(core::to_sc_time(light.start), sc_core::sc_time_stamp());
  for (int target = 0; target < size(); ++target) {
    tlm::tlm_generic_payload transaction;
    transaction.set_write();
    transaction.set_address(port);
    transaction.set_data_ptr(reinterpret_cast<unsigned char*>(light.packet->payload.data()));
    transaction.set_data_length(length);
    transaction.set_streaming_width(length);
    transaction.set_extension(&extension);
    sc_core::sc_time delay = start - sc_core::sc_time_stamp();
    (*this)[target]->b_transport(transaction, delay);
    transaction.clear_extension(&extension);
  }
}

}  // namespace lightloom::devices
