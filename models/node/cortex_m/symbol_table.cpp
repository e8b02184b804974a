#include "lightloom/models/node/cortex_m/symbol_table.hpp"

#include <iterator>

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

namespace lightloom::cortex_m {

void SymbolTable::add(std::uint32_t address, std::uint32_t bytes, const std::string& symbol) {
  // The demangler would read a C function's name, such as "f", as a type.
  std::string name = symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
  boost::erase_all(name, "(anonymous namespace)::");
  // Template arguments and parameters would make a name too long to read.
  std::string plain;
  int depth = 0;
  for (const char character : name) {
    if (depth == 0 && character == '(') break;
    depth += character == '<' ? 1 : 0;
    if (depth == 0) plain += character;
    depth -= character == '>' && depth > 0 ? 1 : 0;
  }
  functions_[address] = {address + bytes, plain};
}

std::string SymbolTable::function_at(std::uint32_t address) const {
  const auto after = functions_.upper_bound(address);
  if (after == functions_.begin()) return {};
  const Function& function = std::prev(after)->second;
  return address < function.end ? function.name : std::string();
}

}  // namespace lightloom::cortex_m
