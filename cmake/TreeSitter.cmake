# Builds the tree-sitter runtime and grammars from their makers' npm packages, which carry the C
# sources. An archive that is already in DEJABUG_DOWNLOADS is used as it is, so a build can be offline.

set(DEJABUG_DOWNLOADS "${PROJECT_SOURCE_DIR}/.downloads" CACHE PATH "Folder of downloaded archives")

function(unpack_npm_package package version sha256 folder_variable)
  string(REPLACE "@" "" stem "${package}-${version}")
  string(REPLACE "/" "-" stem "${stem}")
  set(archive "${DEJABUG_DOWNLOADS}/${stem}.tgz")
  set(folder "${PROJECT_BINARY_DIR}/vendor/${stem}")
  if(NOT EXISTS "${folder}/unpacked")
    if(NOT EXISTS "${archive}")
      message(STATUS "Downloading ${package} ${version}")
      file(MAKE_DIRECTORY "${DEJABUG_DOWNLOADS}")
      execute_process(COMMAND npm pack --silent --ignore-scripts "${package}@${version}"
        WORKING_DIRECTORY "${DEJABUG_DOWNLOADS}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    endif()
    file(SHA256 "${archive}" actual)
    if(NOT actual STREQUAL sha256)
      message(FATAL_ERROR "${archive} has SHA-256 ${actual}, not ${sha256}. Delete it and try again.")
    endif()
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}" PATTERNS "*.c" "*.h" "*LICENSE*")
    file(TOUCH "${folder}/unpacked")
  endif()
  set(${folder_variable} "${folder}/package" PARENT_SCOPE)
endfunction()

unpack_npm_package(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime)
add_library(tree_sitter STATIC "${runtime}/vendor/tree-sitter/lib/src/lib.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/vendor/tree-sitter/lib/include")
target_include_directories(tree_sitter PRIVATE "${runtime}/vendor/tree-sitter/lib/src")
target_compile_options(tree_sitter PRIVATE -w -fPIC -fno-semantic-interposition)

# Further arguments name the grammars' folders, where they are not at the package's root.
function(add_grammar package version sha256)
  unpack_npm_package(${package} ${version} ${sha256} root)
  set(folders ${ARGN})
  if(NOT folders)
    set(folders .)
  endif()
  foreach(folder IN LISTS folders)
    file(GLOB sources "${root}/${folder}/src/parser.c" "${root}/${folder}/src/scanner.c")
    target_sources(tree_sitter PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES "${root}/${folder}/src")
  endforeach()
endfunction()

add_grammar(tree-sitter-c 0.24.1 8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e)
add_grammar(tree-sitter-c-sharp 0.24.0 8077a5ccc21f071ee92444dce678bd9a1f2908e5d4c4bd3d63f395c5316f81fe)
add_grammar(tree-sitter-cpp 0.23.4 615d152f70e7a6bed8f15a93c3c0c264c40dc71c1b6a1445646fff9439e776bc)
add_grammar(tree-sitter-go 0.25.0 f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e)
add_grammar(tree-sitter-java 0.23.5 6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6)
add_grammar(tree-sitter-javascript 0.25.0 6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92)
add_grammar(tree-sitter-php 0.24.2 fdd22530d3845540ba74a1199d3f67204a608c99994bb423645d3f0cfdaead94 php)
add_grammar(tree-sitter-python 0.25.0 63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)
add_grammar(tree-sitter-ruby 0.23.1 1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d)
add_grammar(tree-sitter-rust 0.24.0 4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb)
add_grammar(tree-sitter-typescript 0.23.2 0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1
  typescript tsx)
add_grammar(@tree-sitter-grammars/tree-sitter-kotlin 1.1.0
  28916be3fdb0487dbd4fd0ea62281f969f15cab2bf13132ceb18d2fb167aa697)
add_grammar(@tree-sitter-grammars/tree-sitter-lua 0.4.1
  5029b9b0bfa1d73db8ae288347da5e012316ecc544c1b8f06349c9c1dd247c89)
add_grammar(tree-sitter-scala 0.24.0 af83daf86c49a880bc931f1c6e1ae5b099fb48ee51d6d41f18edb5837e1ef61d)
add_grammar(tree-sitter-swift 0.7.1 abd89284f1b0f1375ba5efaa9ddf99ad4b16ac91fc7751ef10c5f013cca06f8c)
