// The operations are those of Arm's "Semihosting for AArch32 and AArch64".

#include "lightloom/models/node/cortex_m/semihosting.hpp"

#include "lightloom/kernels/ports/cortex_m/semihosting.hpp"

namespace lightloom::cortex_m {

HostRequest serve_semihosting_call(Cpu& cpu) {
  constexpr std::uint32_t failure = ~0U;
  constexpr std::uint32_t console = 1;
  const Cpu::Registers registers = cpu.registers();
  const std::uint32_t parameter = registers[1];
  const auto argument = [&cpu, parameter](std::uint32_t index) {
    std::uint32_t value = 0;
    cpu.read_memory(parameter + 4 * index, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  };
  // Returns the number of bytes that were not written.
  const auto print = [&cpu](std::uint32_t address, std::uint32_t bytes, std::string& text) {
    for (char next = 0; text.size() < bytes; text += next, ++address) {
      if (!cpu.read_memory(address, std::as_writable_bytes(std::span(&next, 1)))) break;
    }
    return bytes - static_cast<std::uint32_t>(text.size());
  };

  HostRequest request;
  std::uint32_t result = 0;
  switch (HostCall{registers[0]}) {
    case HostCall::open:
      result = cpu.read_string(argument(0)) == ":tt" ? console : failure;
      break;
    case HostCall::close:
    case HostCall::file_length:
      break;
    case HostCall::write_character:
      print(parameter, 1, request.printed);
      break;
    case HostCall::write_string:
      request.printed = cpu.read_string(parameter);
      break;
    case HostCall::write:
      result = print(argument(1), argument(2), request.printed);
      break;
    case HostCall::read:
      result = argument(2);  // No byte was read, which is the end of the file.
      break;
    case HostCall::is_terminal:
      result = 1;
      break;
    case HostCall::exit:
      request.exit_code = parameter == application_exit ? 0 : 1;
      break;
    case HostCall::exit_with_code:
      request.exit_code = argument(0) == application_exit ? argument(1) : 1;
      break;
    default:
      result = failure;
  }
  cpu.set_register(0, result);
  return request;
}

}  // namespace lightloom::cortex_m
