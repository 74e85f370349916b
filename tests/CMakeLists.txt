find_package(GTest REQUIRED)
find_library(rapidcheck_library rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(tests ${test_sources})
add_dependencies(tests dejabug)
# Test bodies are long and run once, so optimising them only slows the build.
target_compile_options(tests PRIVATE -O0)
target_compile_definitions(tests PRIVATE DEJABUG_BINARY="$<TARGET_FILE:dejabug>" DEJABUG_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(tests PRIVATE engine GTest::gmock_main ${rapidcheck_library})
gtest_discover_tests(tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
