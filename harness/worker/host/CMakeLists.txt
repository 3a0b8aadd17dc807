file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.c)
lockstep_helper(lockstep-worker ${host_sources}
                ../../base/allowance.c ../../base/family.c ../../base/system.c)
target_link_libraries(lockstep-worker PRIVATE ${CMAKE_DL_LIBS} Threads::Threads m rt)
# A PIE keeps the heap above 4 GiB, where state.c looks for addresses.
target_compile_options(lockstep-worker PRIVATE -fPIE)
target_link_options(lockstep-worker PRIVATE -pie LINKER:-z,now)
target_link_options(lockstep-worker PRIVATE LINKER:--export-dynamic-symbol=lockstep_probe
                    LINKER:--export-dynamic-symbol=__sanitizer_cov_*
                    LINKER:--export-dynamic-symbol=__wrap_*)

# Code under test finds <lockstep/probe.h> here, wherever the installation is moved.
set(probe_header ${PROJECT_SOURCE_DIR}/include/lockstep/probe.h)
set(probe_folder ${LOCKSTEP_HELPERS}/include/lockstep)
configure_file(${probe_header} ${PROJECT_BINARY_DIR}/${probe_folder}/probe.h COPYONLY)
if(LOCKSTEP_INSTALL)
  install(FILES ${probe_header} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${probe_folder})
endif()
