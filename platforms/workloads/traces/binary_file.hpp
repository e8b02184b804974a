#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <streambuf>
#include <string>
#include <string_view>

namespace lightloom::workloads {

/// Streams a file, and decompresses it if its name ends in .gz or .bz2. It holds no file descriptor between
/// reads, so thousands can be open at once.
class BinaryFile {
 public:
  explicit BinaryFile(const std::filesystem::path& file);

  const std::string& name() const { return name_; }
  bool at_end();
  /// The view is valid until the next call. Refuses a file that ends first, as truncated in `what`,
  /// and one that expands beyond the limit.
  std::string_view read(std::uint64_t bytes, std::string_view what);
  void skip(std::uint64_t bytes, std::string_view what);

 private:
  std::string name_;
  /// How much of the file the stream has taken.
  std::shared_ptr<std::streamoff> file_offset_ = std::make_shared<std::streamoff>(0);
  std::uint64_t bytes_read_ = 0;  ///< After decompression.
  std::unique_ptr<std::streambuf> stream_;
  std::string bytes_;
};

}  // namespace lightloom::workloads
