# A project of its own, because libFuzzer needs clang and an instrumented library. See ci/fuzz.
cmake_minimum_required(VERSION 3.21)
project(lockstep_fuzz LANGUAGES C)

set(LOCKSTEP_SANITIZE ON)
add_compile_options(-O1 -fsanitize=fuzzer-no-link)
add_subdirectory(../.. lockstep EXCLUDE_FROM_ALL)

add_library(fuzz_support STATIC support.c $<TARGET_OBJECTS:lockstep_objects>)
lockstep_warnings(fuzz_support)
lockstep_sanitizers(fuzz_support)
target_link_libraries(fuzz_support PUBLIC lockstep_objects)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  lockstep_warnings(${name})
  lockstep_sanitizers(${name})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
endforeach()
