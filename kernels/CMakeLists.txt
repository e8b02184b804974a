lightloom_layers(kernels fixed hal rt comm sum route sort control)
lightloom_export(lightloom_kernels kernel_libraries)

# The other targets leave the standard to their user, since the adapters' headers are C++17.
add_library(lightloom_kernel_api INTERFACE)
target_link_libraries(lightloom_kernel_api INTERFACE lightloom_kernels)
target_compile_features(lightloom_kernel_api INTERFACE cxx_std_20)
lightloom_export(lightloom_kernel_api kernels)

# For lightloom_add_firmware.
set(sources alarm_interrupt.cpp newlib.cpp startup.cpp user_interrupt.cpp)
list(TRANSFORM sources PREPEND ports/cortex_m/)
foreach(layer hal rt comm sum route sort control)
  get_target_property(files lightloom_${layer} SOURCES)
  list(TRANSFORM files PREPEND ${layer}/)
  list(APPEND sources ${files})
endforeach()
set_property(GLOBAL PROPERTY LIGHTLOOM_KERNEL_SOURCES ${sources})
set_property(GLOBAL PROPERTY LIGHTLOOM_KERNEL_DIR ${CMAKE_CURRENT_SOURCE_DIR})
set_property(GLOBAL PROPERTY LIGHTLOOM_KERNEL_INCLUDES ${LIGHTLOOM_RELEASED_DIR} ${LIGHTLOOM_INCLUDE_DIR})

if(NOT LIGHTLOOM_FIRMWARE)
  target_sources(lightloom_rt PRIVATE ports/native/exceptions.cpp)
endif()
