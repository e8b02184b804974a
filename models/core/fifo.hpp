#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <boost/circular_buffer.hpp>

namespace lightloom::core {

/// A ring buffer that grows on demand. Unlike std::deque it allocates nothing until first used, so one per
/// pair of nodes is affordable.
template <class T>
class Fifo : public boost::circular_buffer<T> {
 public:
  Fifo() : boost::circular_buffer<T>() {}

  void push(T value) {
    if (this->full()) this->set_capacity(std::max<std::size_t>(2, 2 * this->capacity()));
    this->push_back(std::move(value));
  }

  T pop() {
    T value = std::move(this->front());
    this->pop_front();
    return value;
  }
};

}  // namespace lightloom::core
