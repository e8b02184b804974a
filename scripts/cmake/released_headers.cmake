# Generates, from the table in released_names.cmake, the headers that keep released programs compiling. They are
# installed over the sources' headers, and come first on the include path of a project that builds Lightloom itself.
set(LIGHTLOOM_RELEASED_DIR ${PROJECT_BINARY_DIR}/released)

block()
  # A header at its released path that includes the present one.
  function(lightloom_renamed_header released present)
    set(text_${released} "#pragma once\n\n// Deprecated.\n#include \"lightloom/${present}\"\n" PARENT_SCOPE)
    set(headers ${headers} ${released} PARENT_SCOPE)
  endfunction()

  macro(lightloom_moved_headers released_folder present_folder)
    foreach(stem ${ARGN})
      lightloom_renamed_header(${released_folder}/${stem}.hpp ${present_folder}/${stem}.hpp)
    endforeach()
  endmacro()

  # Adds code to the end of a header.
  function(lightloom_released_code header code)
    if(NOT header IN_LIST headers)
      file(READ ${PROJECT_SOURCE_DIR}/${header} text_${header})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
      set(headers ${headers} ${header} PARENT_SCOPE)
    endif()
    set(text_${header} "${text_${header}}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"
${code}
#pragma GCC diagnostic pop
" PARENT_SCOPE)
  endfunction()

  macro(lightloom_released_includes header)
    foreach(included ${ARGN})
      lightloom_released_code(${header} "#include \"lightloom/${included}\"")
    endforeach()
  endmacro()

  macro(lightloom_renamed_type header namespace released present)
    lightloom_released_code(${header}
      "namespace lightloom::${namespace} { using ${released} [[deprecated(\"use ${present}\")]] = ${present}; }")
  endmacro()

  # For a constant, or a function that has no overloads or default arguments.
  macro(lightloom_renamed_value header namespace released present)
    lightloom_released_code(${header}
      "namespace lightloom::${namespace} { [[deprecated(\"use ${present}\")]] inline constexpr auto& ${released} = ${present}; }")
  endmacro()

  # For a function that argument-dependent lookup can find, which a reference would not allow.
  macro(lightloom_renamed_function header namespace released present parameters)
    string(REGEX REPLACE "[^,]* ([a-z_]+)(,|$)" "std::forward<decltype(\\1)>(\\1)\\2" arguments "${parameters}")
    lightloom_released_code(${header} "namespace lightloom::${namespace} {
[[deprecated(\"use ${present}\")]] inline auto ${released}(${parameters}) { return ${present}(${arguments}); } }")
  endmacro()

  set(headers "")
  include(${CMAKE_CURRENT_LIST_DIR}/released_names.cmake)

  # A header that has left the table must not hide its source.
  list(TRANSFORM headers PREPEND ${LIGHTLOOM_RELEASED_DIR}/lightloom/ OUTPUT_VARIABLE files)
  set(stale ${LIGHTLOOM_RELEASED_HEADERS})
  list(REMOVE_ITEM stale ${files})
  file(REMOVE ${stale} ${LIGHTLOOM_RELEASED_DIR}/none)
  set(LIGHTLOOM_RELEASED_HEADERS ${files} CACHE INTERNAL "")
  foreach(header ${headers})
    set(text "${text_${header}}")
    file(CONFIGURE OUTPUT ${LIGHTLOOM_RELEASED_DIR}/lightloom/${header} CONTENT "@text@" @ONLY)
  endforeach()
endblock()
