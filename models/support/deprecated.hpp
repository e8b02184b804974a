#pragma once

// The released names of class members, which C++ can declare only inside their class. Every other released
// name is in scripts/cmake/released_names.cmake.

#define LIGHTLOOM_RENAMED_TO(name) [[deprecated("use " #name)]]

/// A data member under both names. The last argument is its initialiser.
#define LIGHTLOOM_RENAMED_MEMBER(Type, name, released_name, ...) \
  union {                                                        \
    Type name{__VA_ARGS__};                                      \
    LIGHTLOOM_RENAMED_TO(name) Type released_name;               \
  }
