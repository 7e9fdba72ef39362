# Builds the C libraries with Cargo, and defines wayfare::shared and wayfare::static.
# Use it through add_subdirectory, or install it for find_package(wayfare) and pkg-config.
cmake_minimum_required(VERSION 3.20)
project(wayfare VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
set(WAYFARE_LIBRARY_DIR "" CACHE PATH "Libraries that are built already, as for another target; if empty, Cargo is run")
set(library_dir "${WAYFARE_LIBRARY_DIR}")
if(NOT library_dir)
    set(library_dir "${root}/target/release")
endif()
set(runtime_dir "${library_dir}")
set(include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(cmake/targets.cmake)

if(NOT WAYFARE_LIBRARY_DIR)
    find_program(CARGO cargo REQUIRED)
    add_custom_target(wayfare_cargo ALL
        COMMAND "${CARGO}" build --locked --release --package wayfare-ffi --target-dir "${root}/target"
        WORKING_DIRECTORY "${root}"
        BYPRODUCTS "${wayfare_shared}" "${wayfare_static}" ${wayfare_import})
    add_dependencies(wayfare::shared wayfare_cargo)
    add_dependencies(wayfare::static wayfare_cargo)
endif()

list(TRANSFORM wayfare_system PREPEND "-l" OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(wayfare.pc.in wayfare.pc @ONLY)
write_basic_package_version_file(wayfare-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(FILES include/wayfare.h DESTINATION include)
install(FILES "${wayfare_static}" ${wayfare_import} DESTINATION lib)
install(PROGRAMS "${wayfare_shared}" DESTINATION $<IF:$<BOOL:${WIN32}>,bin,lib>)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wayfare.pc" DESTINATION lib/pkgconfig)
install(FILES cmake/targets.cmake cmake/wayfare-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/wayfare-config-version.cmake"
    DESTINATION lib/cmake/wayfare)
