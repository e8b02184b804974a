#include "lightloom/platforms/report/traces/trace_writer.hpp"

#include <fmt/core.h>

namespace lightloom::report {

TraceWriter::TraceWriter(std::ostream& out) : out_(out) {
  out_ << "slot,time_ns,packet,from,to,tag,value,bytes\n";
}

void TraceWriter::hopped(const core::Hop& hop) {
  const core::Packet& packet = hop.packet;
  out_ << fmt::format("{},{}.{:03},{},{},{},{},{},{}\n", hop.slot, hop.time / 1000, hop.time % 1000,
                      packet.id, hop.from, hop.to, packet.tag, packet.word(0), packet.size());
}

}  // namespace lightloom::report
