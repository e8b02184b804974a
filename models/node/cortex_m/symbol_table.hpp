#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace lightloom::cortex_m {

/// The functions of an image, by address.
class SymbolTable {
 public:
  /// `symbol` is the linker's name for the function.
  void add(std::uint32_t address, std::uint32_t bytes, const std::string& symbol);
  /// The name of the function that holds `address`, without its parameters. Empty if there is none.
  std::string function_at(std::uint32_t address) const;

 private:
  struct Function {
    std::uint32_t end;
    std::string name;
  };

  std::map<std::uint32_t, Function> functions_;
};

}  // namespace lightloom::cortex_m
