# The library, and the layout that `cmake --install`, the .deb and the tarball share.

include(CMakePackageConfigHelpers)

file(GLOB library_sources CONFIGURE_DEPENDS src/api/*.cpp src/kernel/*.cpp src/languages/*.cpp src/syntax/*.cpp)
add_library(library SHARED ${library_sources} src/base/diff.cpp src/base/text.cpp)
set_target_properties(library PROPERTIES OUTPUT_NAME dejabug EXPORT_NAME dejabug SOVERSION 0
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN/dejabug")
target_include_directories(library PRIVATE src include INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(library INTERFACE cxx_std_17)
target_link_libraries(library PRIVATE tree_sitter PkgConfig::plumbing absl::flat_hash_map absl::strings absl::time)
target_link_options(library PRIVATE -Wl,--exclude-libs,ALL)

# The shared libraries go along, in a private folder, so that a package runs on any recent distribution.
# libcurl, and what it shares with dejabug, stay the system's, which gets security updates.
# Unlike the newer RUNPATH, an RPATH also serves the libraries that those need.
set_target_properties(dejabug PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/dejabug")
foreach(target dejabug library)
  # Otherwise CMake pads the build's RPATH with empty entries, which load libraries from the working directory.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(${target} PRIVATE -Wl,--disable-new-dtags,--as-needed)
endforeach()
install(TARGETS dejabug RUNTIME_DEPENDENCY_SET bundled DESTINATION bin)
install(TARGETS library EXPORT dejabug DESTINATION lib)
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION lib/dejabug
  PRE_EXCLUDE_REGEXES "^ld-linux" "^libcurl" "^libz\\." "^libzstd" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

install(DIRECTORY include/ DESTINATION include)
install(EXPORT dejabug NAMESPACE dejabug:: FILE dejabugConfig.cmake DESTINATION lib/cmake/dejabug)
write_basic_package_version_file(dejabugConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/dejabugConfigVersion.cmake" DESTINATION lib/cmake/dejabug)

add_custom_command(TARGET dejabug POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink dejabug git-dejabug)
install(FILES "${PROJECT_BINARY_DIR}/git-dejabug" DESTINATION bin)

function(install_output destination)
  string(MAKE_C_IDENTIFIER "${destination}" name)
  get_filename_component(folder "${destination}" DIRECTORY)
  get_filename_component(file "${destination}" NAME)
  add_custom_command(OUTPUT generated/${name} COMMAND dejabug ${ARGN} > generated/${name} DEPENDS dejabug)
  add_custom_target(make_${name} ALL DEPENDS generated/${name})
  install(FILES "${PROJECT_BINARY_DIR}/generated/${name}" DESTINATION "${folder}" RENAME "${file}")
endfunction()
install_output(share/man/man1/dejabug.1 man)
install_output(share/man/man1/git-dejabug.1 man)
install_output(share/bash-completion/completions/dejabug completion bash)
install_output(share/zsh/vendor-completions/_dejabug completion zsh)
install_output(share/fish/vendor_completions.d/dejabug.fish completion fish)

install(FILES LICENSE README.md DESTINATION share/doc/dejabug)
install(DIRECTORY docs DESTINATION share/doc/dejabug)
file(GLOB parser_licences "${PROJECT_BINARY_DIR}/vendor/*/package/LICENSE*")
set(library_licences libabsl-dev libcli11-dev libcsv-dev libdtl-dev libfmt-dev libhnswlib-dev libhwy-dev
  libmimalloc-dev libre2-dev libsqlite3-dev libtbb-dev libtomlplusplus-dev libxxhash-dev libzstd-dev
  nlohmann-json3-dev zlib1g-dev)
list(TRANSFORM library_licences REPLACE ".+" "/usr/share/doc/\\0/copyright")
foreach(licence IN LISTS parser_licences library_licences)
  string(REGEX REPLACE ".*/([^/]+)/(package/LICENSE.*|copyright)$" "\\1" name "${licence}")
  get_filename_component(licence "${licence}" REALPATH)
  install(FILES "${licence}" DESTINATION share/doc/dejabug/licences RENAME "${name}.txt" OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The dejabug contributors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.31), libc6 (>= 2.36), libcurl4, libzstd1, zlib1g, libstdc++6 (>= 12)")
include(CPack)
