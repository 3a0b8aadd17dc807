file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.c)
list(APPEND host_sources ../../base/allowance.c ../../base/family.c ../../base/system.c)
# A PIE keeps the heap above 4 GiB, where state.c looks for addresses. With -fPIC, stdout stays in
# the C library, within reach of code that is not position-independent.
set(host_flags -fPIC -pie -Wl,-z,now -Wl,--export-dynamic-symbol=lockstep_probe
    -Wl,--export-dynamic-symbol=__sanitizer_cov_* -Wl,--export-dynamic-symbol=__wrap_*)
set(host_libraries -pthread -ldl -lm -lrt)
lockstep_helper(lockstep-worker ${host_sources})
target_compile_options(lockstep-worker PRIVATE -fPIC)
target_link_options(lockstep-worker PRIVATE ${host_flags})
target_link_libraries(lockstep-worker PRIVATE ${host_libraries})
lockstep_portable_helper(lockstep-worker SOURCES ${host_sources}
                         FLAGS ${host_flags} ${host_libraries})

# Code under test finds <lockstep/probe.h> here, wherever the installation is moved.
set(probe_header ${PROJECT_SOURCE_DIR}/include/lockstep/probe.h)
set(probe_folder ${LOCKSTEP_HELPERS}/include/lockstep)
configure_file(${probe_header} ${PROJECT_BINARY_DIR}/${probe_folder}/probe.h COPYONLY)
if(LOCKSTEP_INSTALL)
  install(FILES ${probe_header} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${probe_folder})
endif()
