find_package(benchmark REQUIRED)
add_executable(kernel-bench kernel_bench.cpp)
target_link_libraries(kernel-bench PRIVATE engine allocator benchmark::benchmark)
set_target_properties(kernel-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
