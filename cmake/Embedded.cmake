# Within another project, lockstep is not built with that project's flags: -ffast-math would
# blind it to NaN, and a sanitizer would catch the crashes that it is there to report.
set(CMAKE_C_FLAGS -O2)
foreach(config ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER ${config} config)
  set(CMAKE_C_FLAGS_${config} "")
endforeach()
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_SHARED_LINKER_FLAGS "")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" INCLUDE_DIRECTORIES ""
                         LINK_OPTIONS "")
