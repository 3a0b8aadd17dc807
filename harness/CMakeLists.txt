set(folders base value compare format signature result toolchain files generate path pair noise judge
    check explain report suite)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(lockstep_objects OBJECT ${sources})
lockstep_warnings(lockstep_objects)
lockstep_sanitizers(lockstep_objects)
set_target_properties(lockstep_objects PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(lockstep_objects PRIVATE
                       -Wmissing-prototypes -ffp-contract=off -fno-semantic-interposition)
set_source_files_properties(base/version.c PROPERTIES
                            COMPILE_DEFINITIONS LS_VERSION="${PROJECT_VERSION}")
set_source_files_properties(base/file.c PROPERTIES
                            COMPILE_DEFINITIONS LS_HELPERS="${LOCKSTEP_HELPERS}")
target_include_directories(lockstep_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lockstep_objects SYSTEM PUBLIC ${LOCKSTEP_DLPACK_INCLUDE})
target_link_libraries(lockstep_objects PUBLIC PkgConfig::LOCKSTEP_LIBS ${LOCKSTEP_CSV_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS} m)

add_custom_target(lockstep_helpers)
file(GLOB helper_lists CONFIGURE_DEPENDS worker/*/CMakeLists.txt)
foreach(helper_list ${helper_lists})
  get_filename_component(helper ${helper_list} DIRECTORY)
  add_subdirectory(${helper})
endforeach()

add_library(lockstep SHARED)
add_library(lockstep::lockstep ALIAS lockstep)
target_link_libraries(lockstep PRIVATE lockstep_objects)
target_include_directories(lockstep INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(lockstep PRIVATE LINKER:--as-needed LINKER:-Bsymbolic-functions)
lockstep_sanitizers(lockstep)
add_dependencies(lockstep lockstep_helpers)
set_target_properties(lockstep PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
if(cli_sources)
  add_executable(lockstep_command ${cli_sources})
  add_executable(lockstep::command ALIAS lockstep_command)
  lockstep_warnings(lockstep_command)
  lockstep_sanitizers(lockstep_command)
  target_link_libraries(lockstep_command PRIVATE lockstep PkgConfig::LOCKSTEP_LIBS)
  target_link_options(lockstep_command PRIVATE LINKER:--as-needed)
  set_target_properties(lockstep_command PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME command
                        RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
endif()
