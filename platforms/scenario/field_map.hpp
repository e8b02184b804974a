#pragma once

#include <type_traits>

#include "lightloom/platforms/scenario/result_figures.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::scenario {

/// Copies members to or from the named fields of a record. A struct lists its members once, in an overload of
/// `map_fields(FieldMap&, Struct&)`, and that list serves both directions.
class FieldMap {
 public:
  template <class Struct>
  static Value write(const Struct& source) {
    FieldMap map;
    map_fields(map, const_cast<Struct&>(source));  // Writing changes no member.
    return std::move(map.written_);
  }

  /// A member whose field is missing keeps its value.
  template <class Struct>
  static void read(const Value& record, Struct& target) {
    FieldMap map;
    map.source_ = &record;
    map_fields(map, target);
  }

  bool is_reading() const { return source_ != nullptr; }

  /// An empty optional is written as null.
  template <class Member>
  void operator()(std::string_view name, Member& member) {
    if (source_ == nullptr) {
      written_.set(name, value_of(member));
    } else if (const Value* field = source_->find(name)) {
      assign(*field, member);
    }
  }

  template <class Member>
  void if_present(std::string_view name, Member& member) {
    if (source_ != nullptr || !is_empty(member)) (*this)(name, member);
  }

  void null_if_empty(std::string_view name, std::string& text) {
    if (source_ == nullptr && text.empty()) written_.set(name, {});
    if_present(name, text);
  }

 private:
  static bool is_empty(const auto& container) { return container.empty(); }
  template <class Item>
  static bool is_empty(const std::optional<Item>& item) {
    return !item;
  }

  template <class Member>
  static Value value_of(const Member& member) {
    if constexpr (std::is_constructible_v<Value, Member>) {
      return member;
    } else {
      return write(member);
    }
  }
  template <class Item>
  static Value value_of(const std::optional<Item>& item) {
    return item ? value_of(*item) : Value();
  }
  template <class Item>
  static Value value_of(const std::vector<Item>& items) {
    Value::List list;
    list.reserve(items.size());
    for (const Item& item : items) list.push_back(value_of(item));
    return list;
  }
  template <class Item>
  static Value value_of(const Named<Item>& items) {
    Value record;
    for (const auto& [name, item] : items) record.set(name, value_of(item));
    return record;
  }

  template <class Member>
  static void assign(const Value& field, Member& member) {
    if constexpr (std::is_same_v<Member, Value>) {
      member = field;
    } else if constexpr (std::is_same_v<Member, bool>) {
      member = field.flag();
    } else if constexpr (std::is_integral_v<Member>) {
      member = static_cast<Member>(field.integer());
    } else if constexpr (std::is_same_v<Member, double>) {
      member = field.number().value_or(0);
    } else if constexpr (std::is_same_v<Member, std::string>) {
      member = field.text();
    } else {
      read(field, member);
    }
  }
  template <class Item>
  static void assign(const Value& field, std::optional<Item>& item) {
    item.reset();
    if (field != Value()) assign(field, item.emplace());
  }
  template <class Item>
  static void assign(const Value& field, std::vector<Item>& items) {
    items.clear();
    for (const Value& item : field.list()) assign(item, items.emplace_back());
  }
  template <class Item>
  static void assign(const Value& field, Named<Item>& items) {
    items.clear();
    for (const auto& [name, item] : field.record()) assign(item, items.emplace_back(name, Item()).second);
  }

  const Value* source_ = nullptr;
  Value written_;
};

}  // namespace lightloom::scenario
