#include "lightloom/platforms/workloads/traces/binary_file.hpp"

#include <algorithm>
#include <fstream>

#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {
namespace {

constexpr std::streamsize file_block_bytes = 1 << 15;
// Each record of a trace has its own id, so a trace compresses far less than a run of equal bytes does.
constexpr std::uint64_t max_expansion = 500;
constexpr std::uint64_t unchecked_mib = 32;

/// Opens its file for each block.
struct ReopeningSource : boost::iostreams::source {
  std::streamsize read(char* into, std::streamsize bytes) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) scenario::refuse("cannot read {}", file.string());
    const std::streamsize count = stream.seekg(*offset).read(into, bytes).gcount();
    *offset += count;
    return count > 0 ? count : -1;
  }

  std::filesystem::path file;
  std::shared_ptr<std::streamoff> offset;
};

template <class Read>
auto decompressing(const std::string& file, const Read& read) {
  try {
    return read();
  } catch (const std::ios_base::failure&) {
    scenario::refuse(
        "{} cannot be decompressed: it is truncated or damaged, or not compressed as its name says", file);
  }
}

}  // namespace

BinaryFile::BinaryFile(const std::filesystem::path& file) : name_(file.string()) {
  std::error_code absent;
  if (!exists(file, absent)) scenario::refuse("cannot read {}: there is no such file", name_);
  if (!is_regular_file(file, absent))
    scenario::refuse("{} must be an ordinary file, because a replay reads it more than once", name_);
  auto stream = std::make_unique<boost::iostreams::filtering_istreambuf>();
  const std::string extension = scenario::lower_case(file.extension().string());
  if (extension == ".gz") stream->push(boost::iostreams::gzip_decompressor());
  if (extension == ".bz2") stream->push(boost::iostreams::bzip2_decompressor());
  stream->push(ReopeningSource{{}, file, file_offset_}, file_block_bytes);
  stream_ = std::move(stream);
}

bool BinaryFile::at_end() {
  return decompressing(name_, [this] { return stream_->sgetc() == std::streambuf::traits_type::eof(); });
}

// The buffer grows block by block, because a damaged file may claim any length.
std::string_view BinaryFile::read(std::uint64_t bytes, std::string_view what) {
  for (bytes_.clear(); bytes_.size() < bytes;) {
    const auto block =
        static_cast<std::streamsize>(std::min<std::uint64_t>(bytes - bytes_.size(), file_block_bytes));
    bytes_.resize(bytes_.size() + block);
    if (decompressing(name_, [&] { return stream_->sgetn(&*(bytes_.end() - block), block); }) < block)
      scenario::refuse("{} is truncated: it ends in {}", name_, what);
    bytes_read_ += block;
    if (bytes_read_ > (unchecked_mib << 20) + max_expansion * *file_offset_) {
      scenario::refuse(
          "{} expands beyond the limit of {} MiB plus {} times its compressed size; if it is a real trace, "
          "decompress it first",
          name_, unchecked_mib, max_expansion);
    }
  }
  return bytes_;
}

void BinaryFile::skip(std::uint64_t bytes, std::string_view what) {
  while (bytes > 0) bytes -= read(std::min<std::uint64_t>(bytes, file_block_bytes), what).size();
}

}  // namespace lightloom::workloads
