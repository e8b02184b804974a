#include "lightloom/platforms/report/files/staged_file.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <iostream>
#include <utility>

#include <unistd.h>

#include "lightloom/platforms/report/files/temporary_files.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/status_line.hpp"

namespace lightloom::report {
namespace {

namespace fs = std::filesystem;

/// Standard output is written directly, because renaming a file over it would replace what the command
/// prints.
bool is_standard_output(const fs::path& path) {
  std::error_code unreadable;
  return fs::equivalent(path, "/dev/stdout", unreadable);
}

bool is_stream(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) && !fs::is_regular_file(path, unreadable);
}

bool may_be_terminal(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_character_file(path, unreadable) && path != "/dev/null";
}

fs::path resolve_links(const fs::path& path) {
  constexpr int max_links = 40;  // The same limit as in Linux.
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  // weakly_canonical does not follow links to a file that does not exist yet.
  for (int links = 0; !error && links < max_links; ++links) {
    const fs::path link_target = fs::read_symlink(real, error);
    if (error) return real;
    real = fs::weakly_canonical(real.parent_path() / link_target, error);
  }
  return path;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return resolve_links(one) == resolve_links(other) || fs::equivalent(one, other, absent);
}

}  // namespace

StagedFile::StagedFile(fs::path target, std::string_view suffix)
    : target_(std::move(target)),
      resolved_(is_stream(target_) ? target_ : resolve_links(target_)),
      temporary_(resolved_),
      written_by_name_(!suffix.empty()) {
  if (is_standard_output(target_) || may_be_terminal(target_)) scenario::status_line::disable();
  if (is_standard_output(target_)) {
    resolved_ = temporary_ = "/dev/stdout";
    stream_.rdbuf(std::cout.rdbuf());
    return;
  }
  stream_.exceptions(std::ios::badbit);
  // Renaming would replace even a file that is write-protected.
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) fail();
  if (!is_stream(target_)) {
    static std::atomic<unsigned> count;
    const std::string name = resolved_.filename().string().substr(0, 128);
    temporary_.replace_filename(fmt::format(".{}.{}.{}.draft{}", name, getpid(), count++, suffix));
    register_temporary_file(temporary_.c_str());
  }
  if (buffer_.open(temporary_, std::ios::out | std::ios::binary) == nullptr) {
    unregister_temporary_file(temporary_.c_str());
    fail();
  }
  std::error_code is_new;
  const fs::perms earlier = fs::status(resolved_, is_new).permissions();
  if (!is_new && temporary_ != resolved_) fs::permissions(temporary_, earlier, is_new);
}

StagedFile::~StagedFile() {
  std::error_code already_renamed;
  if (temporary_ != resolved_) fs::remove(temporary_, already_renamed);
  unregister_temporary_file(temporary_.c_str());
}

StagedFile::Buffer::int_type StagedFile::Buffer::overflow(int_type character) {
  const int_type written = std::filebuf::overflow(character);
  if (written == traits_type::eof()) file.fail();
  return written;
}

std::streamsize StagedFile::Buffer::xsputn(const char* characters, std::streamsize count) {
  if (std::filebuf::xsputn(characters, count) != count) file.fail();
  return count;
}

void StagedFile::close() {
  if (!stream_) fail();
  if (!buffer_.is_open()) return;
  if (written_by_name_ && temporary_ != resolved_) check_free_space();
  if (buffer_.close() == nullptr) fail();
}

// SystemC does not report a failed write. If the file was truncated for lack of space, writing one more byte
// fails too.
void StagedFile::check_free_space() {
  const std::streamoff size = buffer_.pubseekoff(0, std::ios::end);
  stream_.put('\n').flush();
  if (truncate(temporary_.c_str(), size) != 0) fail();
}

void StagedFile::commit() {
  close();
  if (temporary_ != resolved_ && std::rename(temporary_.c_str(), resolved_.c_str()) != 0) fail();
}

void StagedFile::fail() const {
  scenario::refuse("cannot write {}: {}", target_.string(), std::strerror(errno));
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path real_folder = (resolve_links(folder) / "").parent_path();  // Without a final slash.
  // Writing through a link in the folder changes what the folder holds, wherever the link leads.
  for (fs::path place :
       {resolve_links(path), resolve_links(fs::absolute(path).parent_path()) / path.filename()}) {
    for (place = place.lexically_normal(); place.has_relative_path(); place = place.parent_path()) {
      if (is_same_file(place, real_folder)) return true;
    }
  }
  return false;
}

void refuse_clashes(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const fs::path& output = outputs[index];
    if (is_stream(output)) continue;
    for (const fs::path& input : inputs) {
      if (is_same_file(input, output))
        scenario::refuse("{} is an input, and cannot also be an output", output.string());
    }
    for (const fs::path& earlier : outputs.first(index)) {
      if (is_same_file(earlier, output)) scenario::refuse("{} is named for two outputs", output.string());
    }
  }
}

}  // namespace lightloom::report
