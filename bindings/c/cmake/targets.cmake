# Defines the targets, given include_dir, library_dir and runtime_dir.
set(wayfare_static "${library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}wayfare_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(wayfare_shared "${runtime_dir}/${CMAKE_SHARED_LIBRARY_PREFIX}wayfare_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
# What Rust's standard library needs.
if(WIN32)
    set(wayfare_import "${library_dir}/wayfare_c.dll.lib")
    set(wayfare_system kernel32 ntdll userenv ws2_32 dbghelp)
else()
    set(wayfare_system pthread m ${CMAKE_DL_LIBS})
endif()

if(NOT TARGET wayfare::shared)
    add_library(wayfare::shared SHARED IMPORTED GLOBAL)
    set_target_properties(wayfare::shared PROPERTIES
        IMPORTED_LOCATION "${wayfare_shared}"
        IMPORTED_IMPLIB "${wayfare_import}"
        IMPORTED_NO_SONAME TRUE
        INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
    add_library(wayfare::static STATIC IMPORTED GLOBAL)
    set_target_properties(wayfare::static PROPERTIES
        IMPORTED_LOCATION "${wayfare_static}"
        INTERFACE_LINK_LIBRARIES "${wayfare_system}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
endif()
