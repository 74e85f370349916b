cmake_minimum_required(VERSION 3.22)
project(dejabug VERSION 0.1.0 DESCRIPTION "Warns when a change repeats a fixed bug" LANGUAGES C CXX)

option(DEJABUG_DEVELOP "Build tests and benchmarks, and treat warnings as errors" OFF)
set(DEJABUG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

include(cmake/Generated.cmake)
include(cmake/TreeSitter.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(plumbing REQUIRED IMPORTED_TARGET fmt libhwy libxxhash libzstd re2 sqlite3 tbb zlib)
find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(curl_library curl REQUIRED)
find_library(csv_library csv REQUIRED)
find_library(mimalloc_library mimalloc REQUIRED)

# Fused multiply-add would make scores differ between processors.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-ffp-contract=off>")
# dtl has a template that Clang rejects unless it is parsed only when used.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
if(DEJABUG_SANITIZE)
  add_compile_options(-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=${DEJABUG_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${DEJABUG_SANITIZE})
  # hnswlib copies to an unaligned pointer with memcpy, which is harmless.
  set_source_files_properties(src/clones/semantic.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=alignment)
elseif(DEJABUG_DEVELOP)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

file(GLOB engine_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/(api|cli)/[^/]*$")
add_library(engine STATIC ${engine_sources})
add_index_format(engine cmake/TreeSitter.cmake src/base/* src/git/* src/languages/* src/syntax/* src/changes/* src/history/*
  src/index/* src/clones/corpus.cpp src/clones/fingerprint*)
embed_file(engine clone_model_file "${PROJECT_SOURCE_DIR}/models/clones.safetensors")
foreach(part IN ITEMS elements code charts list)
  embed_file(engine page_${part}_file "${PROJECT_SOURCE_DIR}/src/report/page/${part}.js")
endforeach()
embed_file(engine page_style_file "${PROJECT_SOURCE_DIR}/src/report/page/style.css")
embed_file(engine judge_model_file "${PROJECT_SOURCE_DIR}/models/judge.txt")
embed_file(engine risk_model_file "${PROJECT_SOURCE_DIR}/models/risk.json")
target_include_directories(engine PUBLIC src)
target_compile_definitions(engine PUBLIC DEJABUG_VERSION="${PROJECT_VERSION}")
target_link_libraries(engine PUBLIC tree_sitter PkgConfig::plumbing absl::flat_hash_map absl::flat_hash_set
  absl::strings absl::time nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${csv_library} ${curl_library})

# Parsing spends a quarter of its time in the C library's allocator. Sanitizers bring their own.
add_library(allocator INTERFACE)
if(NOT DEJABUG_SANITIZE)
  target_link_libraries(allocator INTERFACE -Wl,--no-as-needed ${mimalloc_library} -Wl,--as-needed)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(dejabug ${cli_sources})
target_link_libraries(dejabug PRIVATE engine allocator CLI11::CLI11)
include(cmake/Install.cmake)

if(DEJABUG_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(tools)
endif()
