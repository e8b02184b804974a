#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace lightloom::debug {

/// The packet layer of GDB's remote serial protocol, for one client on the loopback address.
class GdbConnection {
 public:
  static constexpr std::size_t max_packet_bytes = 16384;

  /// Starts listening. Port 0 asks for any free port. Throws BadInput if the port cannot be used.
  explicit GdbConnection(std::uint16_t port);
  /// Takes ownership of a stream socket that is already connected to the client.
  static GdbConnection over_socket(int descriptor);
  GdbConnection(GdbConnection&&) noexcept;
  ~GdbConnection();

  std::uint16_t port() const { return port_; }
  /// Waits for the client, unless it is already connected, and stops listening.
  void accept();
  /// Waits for the next packet. Returns nothing once the client has gone.
  std::optional<std::string> receive();
  void send(std::string_view packet);
  /// True if the client has sent Ctrl-C, or has gone. This does not wait.
  bool wants_attention();
  void close();

 private:
  struct Sockets;

  GdbConnection();

  std::unique_ptr<Sockets> sockets_;
  std::uint16_t port_ = 0;
  std::string last_sent_;
};

}  // namespace lightloom::debug
