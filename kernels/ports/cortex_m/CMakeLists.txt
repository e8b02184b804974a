set(LIGHTLOOM_IMAGE_DIR ${PROJECT_BINARY_DIR}/firmware CACHE PATH "Where the kernels' images go")

add_custom_target(lightloom_images)
foreach(kernel
    control/periodic route/portable_all_to_all route/portable_broadcast route/portable_permute route/scheduled_route
    route/shared_memory sort/bitonic sort/regular_sampling sum/portable_prefix_sum sum/portable_sum
    sum/scheduled_prefix_sum sum/scheduled_sum)
  cmake_path(GET kernel FILENAME name)
  string(REPLACE / :: function lightloom/${kernel})
  lightloom_add_firmware(${name}
    KERNEL ${function} HEADER lightloom/kernels/${kernel}.hpp OUTPUT_DIRECTORY ${LIGHTLOOM_IMAGE_DIR})
  add_dependencies(lightloom_images ${name})
endforeach()
