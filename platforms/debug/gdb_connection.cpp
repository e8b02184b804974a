#include "lightloom/platforms/debug/gdb_connection.hpp"

#include <numeric>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>
#include <poll.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::debug {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

std::string checksum_of(std::string_view packet) {
  return fmt::format("{:02x}", std::accumulate(packet.begin(), packet.end(), 0U) & 0xffU);
}

}  // namespace

struct GdbConnection::Sockets {
  std::optional<char> read_character() {
    char character = 0;
    if (asio::read(client, asio::buffer(&character, 1), error) == 1) return character;
    return std::nullopt;
  }
  /// If the client has gone, the next read shows it.
  void write(std::string_view text) { asio::write(client, asio::buffer(text), error); }

  asio::io_context io;
  tcp::acceptor listener{io};
  tcp::socket client{io};
  boost::system::error_code error;
};

GdbConnection::GdbConnection() : sockets_(std::make_unique<Sockets>()) {}

GdbConnection::GdbConnection(std::uint16_t port) : GdbConnection() {
  try {
    sockets_->listener = tcp::acceptor(sockets_->io, {asio::ip::address_v4::loopback(), port});
  } catch (const boost::system::system_error& error) {
    scenario::refuse("--gdb {}: cannot listen on this port: {}", port, error.code().message());
  }
  port_ = sockets_->listener.local_endpoint().port();
}

GdbConnection GdbConnection::over_socket(int descriptor) {
  GdbConnection connection;
  connection.sockets_->client.assign(tcp::v4(), descriptor);
  return connection;
}

GdbConnection::GdbConnection(GdbConnection&&) noexcept = default;
GdbConnection::~GdbConnection() = default;

void GdbConnection::accept() {
  if (sockets_->client.is_open()) return;
  sockets_->listener.accept(sockets_->client);
  sockets_->listener.close();
  sockets_->client.set_option(tcp::no_delay(true));
}

std::optional<std::string> GdbConnection::receive() {
  std::optional<std::string> packet;
  while (const std::optional<char> character = sockets_->read_character()) {
    if (character == '$') {
      packet.emplace();
    } else if (!packet) {
      if (character == '-') sockets_->write(last_sent_);
    } else if (character != '#') {
      if (packet->size() < max_packet_bytes) *packet += *character;
    } else {
      const std::string checksum{sockets_->read_character().value_or(0),
                                 sockets_->read_character().value_or(0)};
      const bool is_intact = scenario::lower_case(checksum) == checksum_of(*packet);
      sockets_->write(is_intact ? "+" : "-");
      if (is_intact) return packet;
      packet.reset();
    }
  }
  return std::nullopt;
}

void GdbConnection::send(std::string_view packet) {
  last_sent_ = fmt::format("${}#{}", packet, checksum_of(packet));
  sockets_->write(last_sent_);
}

bool GdbConnection::wants_attention() {
  constexpr char control_c = 3;
  for (pollfd input{sockets_->client.native_handle(), POLLIN}; poll(&input, 1, 0) > 0;) {
    if (sockets_->read_character().value_or(control_c) == control_c) return true;
  }
  return false;
}

void GdbConnection::close() { sockets_->client.close(); }

}  // namespace lightloom::debug
