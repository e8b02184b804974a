#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <elf.h>

namespace lightloom::testbench {

/// An ELF file with one segment: a vector table, followed by Thumb code at the entry point, 0x80.
struct TinyElf {
  static constexpr std::uint32_t entry = 0x80;

  explicit TinyElf(std::vector<std::uint16_t> instructions) : code(std::move(instructions)) {
    vectors[0] = 0x2000'4000;
    vectors[1] = entry | 1;
    segment.p_filesz = segment.p_memsz = static_cast<std::uint32_t>(entry + 2 * code.size());
  }

  std::string bytes() const {
    std::string file;
    const auto append = [&file](const void* data, std::size_t size) {
      file.append(static_cast<const char*>(data), size);
    };
    append(&header, sizeof header);
    append(&segment, sizeof segment);
    append(vectors.data(), entry);
    append(code.data(), 2 * code.size());
    return file;
  }

  Elf32_Ehdr header{.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                    .e_type = ET_EXEC,
                    .e_machine = EM_ARM,
                    .e_version = EV_CURRENT,
                    .e_entry = entry | 1,
                    .e_phoff = sizeof(Elf32_Ehdr),
                    .e_ehsize = sizeof(Elf32_Ehdr),
                    .e_phentsize = sizeof(Elf32_Phdr),
                    .e_phnum = 1};
  Elf32_Phdr segment{.p_type = PT_LOAD, .p_offset = sizeof(Elf32_Ehdr) + sizeof(Elf32_Phdr)};
  std::vector<std::uint32_t> vectors = std::vector<std::uint32_t>(entry / 4);
  std::vector<std::uint16_t> code;
};

}  // namespace lightloom::testbench
