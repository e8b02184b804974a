#include "lightloom/models/node/cortex_m/elf_image.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <ranges>
#include <span>
#include <string>

#include <elf.h>
#include <fmt/core.h>

#include "lightloom/kernels/ports/cortex_m/address_map.hpp"
#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::cortex_m {
namespace {

/// Reads parts of the file on demand, because debug sections can be large.
class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error) throw BadInput("cannot read it: " + error.message());
    stream_.open(path, std::ios::binary);
    if (!stream_) throw BadInput("cannot open it");
  }

  std::uint64_t size() const { return size_; }

  void read(std::uint64_t offset, std::span<std::byte> into, const char* what) {
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size()))) {
      throw BadInput(fmt::format("it is truncated: {} ends at byte {}, but the file has {}", what,
                                 offset + into.size(), size_));
    }
  }

  template <class T>
  T read(std::uint64_t offset, const char* what) {
    T value{};
    read(offset, std::as_writable_bytes(std::span(&value, 1)), what);
    return value;
  }

 private:
  std::ifstream stream_;
  std::uint64_t size_ = 0;
};

std::string machine_name(unsigned machine) {
  switch (machine) {
    case EM_386:
      return "x86";
    case EM_X86_64:
      return "x86-64";
    case EM_ARM:
      return "Arm";
    case EM_AARCH64:
      return "AArch64";
    case EM_RISCV:
      return "RISC-V";
    default:
      return fmt::format("machine {}", machine);
  }
}

[[noreturn]] void cannot_start(std::uint64_t address, const std::string& cause) {
  throw BadInput(fmt::format("node 0 cannot start it at {:#010x}: {}", address, cause));
}

Elf32_Ehdr read_arm_header(ElfFile& file) {
  using Magic = std::array<char, SELFMAG>;
  if (file.size() < SELFMAG || file.read<Magic>(0, "its magic number") != Magic{ELFMAG0, 'E', 'L', 'F'})
    throw BadInput("it is not an ELF file");

  const auto header = file.read<Elf32_Ehdr>(0, "its header");
  const bool is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
  const bool big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
  std::uint64_t entry = is_64_bit ? file.read<Elf64_Ehdr>(0, "its header").e_entry : header.e_entry;
  if (big_endian) entry = __builtin_bswap64(entry) >> (is_64_bit ? 0 : 32);
  if (is_64_bit || big_endian || header.e_machine != EM_ARM) {
    cannot_start(
        entry, fmt::format("it is built for {} ({}-bit, {}-endian), not for a Cortex-M3",
                           machine_name(big_endian ? __builtin_bswap16(header.e_machine) : header.e_machine),
                           is_64_bit ? 64 : 32, big_endian ? "big" : "little"));
  }
  if (header.e_type != ET_EXEC) cannot_start(entry, "it is not linked as an executable at fixed addresses");
  if (header.e_phentsize < sizeof(Elf32_Phdr)) cannot_start(entry, "it has no program headers");
  return header;
}

}  // namespace

std::vector<std::byte> read_flash_image(const std::filesystem::path& elf_file) {
  ElfFile file(elf_file);
  const Elf32_Ehdr header = read_arm_header(file);
  std::vector<std::byte> flash;
  bool has_vectors = false;
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    const auto segment =
        file.read<Elf32_Phdr>(header.e_phoff + index * header.e_phentsize, "a program header");
    if (segment.p_type != PT_LOAD || segment.p_filesz == 0) continue;
    const std::uint64_t end = std::uint64_t{segment.p_paddr} + segment.p_filesz;
    if (end > flash_bytes) {
      cannot_start(header.e_entry,
                   fmt::format("it loads {} bytes at {:#010x}, outside the {} KiB of flash at address 0",
                               segment.p_filesz, segment.p_paddr, flash_bytes / 1024));
    }
    flash.resize(std::max<std::size_t>(flash.size(), end), erased_flash);
    file.read(segment.p_offset, std::span(flash).subspan(segment.p_paddr, segment.p_filesz), "a segment");
    has_vectors = has_vectors || (segment.p_paddr == 0 && segment.p_filesz >= 8);
  }
  if (!has_vectors) cannot_start(header.e_entry, "it has no vector table at address 0");
  return flash;
}

bool has_other_runtime(const std::filesystem::path& elf_file) {
  try {
    const std::vector<std::byte> flash = read_flash_image(elf_file);
    const auto mark = std::as_bytes(std::span(&runtime_mark, 1));
    return !std::ranges::equal(flash | std::views::drop(runtime_mark_address) | std::views::take(mark.size()),
                               mark);
  } catch (const BadInput&) {
    return false;  // Loading it reports the cause.
  }
}

SymbolTable read_symbols(const std::filesystem::path& elf_file) {
  ElfFile file(elf_file);
  const Elf32_Ehdr header = read_arm_header(file);
  const auto section = [&](std::uint64_t index) {
    return file.read<Elf32_Shdr>(header.e_shoff + index * header.e_shentsize, "a section header");
  };
  SymbolTable symbols;
  // An image runs without its symbols, so section headers that have been cut off are not an error.
  if (header.e_shoff + std::uint64_t{header.e_shnum} * sizeof(Elf32_Shdr) > file.size()) return symbols;
  for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
    const Elf32_Shdr table = section(index);
    if (table.sh_type != SHT_SYMTAB) continue;
    const Elf32_Shdr strings = section(table.sh_link);
    std::string names(std::min<std::uint64_t>(strings.sh_size, file.size()), '\0');
    file.read(strings.sh_offset, std::as_writable_bytes(std::span(names)), "the symbols' names");
    for (std::uint64_t offset = 0; offset + sizeof(Elf32_Sym) <= table.sh_size; offset += sizeof(Elf32_Sym)) {
      const auto symbol = file.read<Elf32_Sym>(table.sh_offset + offset, "a symbol");
      if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_name < names.size())
        symbols.add(symbol.st_value & ~1U, symbol.st_size, &names[symbol.st_name]);
    }
  }
  return symbols;
}

}  // namespace lightloom::cortex_m
