# Builds the C libraries with Cargo, and defines wayfare::shared and wayfare::static.
# Use it through add_subdirectory, or install it for find_package(wayfare) and pkg-config. docs/cmake.md is the manual.
cmake_minimum_required(VERSION 3.20)
project(wayfare VERSION 0.2.0 LANGUAGES C)
include(CMakePackageConfigHelpers)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
option(WAYFARE_FORMATS "Include the readers of level and scene files, and the writers of drawings" ON)
option(WAYFARE_FBX "Include the reader of FBX files too" OFF)
set(WAYFARE_LIBRARY_DIR "" CACHE PATH "Libraries that are built already; if empty, Cargo is run")
set(WAYFARE_RUST_TARGET "" CACHE STRING "Cargo's --target; if empty, it follows CMake's toolchain")
set(WAYFARE_RUST_LINKER "" CACHE STRING "The linker of the shared library; if empty, it follows CMake's toolchain")
set(WAYFARE_CARGO_PROFILE release CACHE STRING "Cargo's --profile")
set(WAYFARE_CARGO_TARGET_DIR "${root}/target" CACHE PATH "The folder that Cargo builds in")
set(WAYFARE_CARGO_FLAGS "" CACHE STRING "A list of further flags for Cargo, such as --offline")

set(library_dir "${WAYFARE_LIBRARY_DIR}")
if(NOT WAYFARE_LIBRARY_DIR)
    include(cmake/cargo.cmake)
    wayfare_choose_target(rust_target)
    wayfare_cargo_output("${rust_target}" library_dir)
endif()
set(runtime_dir "${library_dir}")
set(include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(cmake/targets.cmake)

if(NOT WAYFARE_LIBRARY_DIR)
    wayfare_add_cargo_build("${root}" "${rust_target}" "${wayfare_shared}" "${wayfare_static}" ${wayfare_import})
    add_dependencies(wayfare::shared wayfare_cargo)
    add_dependencies(wayfare::static wayfare_cargo)
endif()

list(TRANSFORM wayfare_system PREPEND "-l" OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(wayfare.pc.in wayfare.pc @ONLY)
write_basic_package_version_file(wayfare-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(FILES include/wayfare.h include/wayfare.hpp DESTINATION include)
install(FILES "${wayfare_static}" ${wayfare_import} DESTINATION lib)
install(PROGRAMS "${wayfare_shared}" DESTINATION $<IF:$<BOOL:${WIN32}>,bin,lib>)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wayfare.pc" DESTINATION lib/pkgconfig)
install(FILES cmake/libraries.cmake cmake/targets.cmake cmake/wayfare-config.cmake
    "${CMAKE_CURRENT_BINARY_DIR}/wayfare-config-version.cmake" DESTINATION lib/cmake/wayfare)
