#include "lightloom/models/node/cortex_m/symbol_table.hpp"

#include <iterator>

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

namespace lightloom::cortex_m {

void SymbolTable::add(std::uint32_t address, std::uint32_t bytes, const std::string& symbol) {
  // The demangler would read a C function's name, such as "f", as a type.
  std::string name = symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
  boost::erase_all(name, "(anonymous namespace)::");
  functions_[address] = {address + bytes, name.substr(0, name.find('('))};
}

std::string SymbolTable::function_at(std::uint32_t address) const {
  const auto after = functions_.upper_bound(address);
  if (after == functions_.begin()) return {};
  const Function& function = std::prev(after)->second;
  return address < function.end ? function.name : std::string();
}

}  // namespace lightloom::cortex_m
