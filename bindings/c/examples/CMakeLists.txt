cmake_minimum_required(VERSION 3.20)
project(wayfare_examples LANGUAGES C CXX)
find_package(wayfare 0.1 REQUIRED)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Werror -pedantic)
endif()

add_executable(guard guard.c)
target_link_libraries(guard wayfare::shared)

add_executable(squad squad.cpp)
target_compile_features(squad PRIVATE cxx_std_17)
target_link_libraries(squad wayfare::static)
