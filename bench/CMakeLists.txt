find_package(benchmark REQUIRED)
add_executable(kernel-bench kernel_bench.cpp)
target_link_libraries(kernel-bench PRIVATE engine allocator benchmark::benchmark)
set_target_properties(kernel-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(compare-parses compare_parses.cpp)
target_link_libraries(compare-parses PRIVATE engine allocator)
set_target_properties(compare-parses PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
