# Sources that are written at build time. Run as a script, this file writes the index format's digest.

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" inputs "${INPUTS}")
  set(digests "")
  foreach(input IN LISTS inputs)
    file(SHA256 "${input}" digest)
    string(APPEND digests "${digest}")
  endforeach()
  string(SHA256 digest "${digests}")
  file(WRITE "${OUTPUT}" "namespace dejabug {\nextern const char* const kIndexFormat;\nconst char* const kIndexFormat = \"${digest}\";\n}\n")
  return()
endif()

# The local index holds what these files compute, so any change to them makes it rebuild itself.
function(add_index_format target)
  file(GLOB inputs CONFIGURE_DEPENDS ${ARGN})
  string(REPLACE ";" "|" joined "${inputs}")
  set(output "${PROJECT_BINARY_DIR}/generated/index_format.cpp")
  add_custom_command(OUTPUT "${output}" DEPENDS ${inputs} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${joined}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
  target_sources(${target} PRIVATE "${output}")
endfunction()

# Defines `std::string_view dejabug::NAME()`, the bytes of a file, so that the binary needs no data files.
function(embed_file target name path)
  set(output "${PROJECT_BINARY_DIR}/generated/${name}.cpp")
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include <string_view>
asm(".pushsection .rodata\n.balign 64\n.local @name@_begin, @name@_end\n"
    "@name@_begin: .incbin \"@path@\"\n@name@_end:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char @name@_begin[], @name@_end[];
namespace dejabug {
std::string_view @name@() { return {@name@_begin, @name@_end}; }
}
]])
  set_source_files_properties("${output}" PROPERTIES OBJECT_DEPENDS "${path}")
  target_sources(${target} PRIVATE "${output}")
endfunction()
