lightloom_layers(kernels)
lightloom_export(lightloom_kernels kernel_libraries)

# The other targets leave the standard to their user, since the adapters' headers are C++17.
add_library(lightloom_kernel_api INTERFACE)
target_link_libraries(lightloom_kernel_api INTERFACE lightloom_kernels)
target_compile_features(lightloom_kernel_api INTERFACE cxx_std_20)
lightloom_export(lightloom_kernel_api kernels)
