# A function, so that its variables stay out of the user's project.
function(wayfare_define_targets)
    get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
    set(include_dir "${prefix}/include")
    set(library_dir "${prefix}/lib")
    set(runtime_dir "${library_dir}")
    if(WIN32)
        set(runtime_dir "${prefix}/bin")
    endif()
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/targets.cmake")
endfunction()

wayfare_define_targets()
